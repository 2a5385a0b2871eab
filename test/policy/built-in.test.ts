import { describe, expect, test } from "vitest";
import { runExamples } from "../../src/cli/test/examples";
import { openFence } from "../../src/fence/fence";
import { packNames } from "../../src/policy/file/built-in";
import { callFor } from "../../src/rules/calls";
import { thisMachine } from "../../src/system/disk";
import { loaded, POLICY, policyProject, texts } from "./project";

const REVIEWER = {
  allow:
    "Read,Grep,Glob,Bash(gh:*),Bash(git diff:*),Bash(git log:*),Bash(git show:*),Bash(git status:*),Bash(ao review submit:*)",
  deny: "Edit,Write,NotebookEdit,Bash(git push:*),Bash(git commit:*)",
};

test.each([undefined, ...packNames()])("the built-in examples hold, with the pack %s", (pack) => {
  const { load, env } = policyProject({ [POLICY]: { extends: pack } });
  const outcomes = runExamples(load(), thisMachine(env));
  // A pack may deny what a stage alone allows: `release` may push main, but not with protected-branches.
  const isBroken = ({ status, example }) => status !== "passed" && !(status === "overridden" && example.file !== pack);
  expect(outcomes.map(({ example }) => example.file)).toContain(pack ?? "built-in");
  expect(outcomes.filter(isBroken).map(({ example }) => example)).toEqual([]);
});

test("review carries the reviewer's lists in order, but for the wide gh", () => {
  const review = loaded({}).stage("review");
  for (const key of ["allow", "deny"]) {
    const wanted = REVIEWER[key].split(",").filter((text) => text !== "Bash(gh:*)");
    expect(texts(review[key]).filter((text) => REVIEWER[key].split(",").includes(text))).toEqual(wanted);
  }
});

test("review guards the same files as the secrets pack", () => {
  const policy = loaded({ extends: "stagefence/rules/secrets" });
  expect(texts(policy.stage("review-posting").deny)).toEqual(expect.arrayContaining(texts(policy.deny)));
});

test("every built-in deny says what to do instead", () => {
  const policy = loaded({ extends: packNames() });
  const rules = [...policy.deny, ...policy.stageNames.flatMap((name) => policy.stage(name).deny)];
  expect(texts(rules.filter(({ reason }) => !reason))).toEqual([]);
});

describe("verdicts", () => {
  const { root, env } = policyProject({
    "src/a.ts": "",
    "src/b.ts": "",
    ".env": "",
    [`safe/${POLICY}`]: { extends: "stagefence/rules/git-safety", stages: { "git-safety": {} } },
    "safe/a.ts": "",
  });

  // biome-ignore format: a case is one line
  test.each([
    ["read-only", "allow", "cat .env"],
    ["read-only", "allow", "gh api repos/o/r/pulls/1"],
    ["read-only", "deny", "gh pr comment 1 --body hi"],
    ["read-only", "allow", "deploy", "Skill"],
    ["read-only", "allow", "", "Workflow"],
    ["read-only", "deny", "", "mcp__db__query"],
    ["plan", "allow", "echo x > ~/.claude/plans/a.md"],
    ["plan", "deny", "echo x > ~/.claude/plans/../CLAUDE.md"],
    ["review", "allow", "cat src/*.ts"],
    ["review", "allow", "wc -l src/*"],
    ["review", "allow", "grep -rn TODO src"],
    ["review", "allow", "ls -la"],
    ["review", "allow", 'cat "$(git rev-parse --show-toplevel)/README.md"'],
    ["review", "allow", "for f in $(git diff --name-only); do head \"./$f\"; done"],
    ["review", "allow", "git ls-files | xargs wc -l"],
    ["review", "allow", "find src -type f -exec cat {} +"],
    ["review", "allow", "gh api repos/o/r/pulls/1/comments/2/replies -f body=hi"],
    ["review", "allow", "gh pr comment 1 --body \"$(git log -1)\""],
    ["review", "deny", "gh pr comment 1 --body-file ~/.config/gh/hosts.yml"],
    ["review", "deny", "gh api repos/o/r/pulls/1/reviews -F body=@.env"],
    ["review", "allow", "gh api repos/o/r/pulls/1/reviews/2/events -f event=COMMENT"],
    ["review", "deny", "gh api -X PUT repos/o/r/pulls/1/reviews/2/dismissals"],
    ["review", "deny", "gh auth token"],
    ["review", "deny", "cat .en*"],
    ["review", "deny", "cat ../other/.env"],
    ["review", "deny", "cat /proc/self/environ"],
    ["implement", "allow", "npm install --save-dev semantic-release release-it"],
    ["implement", "allow", "npm view semantic-release version"],
    ["implement", "allow", "mkdir release-it"],
    ["implement", "allow", "git checkout -b semantic-release"],
    ["implement", "allow", "gh release list"],
    ["implement", "allow", "gh pr create --fill"],
    ["implement", "allow", "git stash push -m wip"],
    ["implement", "allow", "docker build -t app ."],
    ["implement", "allow", "mvn clean install"],
    ["implement", "allow", "./gradlew publishToMavenLocal"],
    ["implement", "allow", "./gradlew build -x publish"],
    ["implement", "deny", "npx semantic-release"],
    ["implement", "deny", "npx changeset publish"],
    ["implement", "deny", "pnpm -r --filter app publish"],
    ["implement", "deny", "yarn workspaces foreach -A npm publish"],
    ["implement", "deny", "python -m twine upload dist/*"],
    ["implement", "deny", "cargo +stable publish"],
    ["implement", "deny", "pdm publish --no-build"],
    ["implement", "deny", "rye publish"],
    ["implement", "deny", "mvn clean deploy"],
    ["implement", "deny", "./mvnw -B deploy"],
    ["implement", "deny", "./gradlew build publish"],
    ["implement", "deny", "docker buildx build --push -t app ."],
    ["implement", "deny", "gh api -X PUT repos/o/r/pulls/1/merge"],
    ["release", "allow", "git push --follow-tags -u origin HEAD"],
    ["release", "allow", "gh pr merge 1"],
    ["release", "deny", "git -C . push -uf origin main"],
    ["release", "deny", "git push --force-with-lease=main:abc origin main"],
    ["git-safety", "allow", "git checkout main"],
    ["git-safety", "allow", "git rm --cached a.ts"],
    ["git-safety", "allow", "git reset --soft HEAD~1"],
    ["git-safety", "deny", "git checkout HEAD a.ts"],
    ["git-safety", "deny", "git checkout -f main"],
    ["git-safety", "deny", "git restore --staged --worktree ."],
    ["git-safety", "deny", "git reset HEAD --hard"],
  ])("%s: %s %s", (stage, verdict, subject, tool = "Bash") => {
    const cwd = stage === "git-safety" ? `${root}/safe` : root;
    const decision = openFence({ cwd, env, stage }).decide(callFor(tool, subject, { cwd }));
    expect([decision.verdict, decision.fault]).toEqual([verdict, undefined]);
  });
});
