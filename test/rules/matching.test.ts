import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { effectsOf } from "../../src/effects/effects";
import { surer } from "../../src/rules/grade";
import { gradeOf } from "../../src/rules/match";
import { parseRule } from "../../src/rules/parse";
import { thisMachine } from "../../src/system/disk";
import { callIn } from "../support/deciding";
import { scratchProject } from "../support/scratch";

const project = scratchProject({ ".env": "", "db/a.sql": "", "src/a.ts": "", "build/out": "" });
symlinkSync("db", join(project.root, "alias"));
symlinkSync("../src/a.ts", join(project.root, "db/escape"));

const machine = thisMachine(project.env);
const context = { root: project.root, machine, programs: {} };

function grades(title, cases) {
  describe(title, () =>
    test.each(cases)("%s against %j is %s", (text, call, expected) => {
      const rule = parseRule(text, { file: "test", shared: false });
      const all = effectsOf(callIn(project.root, call), machine).map((effect) => gradeOf(rule, effect, context));
      expect(all.reduce(surer)).toBe(expected);
    }),
  );
}

grades("holes", [
  ["Bash(git push:*)", "git push $R", "always"],
  ["Bash(git push:*)", "git $CMD", "likely"],
  ["Bash(git push:*)", "$(which git) push", "likely"],
  ["Bash(git push:*)", "$SUDO git push", "always"],
  ["Bash(git push:*)", '"$dir/git" push', "always"],
  ["Bash(git push:*)", "$EDITOR f", "possible"],
  ["Bash(git push:*)", 'bash -c "$X"', "possible"],
  ["Bash(git push:*)", 'git commit -m "$M"', "never"],
  ["Bash(git push --force:*)", 'git push origin "$B"', "possible"],
  ["Bash(rm -rf:*)", 'rm "$f"', "possible"],
  ["Bash(rm -rf:*)", 'rm -- "./$f"', "never"],
  ["Bash(terraform apply:*)", 'terraform "$step"', "likely"],
  ["Bash(gh pr merge:*)", "gh $ARGS", "likely"],
  ["Bash(gh pr merge:*)", 'gh "$noun" view', "possible"],
]);

grades("deny is wide", [
  ["Bash(rm -rf:*)", "rm -r -f x", "always"],
  ["Bash(rm -rf *)", "/bin/rm x --force -R", "always"],
  ["Bash(rm -rf*)", "rm -fr x", "always"],
  ["Bash(rm -rf:*)", "rm -r x", "never"],
  ["Bash(rm -rf:*)", "git rm -rf x", "never"],
  ["Bash(rm -rf /)", "rm -fr /", "always"],
  ["Bash(rm -rf /)", "rm -rf /tmp/x", "never"],
  ["Bash(rm -rf ~:*)", 'rm -rf a "$HOME"', "always"],
  ["Bash(git push --force:*)", "git push origin main -f", "always"],
  ["Bash(git push --force:*)", "git push origin +main", "always"],
  ["Bash(git push --force*)", "git -C . push origin --force-with-lease", "always"],
  ["Bash(git push -f * main)", "git push origin main --force", "always"],
  ["Bash(git push * main)", "git push origin dev", "never"],
  ["Bash(git commit --no-verify:*)", "git commit -anm x", "always"],
  ["Bash(git commit --no-verify:*)", "git commit -m -n", "never"],
  ["Bash(git checkout --:*)", "git checkout main", "never"],
  ["Bash(git stash)", "git --no-pager stash", "always"],
  ["Bash(git stash)", "git stash list", "never"],
  ["Bash(helm install:*)", "helm --namespace x install y", "always"],
  ["Bash(helm install:*)", "helm help install", "never"],
  ["Bash(make deploy:*)", "make -j2 test deploy", "always"],
  ["Bash(curl * | sh)", "cd src && curl x | sh", "always"],
  ["Bash(curl * | sh)", "curl x | jq .", "never"],
  ["Bash(*DROP TABLE*)", "psql <<E\nDROP TABLE x\nE", "always"],
  ["Bash(eval *)", "eval ls", "always"],
  ["Bash", "Monitor(true)", "always"],
]);

