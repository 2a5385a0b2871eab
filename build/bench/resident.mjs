import { spawnSync } from "node:child_process";
import { median } from "./measure.mjs";
import { startServer } from "./server.mjs";

const PASSES = 5;
const REPEATS = 10;

async function wallTime(work) {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

/** For each row, the median wall time from request to answer in milliseconds; and the same for an empty script. */
export async function residentFigures(project, emptyScript, rows) {
  const server = await startServer(project);
  const calls = rows.map(({ inputs }) => inputs.map(server.prepare));
  const samples = rows.map(() => []);
  const empty = [];
  // The first pass warms up.
  for (let pass = 0; pass <= PASSES; pass++) {
    for (const [row, sends] of calls.entries()) {
      empty.push(await wallTime(() => spawnSync(process.execPath, [emptyScript], { env: project.env })));
      for (const send of sends.length > 1 ? sends : Array(REPEATS).fill(sends[0])) {
        const time = await wallTime(send);
        if (pass > 0) samples[row].push(time);
      }
    }
  }
  server.stop();
  return { empty: median(empty), times: samples.map(median) };
}
