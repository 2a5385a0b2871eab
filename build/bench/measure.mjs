import { spawnSync } from "node:child_process";
import { quote } from "shell-quote";

export function median(values) {
  return values.toSorted((left, right) => left - right)[values.length >> 1];
}

/** One run's processor time in milliseconds, children included. Unlike wall time, other work on the machine hardly moves it. */
export function cpuTime({ argv, input, env, cwd, mayDeny }) {
  const script = `TIMEFORMAT='%3U %3S'; time ${quote(argv)} >/dev/null`;
  const { status, stdout, stderr } = spawnSync("bash", ["--norc", "-c", script], { input, env, cwd, encoding: "utf8" });
  // Exit 2 is a denial.
  if (status !== 0 && !(status === 2 && mayDeny))
    throw new Error(`${argv.join(" ").slice(0, 80)} exited ${status}: ${stdout}${stderr}`);
  const [user, system] = stderr.trim().split("\n").at(-1).split(" ").map(Number);
  return (user + system) * 1000;
}

/** A shared machine's speed drifts, so each run is compared with the base's run of the same round. */
export function medianRatio(samples, baseSamples) {
  return median(samples.map((sample, round) => sample / baseSamples[round]));
}

/** Runs every contender once per round, after two rounds that warm up. Gives each one's samples. */
export function interleaved(contenders, rounds, measure) {
  const samples = contenders.map(() => []);
  for (let round = -2; round < rounds; round++) {
    for (const [index, contender] of contenders.entries()) {
      contender.before?.();
      const sample = measure(contender);
      if (round >= 0) samples[index].push(sample);
    }
  }
  return new Map(contenders.map((contender, index) => [contender, samples[index]]));
}
