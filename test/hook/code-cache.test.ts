import { execFileSync, spawnSync } from "node:child_process";
import { chmodSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readCache, writeCache } from "../../src/io/code-cache";
import { HOOK, scratchFolder, scratchProject } from "../support/scratch";

function warmProject() {
  const project = scratchProject({ ".claude/stagefence.json": { defaultStage: "implement" } });
  const verdicts = (flags = [], hook = HOOK) =>
    ["git push", "git status"].map((command) => {
      const input = JSON.stringify(project.payload("Bash", { command }));
      return spawnSync(process.execPath, [...flags, hook], { input, env: project.env }).status;
    });
  expect(verdicts()).toEqual([2, 0]);
  const folder = join(project.home, ".cache/stagefence");
  return { project, verdicts, folder, cache: join(folder, readdirSync(folder)[0]) };
}

function flip(bytes, from, to) {
  for (let at = from; at < to; at++) bytes[at] ^= 0x55;
  return bytes;
}

test("a warm cache is private, and is left alone", () => {
  const { verdicts, cache } = warmProject();
  const before = statSync(cache);
  expect(verdicts()).toEqual([2, 0]);
  expect(statSync(cache)).toMatchObject({ ino: before.ino, mtimeMs: before.mtimeMs, mode: 0o100600 });
});

test.each([
  ["empty", () => ""],
  ["half written", (bytes) => bytes.subarray(0, bytes.length / 2)],
  ["cut by a byte", (bytes) => bytes.subarray(0, -1)],
  ["all zeros", (bytes) => bytes.fill(0)],
  ["damaged in its bytecode", (bytes) => flip(bytes, bytes.length / 2 - 90_000, bytes.length / 2 - 80_000)],
  ["damaged in one byte", (bytes) => flip(bytes, bytes.length - 999, bytes.length - 998)],
])("a cache that is %s changes no verdict, and is made again", (_, damage) => {
  const { verdicts, cache } = warmProject();
  const damaged = Buffer.from(damage(readFileSync(cache)));
  writeFileSync(cache, damaged);
  expect(verdicts()).toEqual([2, 0]);
  expect(readFileSync(cache).equals(damaged)).toBe(false);
});

test("a cache that V8 refuses, as another Node's would be, is made again", () => {
  const { verdicts, cache } = warmProject();
  const { ino } = statSync(cache);
  const before = readFileSync(cache);
  expect(verdicts(["--no-opt"])).toEqual([2, 0]);
  expect(readFileSync(cache).equals(before) && statSync(cache).ino === ino).toBe(false);
});

test("a FIFO in its place stalls nothing", () => {
  const { verdicts, cache } = warmProject();
  rmSync(cache);
  execFileSync("mkfifo", [cache]);
  expect(verdicts()).toEqual([2, 0]);
});

test("a bundle that was edited to the same length is not served from the old cache, and fails closed", () => {
  const { project, verdicts } = warmProject();
  const text = readFileSync(HOOK, "utf8");
  const middle = text.length >> 1;
  const edited = join(project.folder, "edited.cjs");
  writeFileSync(edited, text.slice(0, middle) + "A".repeat(2000) + text.slice(middle + 2000));
  expect(verdicts([], edited)).toEqual([2, 2]);
});

test("a cache is used only for the build that made it, and only if nobody else can write it", () => {
  const path = join(scratchFolder(), "cache");
  const code = { source: "source", bytecode: Buffer.from("bytecode"), traits: ["allow"] };
  writeCache(path, "build 1", () => code);
  expect(readCache(path, "build 1")).toEqual(code);
  expect(readCache(path, "build 2")).toBeUndefined();
  chmodSync(path, 0o666);
  expect(readCache(path, "build 1")).toBeUndefined();
});

test("an older release's cache is cleared away", () => {
  const { verdicts, cache, folder } = warmProject();
  writeFileSync(join(folder, "older"), "");
  utimesSync(join(folder, "older"), 0, 0);
  rmSync(cache);
  expect(verdicts()).toEqual([2, 0]);
  expect(readdirSync(folder).map((name) => join(folder, name))).toEqual([cache]);
});
