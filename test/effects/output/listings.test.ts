import { expect, test } from "vitest";
import { summaryIn } from "../../support/deciding";
import { scratchProject } from "../../support/scratch";

const project = scratchProject({ "plain/a/b.md": "", "blank/a -i": "", "dash/-i": "", "quote/a'b": "" });

test.each([
  ["sed -n p $(grep -rl x plain)", false],
  ["sed -n p $(grep -rl x blank)", true],
  ["find plain -name '*.md' | xargs sed -n p", false],
  ["find blank -type f | xargs sed -n p", true],
  ["find plain -printf '-i' | xargs sed -n p", true],
  ["cd dash && rg -l x | xargs sed -n p", true],
  ["git ls-files quote | xargs sed -n p", true],
  ["sed -n p $(ls dash)", true],
  ["sed -n p $(grep -Rl x plain)", true],
  ["sed -n p $(grep -r x plain)", true],
  ["touch 'plain/a -i'; sed -n p $(grep -rl x plain)", true],
])("in %j a file's name may be an option: %s", (command, isDoubtful) => {
  expect(summaryIn(project, command).includes("unknown")).toBe(isDoubtful);
});
