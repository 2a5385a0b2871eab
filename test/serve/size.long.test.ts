import { expect, test } from "vitest";
import { LIMITS } from "../../src/model/limits";
import { POLICY } from "../setup/support";
import { scratchProject } from "../support/scratch";
import { serverIn } from "./support";

test("a message just under the size limit is judged, and a longer one ends the server unanswered", async () => {
  const project = scratchProject({ [POLICY]: { defaultStage: "read-only" } });
  const { verdict } = await serverIn(project);
  const write = (bytes) =>
    project.payload("Write", { file_path: `${project.root}/a`, content: `→${"a".repeat(bytes)}` });
  expect(await verdict(write(LIMITS.payloadBytes - 100_000))).toBe("deny");
  await expect(verdict(write(LIMITS.payloadBytes))).rejects.toThrow(/Connection closed/);
});
