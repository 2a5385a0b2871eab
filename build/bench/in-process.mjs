import { writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { bundleText } from "../bundle.mjs";
import { interleaved, median, medianRatio } from "./measure.mjs";
import { clauses, policyOf } from "./project.mjs";

const ENTRY = ["decide", "io/disk", "io/fence", "host/tools"].map((path) => `export * from "./src/${path}";`).join("");

/** Times whole decisions in this process. */
export async function inProcessFigures({ root, env }, folder, commands) {
  const core = join(folder, "core.cjs");
  writeFileSync(core, await bundleText(ENTRY));
  const { openFence, callFor, decide, withSteadyDisk } = createRequire(import.meta.url)(core);
  const fenceOf = (ruleCount) => {
    writeFileSync(join(root, ".claude/stagefence.json"), JSON.stringify(policyOf(ruleCount)));
    return openFence({ cwd: root, env });
  };
  const [large, usual] = [fenceOf(600), fenceOf(60)];
  const unguarded = { ...usual, guard: (work) => work() };
  const untimed = { decide: (call) => withSteadyDisk(() => decide(call, unguarded)) };
  const time = ({ fence, command }) => {
    const started = performance.now();
    fence.decide(callFor("Bash", command, { cwd: root }));
    return performance.now() - started;
  };
  const pairs = commands.map((command) => [usual, untimed].map((fence) => ({ fence, command })));
  const each = interleaved(pairs.flat(), 5, time);
  const [whole, withoutTimer] = [0, 1].map((at) => median(pairs.map((pair) => median(each.get(pair[at])))));
  const [base, longer, stricter] = [
    [usual, 200],
    [usual, 2000],
    [large, 200],
  ].map(([fence, count]) => ({ fence, command: clauses(count) }));
  const scaled = interleaved([base, longer, stricter], 20, time);
  return {
    whole,
    withoutTimer,
    clauses: medianRatio(scaled.get(longer), scaled.get(base)),
    rules: medianRatio(scaled.get(stricter), scaled.get(base)),
  };
}
