import { Worker } from "node:worker_threads";
import { expect, test } from "vitest";
import { createPool } from "../../src/serve/pool";

const LIMITS = { workers: 2, patienceMs: 5, jobMs: 60_000, idleMs: 60_000 };

/** A job is a word, or a flag that the worker blocks on until it is raised. */
const SOURCE = `
  const { parentPort } = require("node:worker_threads");
  parentPort.on("message", (job) => {
    if (job === "crash") throw new Error("crashed");
    if (job instanceof Int32Array) Atomics.wait(job, 0, 0);
    parentPort.postMessage("done");
  });
  parentPort.postMessage("ready");`;

const poolOf = (limits, source = SOURCE) =>
  createPool(() => new Worker(source, { eval: true }), { ...LIMITS, ...limits });
const flag = () => new Int32Array(new SharedArrayBuffer(4));

test("a job that blocks its thread does not hold up the next", async () => {
  const run = poolOf();
  const held = flag();
  const slow = run(held);
  expect(await Promise.race([slow.then(() => "slow"), run("quick").then(() => "quick")])).toBe("quick");
  Atomics.store(held, 0, 1);
  Atomics.notify(held, 0);
  expect(await slow).toBe("done");
});

test("a crash fails its own job alone", async () => {
  const run = poolOf({ workers: 1 });
  const results = await Promise.allSettled([run("crash"), run("next")]);
  expect(results).toMatchObject([{ reason: { message: "crashed" } }, { value: "done" }]);
});

test("a job that hangs is ended", async () => {
  await expect(poolOf({ jobMs: 50 })(flag())).rejects.toThrow(/out of time/);
});

test("where no worker starts, each job fails", async () => {
  const run = poolOf({}, "throw new Error('damaged')");
  await expect(run("one")).rejects.toThrow("damaged");
  await expect(run("two")).rejects.toThrow("damaged");
});
