import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as pause } from "node:timers/promises";
import { expect, test } from "vitest";
import { HOOK, scratchProject } from "../support/scratch";

const project = scratchProject({ ".claude/stagefence.json": { defaultStage: "implement" } });
const bash = (command) => project.payload("Bash", { command });

test("input that comes slowly through a non-blocking pipe is read whole", async () => {
  // Touching process.stdin makes Node switch the pipe to non-blocking.
  const hook = spawn(process.execPath, ["-e", `process.stdin; require(${JSON.stringify(HOOK)})`], { env: project.env });
  const text = JSON.stringify(bash("git push"));
  const said = hook.stderr.toArray();
  const closed = once(hook, "close");
  for (const piece of [text.slice(0, 20), text.slice(20)]) {
    await pause(400);
    hook.stdin.write(piece);
  }
  hook.stdin.end();
  expect(await closed).toEqual([2, null]);
  expect((await said).join("")).toContain("Bash(git push:*)");
});

test("non-blocking input that never comes is denied", async () => {
  const hook = spawn(process.execPath, ["-e", `process.stdin; require(${JSON.stringify(HOOK)})`], {
    env: project.env,
    cwd: project.root,
  });
  const [said, [status]] = await Promise.all([hook.stderr.toArray(), once(hook, "exit")]);
  expect([status, said.join("")]).toEqual([2, expect.stringContaining("time limit")]);
});
