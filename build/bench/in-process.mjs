import { writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { bundleText } from "../bundle.mjs";
import { interleaved, median, medianRatio } from "./measure.mjs";
import { clauses, policyOf } from "./project.mjs";

const ENTRY = 'export { openFence } from "./src/fence/fence"; export { callFor } from "./src/rules/calls";';

/** Times decisions on a fence that is already open, and how they grow with the command and the policy. */
export async function inProcessFigures({ root, env }, folder, commands) {
  const core = join(folder, "core.cjs");
  writeFileSync(core, await bundleText(ENTRY));
  const { openFence, callFor } = createRequire(import.meta.url)(core);
  const fenceOf = (ruleCount) => {
    writeFileSync(join(root, ".claude/stagefence.json"), JSON.stringify(policyOf(ruleCount)));
    return openFence({ cwd: root, env });
  };
  const [large, usual] = [fenceOf(600), fenceOf(60)];
  const time = ({ fence, command }) => {
    const started = performance.now();
    fence.decide(callFor("Bash", command, { cwd: root }));
    return performance.now() - started;
  };
  const each = interleaved(
    commands.map((command) => ({ fence: usual, command })),
    3,
    time,
  );
  const sized = (fence, count) => ({ fence, command: clauses(count) });
  const [base, longer, stricter] = interleaved(
    [sized(usual, 200), sized(usual, 2000), sized(large, 200)],
    10,
    time,
  ).values();
  return {
    decision: median([...each.values()].map(median)),
    byClauses: medianRatio(longer, base),
    byRules: medianRatio(stricter, base),
  };
}
