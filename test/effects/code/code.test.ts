import { expect, test } from "vitest";
import { powerShellEffects } from "../../../src/effects/commands";
import { effectsIn } from "../../support/deciding";
import { scratchProject } from "../../support/scratch";

const project = scratchProject();
const codeIn = (effects) => effects.flatMap(({ code }) => code ?? []);

test.each([
  ["python3 -c 'print(1)'", "print(1)"],
  ["env perl -e a -e b", "a", "b"],
  ['node -e "f($x)"', "f(\0)"],
  ["python3 <<E\nprint(1)\nE", "print(1)\n"],
  ["echo 'f()' | node", "f()\n"],
  ["for c in a b; do echo $c | node; done", "a\n", "b\n"],
  ["python3 tool.py <<< data"],
  ["echo python3 -c 'print(1)'"],
])("the inline code of %j", (command, ...code) => expect(codeIn(effectsIn(project, command))).toEqual(code));

test("a PowerShell command is code as a whole", () => {
  expect(codeIn(powerShellEffects("Set-Content a b; ls"))).toEqual(["Set-Content a b; ls"]);
});
