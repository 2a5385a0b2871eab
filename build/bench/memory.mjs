// The resident server's memory over 100,000 calls: node build/bench/memory.mjs [FILE.jsonl…]. Exits 1 on a miss.
import { execFileSync } from "node:child_process";
import { median } from "./measure.mjs";
import { commandsIn, makeProject, scratchFolder } from "./project.mjs";
import { startServer } from "./server.mjs";

const CALLS = Number(process.env.CALLS ?? 100_000);
const MAX_MEGABYTES = 150;
const MAX_GROWTH = 1.1;
/** Memory rises and falls with the collector, so each figure is the median of several looks. */
const LOOKS = 200;

const project = makeProject(scratchFolder());
const commands = commandsIn(process.argv.slice(2));
const server = await startServer(project);
const megabytes = () => Number(execFileSync("ps", ["-o", "rss=", "-p", String(server.pid)])) / 1024;

const looks = [];
for (let call = 1; call <= CALLS; call++) {
  // No two commands are the same, so a cache that only grows would show.
  const command = `echo ${call}; ${commands[call % commands.length]}`;
  await server.prepare(project.payload("Bash", { command }, { tool_use_id: `toolu_${call}` }))();
  if (call % Math.ceil(CALLS / LOOKS) === 0) looks.push(megabytes());
}
server.stop();

const span = LOOKS / 20;
const [early, late, peak] = [median(looks.slice(span, 2 * span)), median(looks.slice(-span)), Math.max(...looks)];
const count = (calls) => calls.toLocaleString("en");
console.log(`| At ${count(CALLS / 10)} calls | At ${count(CALLS)} | Highest |\n|---|---|---|`);
console.log(`| ${[early, late, peak].map((size) => `${size.toFixed(0)} MB`).join(" | ")} |`);
if (peak > MAX_MEGABYTES || late > early * MAX_GROWTH) {
  console.error(`Missed: at most ${MAX_MEGABYTES} MB, and at most ${MAX_GROWTH} times the earlier figure.`);
  process.exitCode = 1;
}
