import { expect, test } from "vitest";
import { LIMITS } from "../../src/model/limits";
import { effectsIn } from "../support/deciding";
import { project } from "./table";

test("the limit on commands lets that many through, and no more", { timeout: 0 }, () => {
  expect(effectsIn(project, "k\n".repeat(LIMITS.steps))).toHaveLength(LIMITS.steps + 1);
  expect(() => effectsIn(project, "k\n".repeat(LIMITS.steps + 1))).toThrow("limit of 50000 commands");
});
