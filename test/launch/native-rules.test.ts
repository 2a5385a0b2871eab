import { expect, test } from "vitest";
import { nativeRules } from "../../src/hosts/claude-code/launch/rules";
import { parseRule } from "../../src/rules/parse";

function passedOn(text: string, cwd: string, anchor?: string) {
  const rule = parseRule(text, { file: "/repo/.claude/stagefence.json", shared: false, anchor });
  if ("problem" in rule) throw new Error(rule.problem);
  return nativeRules([rule], { root: "/repo", cwd });
}

// The rule, and whether it goes into a flag from the root and from a subdirectory.
test.each([
  ["Bash(git diff:*)", true, true],
  ["Bash(git * main)", true, true],
  ["Bash(cut -d, -f1:*)", true, true],
  ["Bash(gh:*)", true, true],
  ["Bash(gh api:*)", true, true],
  ["Bash(gh api *)", true, true],
  ["WebFetch(domain:example.com)", true, true],
  ["Agent(Explore)", true, true],
  ["mcp__github__*", true, true],
  ["Read(.env)", true, true],
  ["Read(**/*.pem)", true, true],
  ["Read(~/.ssh/**)", true, true],
  ["Edit(//tmp/**)", true, true],
  ["Edit(docs/**)", true, false],
  ["Edit(./a.md)", true, false],
  ["Edit(/docs/**)", true, false],
  ['Bash(echo "(a) Write b")', false, false],
  ["Edit(app/(auth)/**)", false, false],
  ["Bash(grep a\\.b:*)", false, false],
  ["Bash(gh api GET *)", false, false],
  ["Bash(gh api POST repos/*/*/pulls/*/reviews)", false, false],
  ["Bash(gh api repos/*)", false, false],
  ["Bash(PYTHONPATH=* pytest:*)", false, false],
  ["Push(main)", false, false],
  ["Network(example.com)", false, false],
  ["Publish", false, false],
  ["Write(docs/**)", false, false],
  ["NotebookEdit(a.ipynb)", false, false],
])("%s", (text, fromRoot, fromBelow) => {
  expect(passedOn(text, "/repo")).toEqual(fromRoot ? [text] : []);
  expect(passedOn(text, "/repo/src")).toEqual(fromBelow ? [text] : []);
});

test("a rule anchored outside the project stays with the hook", () => {
  expect(passedOn("Edit(/docs/**)", "/repo", "/home/u")).toEqual([]);
});

test("a tool goes by its present name", () => {
  expect(passedOn("Task(Explore)", "/repo")).toEqual(["Agent(Explore)"]);
});
