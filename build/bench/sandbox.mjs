// What the sandbox adds to a command: `true` inside it, beside an empty Node script. Needs Linux and bubblewrap.
import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CHECKOUT } from "../bundle.mjs";
import { interleaved, median, medianRatio } from "./measure.mjs";
import { scratchFolder } from "./project.mjs";

const ROUNDS = 40;

const folder = scratchFolder();
const cwd = join(folder, "repo");
const env = { PATH: process.env.PATH, HOME: join(folder, "home") };
mkdirSync(env.HOME);
spawnSync("bash", [join(CHECKOUT, "test/cases/fixture.sh"), folder]);
writeFileSync(join(folder, "empty.cjs"), "");

function wallTime({ argv: [program, ...args] }) {
  const started = performance.now();
  const { status, stderr } = spawnSync(program, args, { cwd, env, encoding: "utf8" });
  if (status !== 0) throw new Error(`${args.join(" ")} exited ${status}: ${stderr}`);
  return performance.now() - started;
}

const inStage = (stage) => ({
  name: `sandbox --stage ${stage} -- true`,
  argv: [process.execPath, join(CHECKOUT, "dist/cli.cjs"), "sandbox", "--stage", stage, "--", "true"],
});
const empty = { name: "An empty Node script", argv: [process.execPath, join(folder, "empty.cjs")] };
// `review` also searches for the files that its Read denies name.
const samples = interleaved([empty, inStage("read-only"), inStage("review")], ROUNDS, wallTime);

console.log("| Command | Wall time | Of an empty script |\n|---|---|---|");
for (const [{ name }, times] of samples) {
  console.log(`| ${name} | ${median(times).toFixed(0)} ms | ${medianRatio(times, samples.get(empty)).toFixed(2)} |`);
}
