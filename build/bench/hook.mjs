// Measures the hook and the resident server against an empty Node script and cc-safety-net. Exits 1 on a missed target.
// node build/bench/hook.mjs [FILE.jsonl…] takes its other commands from those files. RUNS sets the number of rounds.
import { execFileSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { inProcessFigures } from "./in-process.mjs";
import { cpuTime, interleaved, median, medianRatio } from "./measure.mjs";
import { clauses, commandsIn, makeProject, scratchFolder } from "./project.mjs";
import { residentFigures } from "./resident.mjs";

const ROUNDS = Number(process.env.RUNS ?? 30);
const MAX_COMMANDS = 1000;
const PEER = "cc-safety-net@2.4.5";

const folder = scratchFolder();
const project = makeProject(folder);
const { root, env, payload, hook, registered } = project;
const node = process.execPath;
execFileSync("npm", ["install", "--prefix", join(folder, "peer"), "--ignore-scripts", "--silent", PEER]);
const peer = [node, join(folder, "peer/node_modules/cc-safety-net/dist/bin/cc-safety-net.js"), "hook", "--claude-code"];
const emptyScript = join(folder, "empty.cjs");
writeFileSync(emptyScript, "");

const bash = (command, more) => payload("Bash", { command }, more);
const compound = "cd src && git diff $(git merge-base main HEAD) --stat | tail -5; grep -rn TODO . 2>/dev/null | head";
const heredoc = `cat > notes.md <<'EOF'\n${"A line of $prose, with `marks` in it, fifty long.\n".repeat(2048)}EOF`;

/** `ofPeer` and `ofEmpty` are targets: for the hook against the peer, and for the server against the empty script. */
const CALLS = [
  { name: "A Read", input: payload("Read", { file_path: join(root, "src/index.ts") }) },
  { name: "A simple command", input: bash("git status") },
  {
    name: "A compound command from a subagent",
    input: bash(compound, { agent_id: "a2", agent_type: "reviewer" }),
    ofPeer: 0.75,
  },
  { name: "A 100 KB heredoc", input: bash(heredoc), ofEmpty: 0.5 },
  { name: "200 clauses", input: bash(clauses(200)), ofEmpty: 0.5 },
];

const missed = [];
function shown(label, value, target = Number.POSITIVE_INFINITY) {
  if (value > target) missed.push(`${label}: ${value.toFixed(2)}× is over ${target}×`);
  return `${value.toFixed(2)}×`;
}

function printTable(...rows) {
  console.log(
    [
      "",
      ...rows
        .toSpliced(
          1,
          0,
          rows[0].map(() => "---"),
        )
        .map((cells) => `| ${cells.join(" | ")} |`),
    ].join("\n"),
  );
}

function perCallTable() {
  const contender = (argv, input, more) => ({ argv, input, env, cwd: root, ...more });
  const fresh = join(folder, "fresh-cache");
  const uncached = {
    env: { ...env, XDG_CACHE_HOME: fresh },
    before: () => rmSync(fresh, { recursive: true, force: true }),
  };
  const rows = CALLS.map(({ input }) => [
    contender([node, emptyScript], ""),
    contender([node, hook], input),
    contender(["sh", "-c", registered], input),
    contender([node, hook], input, uncached),
    contender(peer, input),
  ]);
  const times = interleaved(rows.flat(), ROUNDS, cpuTime);
  const emptyTime = median(rows.flatMap(([empty]) => times.get(empty)));
  console.log(
    `\nThe per-call hook: median processor time of ${ROUNDS} interleaved runs, over an empty script's ${emptyTime.toFixed(0)} ms.`,
  );
  printTable(
    ["Call", "node hook.cjs", "As registered", "First call", PEER, "Hook over peer"],
    ...CALLS.map(({ name, ofPeer }, at) => {
      const [empty, ...others] = rows[at].map((runner) => times.get(runner));
      const againstPeer = shown(`${name}, over the peer`, medianRatio(others[0], others.at(-1)), ofPeer);
      return [name, ...others.map((samples) => shown(name, medianRatio(samples, empty))), againstPeer];
    }),
  );
}

async function residentTable(commands) {
  const rows = [
    {
      name: `The median of ${commands.length} commands`,
      inputs: commands.map((command) => bash(command)),
      ofEmpty: 0.1,
    },
    ...CALLS.map((call) => ({ ...call, inputs: [call.input] })),
  ];
  const { empty, times } = await residentFigures(project, emptyScript, rows);
  console.log(
    `\nThe resident server: median wall time from request to answer, over an empty script's ${empty.toFixed(0)} ms.`,
  );
  printTable(
    ["Call", "Time", "Over an empty script"],
    ...rows.map(({ name, ofEmpty }, at) => [
      name,
      `${times[at].toFixed(2)} ms`,
      shown(`${name}, resident`, times[at] / empty, ofEmpty),
    ]),
  );
}

const given = commandsIn(process.argv.slice(2));
const commands = given.filter((_, at) => at % Math.ceil(given.length / MAX_COMMANDS) === 0);
console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0].model}.`);
perCallTable();
await residentTable(commands);
const { decision, byClauses, byRules } = await inProcessFigures(project, folder, commands);
console.log(`\nA decision alone takes ${decision.toFixed(2)} ms at the median.`);
console.log(`2,000 clauses over 200: ${byClauses.toFixed(1)}×. 600 rules over 60: ${byRules.toFixed(1)}×.`);

for (const miss of missed) console.error(`Missed: ${miss}`);
process.exitCode = missed.length > 0 ? 1 : 0;
