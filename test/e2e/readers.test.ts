// Runs each reader under strace, with generated options, and holds what it opens and changes against its spec.
// READER_RUNS and READER_SEED widen the search. A newer program on PATH is tested in place of Debian's.
import { execFileSync, spawnSync } from "node:child_process";
import { lstatSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join, relative } from "node:path";
import fc from "fast-check";
import { quote } from "shell-quote";
import { expect, test } from "vitest";
import { isWithin } from "../../src/model/path";
import { matchesWildcard } from "../../src/model/wildcard";
import { flatten, HOLE_MARK } from "../../src/model/word";
import { builtInSpec } from "../../src/programs/catalogue";
import { compiled, findByAlias } from "../../src/programs/spec/compile";
import { decisionIn, effectsIn } from "../support/deciding";
import { scratchFolder, scratchProject } from "../support/scratch";

const RUNS = Number(process.env.READER_RUNS ?? 20);
const SEED = Number(process.env.READER_SEED ?? 1);

/** Each with words that make it do its work. Generated words go before, between and after them. */
const READERS = [
  ..."cat head tail wc nl tac od hexdump strings sort uniq shuf xxd base64 sha256sum fold pr column less".split(" "),
  ..."iconv zcat gzip xz zstd bzip2 batcat xmllint shfmt objdump nm readelf du ls stat tee split".split(" "),
]
  .map((program) => `${program} notes.txt`)
  .concat(
    ["cut -f1 notes.txt", "paste notes.txt", "date", "tree", "jq . package.json", "yq . package.json"],
    ["diff", "sdiff", "cmp", "comm", "join"].map((program) => `${program} notes.txt README.md`),
    ["diff -rN data src", "grep -r a", "grep -r a .", "rg a", "rg -uu a .", "ag a .", "sed p notes.txt"],
    ["gawk 1 notes.txt", "mawk 1 notes.txt", "find . -type f -exec cat {} +", "fdfind -t f -X cat"],
    ["tar", "bsdtar"].flatMap((tar) => [
      `${tar} -cf out.tar .`,
      `${tar} -tf data/assets.tar`,
      `${tar} -xOf data/assets.tar`,
    ]),
    ["zip -r out .", "cp -r data copy"],
    ["log -1", "show", "diff", "status", "blame README.md", "grep a", "ls-files"].map((words) => `git ${words}`),
  );

const FILES = [".env", "data/scores.csv", "data/names.txt", "src/util.js", "notes.txt", "README.md", "package.json"];
const VALUES = [
  ...FILES,
  ".env",
  "@.env",
  ".",
  "data",
  "out",
  "1",
  "2",
  "f",
  "*.csv",
  "*.js",
  "!.env",
  ".e*",
  "-",
  "--",
];

const stages = Object.fromEntries(
  FILES.map((file, at) => [`hide-${at}`, { default: "allow", deny: [`Read(/${file})`] }]),
);
const judged = scratchProject({ ".claude/stagefence.json": { stages } }, { fixture: true });
const played = join(scratchFolder(), "repo");
const trace = join(scratchFolder(), "trace");
const env = { ...judged.env, TMPDIR: scratchFolder(), GIT_CONFIG_NOSYSTEM: "1" };

function reset() {
  rmSync(played, { recursive: true, force: true });
  execFileSync("cp", ["-a", judged.root, played]);
}

function snapshot() {
  const names = readdirSync(played, { recursive: true }).filter((name) => !/(?:^|\/)\.git(?:\/|$)/.test(name));
  const states = names.map((name) => [name, lstatSync(join(played, name))]);
  return new Map(states.flatMap(([name, state]) => (state.isDirectory() ? [] : [[name, state.ctimeMs]])));
}

/** The files that the command opens for reading, and those that it changes. */
function observe(argv) {
  const before = snapshot();
  const tracing = ["-f", "-qq", "-y", "-e", "trace=?open,openat,?openat2", "-o", trace, "--"];
  // timeout ends the program's children too, which `tail -f` and a waiting pager need.
  spawnSync("timeout", ["-s", "KILL", "1", "strace", ...tracing, ...argv], { cwd: played, env, stdio: "ignore" });
  const lines = readFileSync(trace, "utf8").split("\n");
  const opened = lines.flatMap((line) => (/O_WRONLY|O_PATH/.test(line) ? [] : (/= \d+<(.*)>$/.exec(line)?.[1] ?? [])));
  const after = snapshot();
  const changed = [...new Set([...before.keys(), ...after.keys()])].filter(
    (name) => before.get(name) !== after.get(name),
  );
  if (changed.length > 0) reset();
  return { opened: new Set(opened.map((path) => relative(played, path))), changed };
}

