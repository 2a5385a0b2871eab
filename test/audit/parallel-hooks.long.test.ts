import { execFile } from "node:child_process";
import { setPriority } from "node:os";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { HOOK } from "../support/scratch";
import { auditedProject, parseLines } from "./made-up";

test("200 hooks in parallel, across rotations, leave 200 whole records", async () => {
  const project = auditedProject({ defaultStage: "implement", log: { maxMegabytes: 1 } });
  const ids = Array.from({ length: 200 }, (_, index) => `toolu_${index}`);
  const command = `echo ${"word ".repeat(400)}`;
  const hooks = ids.map(() => promisify(execFile)(process.execPath, [HOOK, "--audit"], { env: project.env }));
  // So that the crowd does not starve the tests that run beside this one.
  for (const { child } of hooks) setPriority(child.pid, 19);
  // None has its payload until all are started, so that their writes really meet.
  for (const [index, { child }] of hooks.entries()) {
    child.stdin.end(JSON.stringify(project.payload("Bash", { command }, { tool_use_id: ids[index] })));
  }
  await Promise.all(hooks);
  const records = parseLines(project.logText());
  expect(records.map(({ callId }) => callId).sort()).toEqual(ids.sort());
  expect(records.every(({ subject }) => subject === command)).toBe(true);
  expect(project.logFiles().length).toBeGreaterThan(1);
}, 300_000);
