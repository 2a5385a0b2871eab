import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { decisionIn } from "../support/deciding";
import { scratchProject } from "../support/scratch";

const project = scratchProject({
  "docs/a.md": "",
  "src/a.ts": "",
  "package.json": { scripts: { build: "rm -rf dist", clean: "rm -rf src", odd: "$TOOL x" } },
  "node_modules/shared/stagefence.json": { stages: { shared: { deny: ["Bash(rm -rf:*)"] } } },
  ".claude/stagefence.json": {
    extends: ["shared"],
    stages: {
      empty: {},
      listed: {
        allow:
          "Read,Bash(git diff:*),Bash(npm test),Bash(xargs:*),Bash(uv run pytest:*),Bash(sudo:*),Bash(gh api repos/*)",
      },
      docs: { extends: "read-only", allow: ["Edit(docs/**)"], deny: ["Edit(docs/legal/**)"] },
      linked: { allow: ["Edit(linked/**)", "Edit(linked/deep/**)"] },
      scoped: { readOnlyCommands: true, allow: ["Read(src/**)"] },
      careful: {
        deny: ["Bash(rm -rf:*)"],
        ask: ["Bash(git push:*)"],
        allow: ["Bash(npm run build)", "Bash(git:*)"],
        default: "allow",
      },
      wary: { deny: ["Bash(rm -rf:*)"], opaque: "ask" },
      runner: { allow: ["Bash(npm run:*)"], ask: ["Bash(git push:*)"], deny: ["Bash(rm -rf:*)"] },
      shell: { allow: ["Bash", "Read"] },
      shared: { default: "allow", allow: ["Bash(npm run build)"] },
      alone: { unattended: true, default: "allow", allow: ["Bash(git log:*)"], ask: ["Bash(git push:*)"] },
    },
  },
});
symlinkSync("../src/a.ts", join(project.root, "docs/escape"));

symlinkSync("src", join(project.root, "linked"));

function verdicts(stage, title, cases) {
  describe(title, () =>
    test.each(cases)("%s %j", (verdict, call) => expect(decisionIn(project, stage, call).verdict).toBe(verdict)),
  );
}

verdicts("empty", "an empty stage restricts nothing", [
  ["allow", 'bash -c "$X"; git push; rm -rf src/*'],
  ["allow", "PowerShell(ls)"],
  ["deny", "echo 'unclosed"],
]);

verdicts("listed", "every effect needs its own grant", [
  ["allow", "cd src && timeout 5 git diff main"],
  ["allow", "/usr/bin/git --no-pager diff"],
  ["deny", "git diff --output=x"],
  ["deny", "git diff > x"],
  ["deny", "./git diff"],
  ["deny", "git difftool"],
  ["deny", "git 'diff x'"],
  ["deny", "GIT_EXTERNAL_DIFF=x git diff"],
  ["allow", "CI=1 npm test 2>&1"],
  ["deny", "npm test -- --watch"],
  ["allow", "uv run pytest -x"],
  ["deny", "uv run python"],
  ["deny", "xargs make"],
  ["deny", "sudo make"],
  ["allow", "sudo git diff"],
  ["allow", "gh api repos/o/r"],
  ["deny", "gh api repos/o/r -X DELETE"],
  ["deny", "WebFetch(https://example.com)"],
  ["deny", "PowerShell(git diff)"],
]);

verdicts("docs", "a stage that may write one folder", [
  ["allow", "echo x > docs/a.md"],
  ["allow", "mkdir -p docs/new && cp src/a.ts docs/new/ && sed -i s/a/b/ docs/*.md"],
  ["allow", "Write(docs/deep/b.md)"],
  ["deny", "mv src/a.ts docs/"],
  ["deny", "echo x > docs/../src/a.ts"],
  ["deny", "echo x > docs/escape"],
  ["deny", "ln -s ../src docs/l && echo x > docs/l/a.ts"],
  ["deny", "ln -s a.md docs/escape; echo x > docs/escape"],
  ["deny", 'ln -s -- "$x" docs/l && echo x > docs/l'],
  ["deny", "mv docs/escape docs/moved && echo x > docs/moved"],
  ["deny", "echo x | tee docs/l | ln -s ../src/a.ts docs/l"],
  ["deny", "while :; do echo x > docs/l; ln -sf ../src/a.ts docs/l; done"],
  ["allow", "ln -s ../src/a.ts docs/l"],
  ["allow", "mv docs/escape docs/moved"],
  ["deny", 'echo x > "docs/$f"'],
  ["deny", "cd docs; echo x > a.md"],
  ["deny", "rm -r docs"],
  ["deny", "Edit(docs/legal/terms.md)"],
]);

verdicts("read-only", "both bash's and zsh's readings must pass", [
  ["allow", "cmd='git log -1'; $cmd; timeout 5 $cmd"],
  ["allow", "options='-n -r'; sort $options a"],
  ["deny", "x='LANG=C ls'; env $x make"],
  ["deny", "a=(x make); ${a[2]} ls"],
  ["deny", "x='#\nmake'; eval $x"],
]);

verdicts("linked", "a granted folder that was swapped for a link", [
  ["deny", "Edit(linked/a.ts)"],
  ["deny", "Edit(src/a.ts)"],
  ["allow", "Edit(linked/deep/a.ts)"],
]);

verdicts("scoped", "scoped reading", [
  ["allow", "cat src/a.ts"],
  ["deny", "cat docs/a.md"],
  ["deny", "Read(docs/a.md)"],
]);

verdicts("careful", "default allow", [
  ["allow", 'rm "$f"'],
  ["allow", "$EDITOR f"],
  ["ask", "git push"],
  ["deny", "git push; rm -rf x"],
  ["allow", "npm run build"],
  ["deny", "npm run clean"],
  ["deny", "npm run build && rm -rf dist"],
]);

verdicts("wary", "opaque", [
  ["ask", 'rm "$f"'],
  ["ask", 'eval "$X"'],
  ["allow", 'git commit -m "$M"'],
]);

verdicts("runner", "a followed script needs no grants, and a wide rule vouches for none", [
  ["allow", "npm run odd"],
  ["deny", "npm run build"],
  ["ask", "git push"],
  ["deny", "git $X"],
]);

verdicts("shell", "bare Bash", [
  ["allow", 'bash -c "$X"'],
  ["deny", "echo x > a"],
]);

verdicts("shared", "no allow lifts a shared deny", [["deny", "npm run build"]]);

verdicts("release", "release", [
  ["allow", 'git push origin "$B"'],
  ["deny", 'git push origin "+$B"'],
]);

test.each([
  ["git log | cat", "allow", false],
  ["cd src && git log", "allow", true],
  ["git push", "deny", false],
])("unattended: %j is %s, approved outright: %s", (command, verdict, approved) => {
  expect(decisionIn(project, "alone", command)).toMatchObject({ verdict, approved });
});
