import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { decisionIn } from "../../support/deciding";
import { scratchProject } from "../../support/scratch";

const project = scratchProject({
  "src/util.js": "function add() {}\n",
  "src/index.js": "queue\n",
  "src/notes.md": "add\n",
  ".claude/stagefence.json": { version: 1, stages: { keep: { default: "allow", deny: ["Edit(src/util.js)"] } } },
});
for (const args of [
  ["init", "-q"],
  ["add", "src"],
])
  execFileSync("git", args, { cwd: project.root, env: project.env });

test.each([
  ["grep -rl add src | xargs sed -i s/a/b/", "deny"],
  ["sed -i s/a/b/ $(rg -li 'ADD|zzz')", "deny"],
  ['git grep -l add | sort | while read f; do rm "$f"; done', "deny"],
  ["find src -name '*.js' | xargs sed -i s/a/b/", "deny"],
  ["git ls-files src | xargs rm", "deny"],
  ["for f in $(git ls-files '*.js'); do : > $f; done", "deny"],
  ["grep -rl queue src | xargs sed -i s/a/b/", "allow"],
  ["grep -rl add --include='*.md' src | xargs rm", "allow"],
  ["grep -rl add src | xargs cat", "allow"],
  ["find src -name '*.md' | xargs rm", "allow"],
  ["git ls-files '*.md' | xargs rm", "allow"],
  ["git ls-files | grep md$ | xargs rm", "allow"],
])("with one file protected, %j: %s", (command, verdict) => {
  expect(decisionIn(project, "keep", command).verdict).toBe(verdict);
});
