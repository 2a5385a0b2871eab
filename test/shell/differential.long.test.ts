import { spawnSync } from "node:child_process";
import {
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { Fault } from "../../src/model/fault";
import { mayBeMany, textOf } from "../../src/model/word";
import { effectsIn, rowsOf } from "../support/deciding";
import { scratchFolder, writeFiles } from "../support/scratch";
import { commandGenerator, STUBS } from "./generate";

const RUNS = Number(process.env.DIFFERENTIAL_RUNS ?? 400);
const SEED = Number(process.env.DIFFERENTIAL_SEED ?? 1);

const folder = scratchFolder();
const root = join(folder, "work");
const log = join(folder, "log");
const bash = spawnSync("bash", ["-c", 'printf %s "$BASH"'], { encoding: "utf8" }).stdout;

function stubFolder(name, programs) {
  const stub = (program) =>
    `#!/bin/sh\nline=${program}; for word; do line="$line\x1f$word"; done; printf '%s\x1e' "$line" >>'${log}'\n[ ${program} != k0 ]\n`;
  writeFiles(join(folder, name), Object.fromEntries(programs.map((program) => [program, stub(program)])));
  return join(folder, name);
}

function snapshot(path = root, found = new Map()) {
  for (const name of readdirSync(path)) {
    const entry = join(path, name);
    const stats = lstatSync(entry);
    if (stats.isDirectory()) snapshot(entry, found.set(entry, "folder"));
    else found.set(entry, stats.isSymbolicLink() ? readlinkSync(entry) : `${stats.mtimeMs} ${readFileSync(entry)}`);
  }
  return found;
}

/** Predicts a command's effects in a fresh folder, then runs it there. A fault blocks, so it counts as `unknown`. */
function predictAndRun(command, PATH) {
  rmSync(root, { recursive: true, force: true });
  mkdirSync(root);
  writeFiles(root, { "a.txt": "b\na\n", "b.txt": "", "sub/c.txt": "c\n" });
  symlinkSync("b.txt", join(root, "link"));
  symlinkSync("sub", join(root, "linked"));
  writeFileSync(log, "");
  const env = { PATH, HOME: root };
  let effects = [{ kind: "unknown" }];
  try {
    effects = effectsIn({ root, env }, command);
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
  }
  const before = snapshot();
  spawnSync(bash, ["-c", command], { cwd: root, env, input: "", timeout: 20_000 });
  const after = snapshot();
  return {
    effects,
    isUnknown: effects.some(({ kind }) => kind === "unknown"),
    started: readFileSync(log, "utf8")
      .split("\x1e")
      .slice(0, -1)
      .map((line) => line.split("\x1f")),
    changed: [...new Set([...before.keys(), ...after.keys()])].filter((path) => before.get(path) !== after.get(path)),
  };
}

/** find's `./…/a` stands for `a` at any depth, none included. */
function patternOf(word) {
  const pieces = word.map((piece) => (typeof piece === "string" ? piece.replace(/[^\w]/g, "\\$&") : "[^]*"));
  return pieces.join("").replaceAll("\\/[^]*\\/", "(?:/[^]*)?/");
}

/** The arguments count too: a word with holes covers what it could become. */
function coversStart({ kind, argv }, started, hasGlob) {
  if (kind !== "run") return false;
  // A glob gives all that it may match, in each folder that the shell may be in, and the files may be gone by then.
  const mayVanish = (word) => mayBeMany(word) || (hasGlob && /[*?]|\.txt$|^sub\/./.test(textOf(word) ?? ""));
  const words = argv.map((word) => (mayVanish(word) ? `(?:\x1f${patternOf(word)})?` : `\x1f${patternOf(word)}`));
  return new RegExp(`^${words.join("")}$`).test(`\x1f${started.join("\x1f")}`);
}

function coversChange({ kind, real, tree }, path) {
  if (kind !== "write") return false;
  // The path starts with a hole, so its folder is unknown.
  if (typeof real[0] !== "string") return true;
  const makesParent = textOf(real)?.startsWith(`${path}/`);
  return makesParent || new RegExp(`^${patternOf(real)}${tree ? "(/.*)?" : ""}$`).test(path);
}

describe("against real bash", () => {
  // bash runs these up to their syntax error, and we refuse them whole.
  const rows = rowsOf("bash-ran").filter(({ id }) => !["error-later", "error-in-backtick"].includes(id));
  const stubs = stubFolder("recorded", [...new Set(rows.flatMap(({ ran }) => ran))]);

  test.each(rows)("$id starts only programs that were predicted", ({ command }) => {
    const { effects, started } = predictAndRun(command, stubs);
    const predicted = effects.flatMap(({ kind, argv }) => (kind === "run" ? [textOf(argv[0])] : []));
    expect(started.filter(([program]) => !predicted.includes(program))).toEqual([]);
  });

  test(`${RUNS} generated commands start and change only what was predicted`, { timeout: 0 }, () => {
    const PATH = `${stubFolder("generated", STUBS)}:${process.env.PATH}`;
    const next = commandGenerator(SEED);
    const misses = [];
    const totals = { unknown: 0, starts: 0, changes: 0 };
    for (let run = 0; run < RUNS; run++) {
      const command = next();
      const { effects, isUnknown, started, changed } = predictAndRun(command, PATH);
      totals.unknown += Number(isUnknown);
      if (isUnknown) continue;
      totals.starts += started.length;
      totals.changes += changed.length;
      const missed = [
        ...started.filter((argv) => !effects.some((effect) => coversStart(effect, argv, /[*?]/.test(command)))),
        ...changed.filter((path) => !effects.some((effect) => coversChange(effect, path))),
      ];
      if (missed.length > 0) misses.push({ command, missed: JSON.stringify(missed[0]) });
    }
    if (process.env.DIFFERENTIAL_RUNS) console.log({ runs: RUNS, ...totals, misses: misses.length });
    expect(misses.sort((a, b) => a.command.length - b.command.length).slice(0, 30)).toEqual([]);
    // Answering `unknown` to everything would pass the check above. About 5% of these commands get it.
    expect(totals.unknown).toBeLessThan(RUNS * 0.07);
    expect(Math.min(totals.starts, totals.changes)).toBeGreaterThan(RUNS / 5);
  });
});
