import { expect, test, vi } from "vitest";
import { Budget } from "../../src/shell/budget";
import { effectsIn } from "../support/deciding";
import { project } from "./table";

function stepsIn(command) {
  const step = vi.spyOn(Budget.prototype, "step");
  effectsIn(project, command);
  const [budget] = step.mock.contexts;
  step.mockRestore();
  return budget.steps;
}

test.each([
  ["k; k", 2],
  ["k && { k | k; }", 3],
  ["cd sub; k", 2],
  ["for x in a b c; do k; done", 3],
  ["env k", 2],
  ["k ${x:+a}", 1],
])("%j counts as %i commands", (command, count) => expect(stepsIn(command)).toBe(count));
