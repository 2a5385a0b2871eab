// Measures `replay` and `report` on 10,000 and 100,000 made-up calls. Run `npm run build` first.
import { spawnSync } from "node:child_process";
import { appendFileSync, mkdirSync, mkdtempSync, realpathSync, rmSync, statSync, writeFileSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const CLI = fileURLToPath(new URL("../../dist/cli.cjs", import.meta.url));
const SIZES = process.env.SIZES?.split(",").map(Number) ?? [10_000, 100_000];
const RUNS = Number(process.env.RUNS ?? 3);
const RECORDED_ROOT = "/home/dev/shop";

/** Commands and paths differ from call to call, so that no cache could flatter the figures. */
const STEPS = [
  (n) => ["Bash", { command: `git log --oneline -${n} | head -5` }],
  (n) => ["Bash", { command: `cd src && grep -rn "order${n}" . | sort | uniq -c` }],
  (n) => ["Bash", { command: `npm test -- test/case${n}.test.ts 2>&1 | tail -20` }],
  (n) => ["Bash", { command: `git add -A && git commit -m "Change ${n}" && git push origin topic${n}` }],
  (n) => ["Bash", { command: `for f in a${n} b c; do wc -l "src/$f.ts"; done` }],
  (n) => ["Read", { file_path: `${RECORDED_ROOT}/src/file${n}.ts` }],
  (n) => ["Edit", { file_path: `${RECORDED_ROOT}/src/file${n}.ts`, old_string: "a", new_string: "b" }],
  (n) => ["Grep", { pattern: `name${n}` }],
];

function linesFor(n) {
  const [name, input] = STEPS[n % STEPS.length](n);
  const id = `toolu_${String(n).padStart(24, "0")}`;
  const time = new Date(Date.UTC(2026, 0, 1) + n * 20_000).toISOString();
  const common = { sessionId: "bench", timestamp: time, cwd: RECORDED_ROOT };
  const subject = input.command ?? input.file_path ?? "";
  const refusal = subject.includes("git push") && { verdict: "deny", rule: "Bash(git push:*)", action: "git push" };
  const logged = { version: 1, time, callId: id, stage: "implement", mode: "audit", tool: name, subject };
  return {
    transcript: [
      { ...common, type: "assistant", message: { content: [{ type: "tool_use", id, name, input }] } },
      { ...common, type: "user", message: { content: [{ type: "tool_result", content: "output\n".repeat(100) }] } },
    ],
    log: [{ ...logged, verdict: "allow", ...refusal, root: RECORDED_ROOT, cwd: RECORDED_ROOT }],
  };
}

function writeInputs(folder, size) {
  for (let start = 0; start < size; start += 1000) {
    const calls = Array.from({ length: 1000 }, (_, index) => linesFor(start + index));
    for (const kind of ["transcript", "log"]) {
      const lines = calls.flatMap((call) => call[kind]).map((line) => `${JSON.stringify(line)}\n`);
      appendFileSync(join(folder, `${kind}-${size}.jsonl`), lines.join(""));
    }
  }
}

/** CPU time and peak memory, as the process itself reports them when it exits. */
function measure(folder, args, size) {
  const result = spawnSync(
    process.execPath,
    ["--require", "./usage.cjs", CLI, ...args, "--json", "--html", "page.html"],
    {
      cwd: folder,
      env: { HOME: join(folder, "home") },
      encoding: "utf8",
    },
  );
  if (result.status !== 0 || JSON.parse(result.stdout).totals.calls !== size) throw new Error(result.stderr);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(result.stderr.trim().split("\n").at(-1));
  return { seconds: (userCPUTime + systemCPUTime) / 1e6, megabytes: maxRSS / 1024 };
}

const folder = realpathSync(mkdtempSync(join(tmpdir(), "stagefence-bench-")));
try {
  mkdirSync(join(folder, ".git"));
  writeFileSync(
    join(folder, "usage.cjs"),
    "process.on('exit', () => console.error(JSON.stringify(process.resourceUsage())));",
  );
  for (const size of SIZES) writeInputs(folder, size);
  console.log(
    `Node ${process.version}, ${cpus().length} × ${cpus()[0].model}; median CPU time and highest peak of ${RUNS} runs`,
  );
  for (const [command, kind] of [
    ["replay", "transcript"],
    ["replay", "log"],
    ["report", "log"],
  ]) {
    for (const size of SIZES) {
      const args = [command, `${kind}-${size}.jsonl`, ...(command === "replay" ? ["--stage", "read-only"] : [])];
      const runs = Array.from({ length: RUNS }, () => measure(folder, args, size));
      const seconds = runs.map((run) => run.seconds).sort((left, right) => left - right)[RUNS >> 1];
      const megabytes = Math.max(...runs.map((run) => run.megabytes));
      const [input, page] = [args[1], "page.html"].map((name) =>
        (statSync(join(folder, name)).size / 2 ** 20).toFixed(1),
      );
      console.log(
        `${command} ${kind} ${size}: ${seconds.toFixed(2)} s, ${megabytes.toFixed(0)} MB (input ${input} MB, page ${page} MB)`,
      );
    }
  }
} finally {
  rmSync(folder, { recursive: true, force: true });
}
