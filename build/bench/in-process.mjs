import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { bundle } from "../bundle.mjs";
import { interleaved, median, medianRatio } from "./measure.mjs";
import { CHECKOUT, clauses, policyOf } from "./project.mjs";

const ENTRY = 'export { openFence } from "./src/io/fence"; export { callFor } from "./src/host/tools";';

/** Times whole decisions in this process. `files` are JSONL with a `command` on each line; by default, the test cases. */
export async function inProcessFigures({ root, env }, folder, files) {
  const core = join(folder, "core.cjs");
  writeFileSync(core, await bundle(undefined, { entryPoints: [], stdin: { contents: ENTRY, resolveDir: CHECKOUT } }));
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
  const paths =
    files.length > 0 ? files : ["no-push", "read-only"].map((name) => join(CHECKOUT, `test/cases/${name}.jsonl`));
  const commands = paths.flatMap((path) =>
    readFileSync(path, "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line).command),
  );
  const each = interleaved(
    commands.map((command) => ({ fence: usual, command })),
    5,
    time,
  );
  const [base, longer, stricter] = [
    [usual, 200],
    [usual, 2000],
    [large, 200],
  ].map(([fence, count]) => ({ fence, command: clauses(count) }));
  const scaled = interleaved([base, longer, stricter], 20, time);
  return {
    count: commands.length,
    median: median([...each.values()].map(median)),
    clauses: medianRatio(scaled.get(longer), scaled.get(base)),
    rules: medianRatio(scaled.get(stricter), scaled.get(base)),
  };
}
