// Measures the hook against an empty Node script and against cc-safety-net. Exits 1 if a target is missed.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, realpathSync, rmSync, statSync, writeFileSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { hookParts } from "../hook/parts.mjs";
import { inProcessFigures } from "./in-process.mjs";
import { cpuTime, interleaved, median, medianRatio } from "./measure.mjs";
import { clauses, commandsIn, makeProject } from "./project.mjs";

const ROUNDS = Number(process.env.RUNS ?? 50);
const SPREAD_COUNT = 50;
const PEER = "cc-safety-net@2.4.5";

const folder = realpathSync(mkdtempSync(join(tmpdir(), "stagefence-bench-")));
process.on("exit", () => rmSync(folder, { recursive: true, force: true }));

const project = makeProject(folder);
const { root, env, payload, hook, registered } = project;
const node = process.execPath;
execFileSync("npm", ["install", "--prefix", join(folder, "peer"), "--ignore-scripts", "--silent", PEER]);
const peer = [node, join(folder, "peer/node_modules/cc-safety-net/dist/bin/cc-safety-net.js"), "hook", "--claude-code"];
writeFileSync(join(folder, "empty.cjs"), "");

const bash = (command, more) => payload("Bash", { command }, more);
const compound = "cd src && git diff $(git merge-base main HEAD) --stat | tail -5; grep -rn TODO . 2>/dev/null | head";
const CALLS = [
  { name: "A Read", input: payload("Read", { file_path: join(root, "src/index.ts") }), target: 1.5, isEveryday: true },
  { name: "A simple command", input: bash("git status"), target: 1.5, isEveryday: true },
  {
    name: "A compound command from a subagent",
    input: bash(compound, { agent_id: "a2", agent_type: "reviewer" }),
    target: 1.5,
    isEveryday: true,
  },
  {
    name: "A 100 KB heredoc",
    input: bash(`cat > notes.md <<'EOF'\n${"A line of $prose, with `marks` in it, fifty long.\n".repeat(2048)}EOF`),
    target: 1.7,
  },
  { name: "200 clauses", input: bash(clauses(200)), target: 2.5 },
];

const contender = (argv, input, more) => ({ argv, input, env, cwd: root, ...more });
const empty = contender([node, join(folder, "empty.cjs")], "");
const fresh = join(folder, "fresh-cache");
const rows = CALLS.map((call) => ({
  ...call,
  empty: { ...empty },
  direct: contender([node, hook], call.input),
  registered: contender(["sh", "-c", registered], call.input),
  ...(call.isEveryday && {
    peer: contender(peer, call.input),
    first: contender([node, hook], call.input, {
      env: { ...env, XDG_CACHE_HOME: fresh },
      before: () => rmSync(fresh, { recursive: true, force: true }),
    }),
    unwritable: contender([node, hook], call.input, { env: { ...env, XDG_CACHE_HOME: "/dev/null" } }),
  }),
}));

const COLUMNS = ["direct", "registered", "first", "unwritable", "peer"];
const times = interleaved(
  rows.flatMap((row) => ["empty", ...COLUMNS].flatMap((column) => row[column] ?? [])),
  ROUNDS,
  cpuTime,
);
const ratio = (row, column) => medianRatio(times.get(row[column]), times.get(row.empty));

const missed = [];
function checked(label, value, target, unit = "×") {
  if (value > target) missed.push(`${label}: ${value.toFixed(2)}${unit} is over ${target.toFixed(2)}${unit}`);
  return `${value.toFixed(2)}${unit}`;
}

console.log(
  `Node ${process.version}, ${cpus().length} × ${cpus()[0].model}; median processor time of ${ROUNDS} interleaved runs.`,
);
console.log(`An empty script takes ${median(rows.flatMap((row) => times.get(row.empty))).toFixed(0)} ms.\n`);
console.log(
  `| Call | node hook.cjs | As registered | First call | Cache unwritable | ${PEER} |\n|---|---|---|---|---|---|`,
);
for (const row of rows) {
  const warm = Math.min(row.target, row.peer ? ratio(row, "peer") / 2 : row.target);
  const targets = { direct: warm, registered: warm, first: 2.2, unwritable: 2.2, peer: Number.POSITIVE_INFINITY };
  const cells = COLUMNS.map((column) =>
    row[column] ? checked(`${row.name}, ${column}`, ratio(row, column), targets[column]) : "",
  );
  console.log(`| ${row.name} | ${cells.join(" | ")} |`);
}

// The build's samples resemble the calls above, so commands that it has never seen are measured too.
const commands = commandsIn(process.argv.slice(2));
const spread = commands.filter((_, at) => at % Math.ceil(commands.length / SPREAD_COUNT) === 0);
const trios = spread.map((command) => [
  { ...empty },
  contender([node, hook], bash(command), { mayDeny: true }),
  contender(peer, bash(command)),
]);
const spreadTimes = interleaved(trios.flat(), 3, cpuTime);
const [ours, theirs] = [1, 2].map((at) =>
  median(trios.map((trio) => medianRatio(spreadTimes.get(trio[at]), spreadTimes.get(trio[0])))).toFixed(2),
);
console.log(`| The median of ${spread.length} other commands | ${ours}× | | | | ${theirs}× |`);

const probe = join(folder, "probe.cjs");
writeFileSync(probe, 'process.on("exit", () => require("fs").writeSync(3, String(process.resourceUsage().maxRSS)));');
const peakOf = ({ argv, input, env, before }) => {
  before?.();
  // A process starts with the peak of the one that it was forked from, so a small shell stands between.
  const argvOfShell = ["-c", '"$@"; exit', "sh", node, "-r", probe, argv[1]];
  return spawnSync("sh", argvOfShell, { input, env, stdio: ["pipe", "ignore", "ignore", "pipe"] }).output[3] / 1024;
};
const everyday = rows.filter(({ isEveryday }) => isEveryday).flatMap(({ direct, first }) => [direct, first]);
console.log(
  `\nPeak memory over the empty script: ${checked("Memory", Math.max(...everyday.map(peakOf)) - peakOf(empty), 15, " MB")}`,
);
console.log(
  `hook.cjs: ${checked("Size", statSync(hook).size / 1000, 300, " KB")}; unpacked, ${Math.round((await hookParts()).map(({ source }) => source).join("").length / 1000)} KB`,
);

const inProcess = await inProcessFigures(project, folder, commands);
console.log(
  `In process, the median of ${commands.length} commands: ${checked("In process", inProcess.whole, 0.2, " ms")}, or ${inProcess.withoutTimer.toFixed(2)} ms without the time limit's thread`,
);
console.log(
  `2,000 clauses over 200: ${checked("Clauses", inProcess.clauses, 13)}; 600 rules over 60: ${checked("Rules", inProcess.rules, 13)}`,
);

for (const miss of missed) console.error(`Missed: ${miss}`);
process.exitCode = missed.length > 0 ? 1 : 0;