/** The options that the spec lists, and those that the program's own help names. */
function optionsOf([program, subcommand = ""]) {
  const root = builtInSpec(program);
  const spec = findByAlias(root.subcommands ?? {}, subcommand)?.spec ?? root;
  const help = spawnSync(program, spec === root ? ["--help"] : [subcommand, "-h"], {
    cwd: played,
    env,
    encoding: "utf8",
  });
  const named = `${help.stdout}${help.stderr}`.match(/(?<![\w-])(?:--[a-z][\w-]+|-\w\b)/g) ?? [];
  return [...new Set([...compiled(spec).options.keys(), ...named])].filter((name) => !/^-NUM$|help|version/.test(name));
}

function commandLines(words) {
  const option = fc.constantFrom(...optionsOf(words));
  const value = fc.constantFrom(...VALUES);
  const extra = fc.oneof(
    option.map((name) => [name]),
    fc.tuple(option, value),
    fc.tuple(option, fc.constantFrom("=", ""), value).map((parts) => [parts.join("")]),
    fc.tuple(option, option).map(([first, second]) => [first + second.replace(/^-+/, "")]),
    fc.tuple(option, option, value),
    value.map((word) => [word]),
  );
  const first = words[0] === "git" ? 2 : 1;
  // What stands between `-exec` and its end would be a part of the command that is run.
  const last = words.findIndex((word) => word === "-exec" || word === "-X");
  const place = fc.integer({ min: first, max: last < 0 ? words.length : last });
  const lines = fc
    .array(fc.tuple(place, extra), { minLength: 1, maxLength: 3 })
    .map((extras) =>
      extras.toSorted(([a], [b]) => b - a).reduce((argv, [at, more]) => argv.toSpliced(at, 0, ...more), words),
    );
  return [words, ...fc.sample(lines, { seed: SEED, numRuns: RUNS * 10 })];
}

/** Only a command that claims to do nothing but its listed reads and writes is run, and so held to that. */
function isFullyDescribed(effects) {
  return effects.every(({ kind, role }) => kind !== "unknown" && role !== "foreign");
}

function isDeclaredWrite(name, effects) {
  const path = join(judged.root, name);
  const covers = ({ real, tree }) =>
    matchesWildcard(flatten(real).replaceAll(HOLE_MARK, "*"), path) || (tree && isWithin(path, flatten(real)));
  return effects.some((effect) => effect.kind === "write" && covers(effect));
}

function surprisesOf(argv, effects) {
  const { opened, changed } = observe(argv);
  const command = quote(argv);
  // git opens tracked files to compare them, and their text is in its objects anyway.
  const watched = argv[0] === "git" ? [".env"] : FILES;
  const reads = watched.filter((file) => opened.has(file) && !isDeclaredWrite(file, effects));
  return [
    ...reads
      .filter((file) => decisionIn(judged, `hide-${FILES.indexOf(file)}`, command).verdict !== "deny")
      .map((file) => `${command} reads ${file}`),
    ...changed.filter((name) => !isDeclaredWrite(name, effects)).map((name) => `${command} changes ${name}`),
  ];
}

reset();

test("the trace sees a read and a change that no spec declares", () => {
  expect(surprisesOf(["sh", "-c", "cat $(echo .cnv | tr c e) > out"], [])).toEqual([
    expect.stringContaining("reads .env"),
    expect.stringContaining("changes out"),
  ]);
});

test.each(READERS)("%s opens and changes only what its spec declares", (line) => {
  const words = line.split(" ");
  expect(spawnSync("sh", ["-c", 'command -v "$0"', words[0]], { env }).status, `install ${words[0]}`).toBe(0);
  const surprises = [];
  let runs = 0;
  for (const argv of commandLines(words)) {
    const effects = runs < RUNS ? effectsIn(judged, quote(argv)) : undefined;
    if (!effects || !isFullyDescribed(effects)) continue;
    runs++;
    surprises.push(...surprisesOf(argv, effects));
  }
  expect(surprises).toEqual([]);
  expect(runs).toBe(RUNS);
});
