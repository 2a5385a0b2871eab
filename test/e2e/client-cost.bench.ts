// What 200 calls cost in the real client: npx vitest bench --run --config vitest.e2e.config.ts
import { bench } from "vitest";
import { BYPASS, runClaude, withStagefence } from "./rig";

const CALLS = 200;
const ROUNDS = Number(process.env.RUNS ?? 5);
const TARGET = 0.25;

const SCENARIO = {
  fixture: true,
  args: BYPASS,
  launcher: ["bash", "-c", 'TIMEFORMAT=%3R; time claude "$@"', "bash"],
  agents: { main: Array.from({ length: CALLS }, (_, call) => `echo ${call} | wc -c`) },
  timeoutSeconds: 300,
};

async function secondsOf(scenario) {
  const { calls, stderr } = await runClaude(scenario);
  if (calls.filter(({ isError }) => isError === false).length !== CALLS) throw new Error("Not every call ran.");
  return Number(stderr.trim().split("\n").at(-1));
}

async function compare() {
  const scenarios = [SCENARIO, withStagefence(SCENARIO), withStagefence(SCENARIO, ["--resident"])];
  const samples = scenarios.map(() => []);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [at, scenario] of scenarios.entries()) samples[at].push(await secondsOf(scenario));
  }
  const [bare, perCall, resident] = samples.map((times) => times.sort((left, right) => left - right)[ROUNDS >> 1]);
  const share = (resident - bare) / (perCall - bare);
  console.log(
    `${CALLS} calls, median of ${ROUNDS}: ${bare} s with no hook, ${perCall} s per call, ${resident} s resident.`,
  );
  console.log(`The server adds ${share.toFixed(2)} of what the per-call hook adds; the target is ${TARGET}.`);
}

// The runs are interleaved, since a machine's speed drifts, so the comparison is one sample to vitest.
let comparison: Promise<void> | undefined;
function compareOnce() {
  comparison ??= compare();
  return comparison;
}
bench("the real client", compareOnce, { iterations: 1, time: 0, warmupIterations: 0, warmupTime: 0, throws: true });