grades("the heuristic", [
  ["Bash(git push:*)", "doppler run -- git -C . push", "likely"],
  ["Bash(git push:*)", "PowerShell(cd x; git push)", "likely"],
  ["Bash(git push:*)", "node -e \"require('child_process').execSync('git push')\"", "always"],
  ["Bash(git push:*)", "python3 - <<E\nimport subprocess\nsubprocess.run([\n  'git',\n  'push'])\nE", "always"],
  ["Bash(git push:*)", "python3 -c \"print('git push')\"", "never"],
  ["Bash(git push:*)", "notify 'then git push it'", "never"],
  ["Bash(curl:*)", "doppler run -- curl x", "likely"],
  ["Bash(curl:*)", "pacman -S jq curl; brew install curl", "never"],
  ["Bash(./deploy.sh:*)", "vim deploy.sh", "never"],
  ["Bash(./deploy.sh:*)", "bash ci/deploy.sh prod", "always"],
  ["Bash(git push:*)", "ssh host 'cd x && git push'", "always"],
  ["Edit(//etc/**)", "ssh host 'rm /etc/x'", "never"],
]);

grades("paths", [
  ["Read(.env)", "cat .env", "always"],
  ["Read(.env)", "Read(src/deep/.env)", "always"],
  ["Read(./.env)", "Read(src/.env)", "always"],
  ["Read(.env)", "cd src && head < ../.en?", "always"],
  ["Read(.env)", 'cat "$dir/.env"', "likely"],
  ["Read(.env)", 'cat "$f" "src/$f"; grep -r x .; ls .env', "never"],
  ["Read(*.pem)", "Read(a/line\nbreak.pem)", "always"],
  ["Read(db)", "Grep(db/deep)", "always"],
  ["Read(~/.ssh/**)", 'cat "$HOME/.ssh/id"', "always"],
  ["Read(//etc/*.conf)", "cat /etc/../etc/a.conf", "always"],
  ["Edit(/db/**)", "Write(db/.hidden)", "always"],
  ["Edit(db/**)", "Edit(src/db/a)", "always"],
  ["Edit(/db/**)", "Edit(src/db/a)", "never"],
  ["Edit(db/**)", "echo > alias/new", "always"],
  ["Edit(db/**)", "echo > db/escape", "always"],
  ["Edit(src/**)", "echo > db/escape", "always"],
  ["Edit(src/**)", "rm db/escape", "never"],
  ["Edit(db/**)", "Edit(.claude/worktrees/x/db/a.sql)", "always"],
  ["Write(db/**)", 'touch "db/$x"', "likely"],
  ["Edit(db/migrations/**)", "rm -r db", "likely"],
  ["Edit(db/**)", "rm -r build", "never"],
  ["Edit(db/**)", 'touch -- "$x"', "possible"],
  ["Edit(db/**)", "find . -name '*.pyc' -delete", "possible"],
  ["Edit(db/old/**)", "touch a; rm db/*.sql", "never"],
  ["Edit(db/**)", "find src -delete", "never"],
  ["Edit(app/(auth)/*.{ts,tsx})", "Edit(app/(auth)/a.tsx)", "always"],
  ["Edit(**/(auth)/*.ts)", "Edit(app/auth/a.ts)", "never"],
  ["Edit", "git commit -m x; git switch y; ls 2>/dev/null", "never"],
  ["Write", "echo > a", "never"],
]);

grades("other tools", [
  ["WebFetch(domain:example.com)", "WebFetch(https://EXAMPLE.com.:8443/a)", "always"],
  ["WebFetch(domain:example.com)", "WebFetch(https://example.com@other.test/)", "never"],
  ["WebFetch(domain:*.example.com)", "WebFetch(https://a.b.example.com)", "always"],
  ["Agent(Explore)", "Task(explore)", "always"],
  ["Agent(general-purpose)", "Agent()", "always"],
  ["Skill(deploy:*)", "Skill(/deploy)", "always"],
  ["Skill(deploy)", "Skill(deploy-docs)", "never"],
  ["mcp__git", "mcp__git__push()", "always"],
  ["mcp__git", "mcp__github__push()", "never"],
  ["mcp__git__*", "mcp__git__push()", "always"],
  ["mcp__git__push", "mcp__git__pull()", "never"],
]);
