import { execFileSync, spawnSync } from "node:child_process";
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { hookFile } from "../../build/hook/file.mjs";
import { hookParts } from "../../build/hook/parts.mjs";
import { readCache, writeCache } from "../../src/system/code-cache";
import { HOOK, scratchFolder, scratchProject } from "../support/scratch";

function warmProject() {
  const project = scratchProject({ ".claude/stagefence.json": { defaultStage: "implement" } });
  const run = (command, { flags = [], hook = HOOK, env } = {}) => {
    const input = JSON.stringify(project.payload("Bash", { command }));
    return spawnSync(process.execPath, [...flags, hook], { input, env: { ...project.env, ...env }, encoding: "utf8" });
  };
  const verdicts = (options) => [run("git push", options).stderr.split("\n")[0], run("git status", options).status];
  // Each call saves a share of the parts.
  const warmUp = (options) => {
    for (let round = 0; round < 4; round++) expect(verdicts(options)).toEqual(RIGHT);
  };
  warmUp();
  const folder = join(project.home, ".cache/stagefence");
  const caches = readdirSync(folder).map((name) => join(folder, name));
  return { project, run, verdicts, warmUp, folder, caches, main: caches.find((path) => path.endsWith("-0")) };
}

const RIGHT = ['stagefence: denied by stage "implement".', 0];

function flip(bytes, from, to) {
  for (let at = Math.floor(from); at < to; at++) bytes[at] ^= 0x55;
  return bytes;
}

test("a warm cache is private, and is left alone", () => {
  const { verdicts, caches, folder } = warmProject();
  const stamps = () => caches.map((path) => statSync(path)).map(({ mtimeMs, mode }) => [mtimeMs, mode & 0o077]);
  const before = stamps();
  expect(verdicts()).toEqual(RIGHT);
  expect(stamps()).toEqual(before.map(([time]) => [time, 0]));
  expect(readdirSync(folder)).toHaveLength(caches.length);
});

test("a first call saves only a share of the cache", () => {
  const { run, folder } = warmProject();
  rmSync(folder, { recursive: true });
  const savedAfterCall = () => {
    run("git status");
    return readdirSync(folder).length;
  };
  expect([savedAfterCall(), savedAfterCall()]).toEqual([1, 2]);
});

test("a command of many clauses, which changes V8's flags, is served from the same cache", () => {
  const { run, caches } = warmProject();
  const stamps = () => caches.map((path) => statSync(path).mtimeMs);
  const before = stamps();
  const many = "git status && ".repeat(200);
  expect([run(`${many}git log`).status, run(`${many}git push`).status]).toEqual([0, 2]);
  expect(stamps()).toEqual(before);
});

test.each([
  ["empty", () => ""],
  ["half written", (bytes) => bytes.subarray(0, bytes.length / 2)],
  ["cut by two bytes", (bytes) => bytes.subarray(0, -2)],
  ["all zeros", (bytes) => bytes.fill(0)],
  ["damaged near its start", (bytes) => flip(bytes, 30, 130)],
  ["damaged in its bytecode", (bytes) => flip(bytes, bytes.length / 2 - 200, bytes.length / 2 - 50)],
  ["damaged in one byte", (bytes) => flip(bytes, bytes.length - 99, bytes.length - 98)],
])("a cache that is %s changes no verdict, and is made again", (_, damage) => {
  const { warmUp, caches } = warmProject();
  for (const path of caches) writeFileSync(path, damage(readFileSync(path)));
  const damaged = caches.map((path) => readFileSync(path));
  warmUp();
  expect(caches.filter((path, at) => !readCache(path) || readFileSync(path).equals(damaged[at]))).toEqual([]);
});

test("a cache that V8 refuses, as it does another Node's, changes no verdict, and is made again", () => {
  const { verdicts, main } = warmProject();
  const before = readFileSync(main);
  expect(verdicts({ flags: ["--no-sparkplug", "--stack-size=900"] })).toEqual(RIGHT);
  expect(readFileSync(main).equals(before)).toBe(false);
});

test("a V8 that is newer than any we tried changes no verdict, and is served from its cache", () => {
  const { project, verdicts, warmUp, run, main } = warmProject();
  const preload = join(project.folder, "newer.cjs");
  writeFileSync(preload, 'Object.defineProperty(process.versions, "v8", { value: "99.0" });');
  const flags = ["--require", preload];
  warmUp({ flags });
  const { mtimeMs } = statSync(main);
  expect(run("git status", { flags })).toMatchObject({ status: 0, stderr: "" });
  expect(statSync(main).mtimeMs).toBe(mtimeMs);
  expect(verdicts({ flags, env: { XDG_CACHE_HOME: "/dev/null" } })).toEqual(RIGHT);
});

test("a FIFO in its place stalls nothing", () => {
  const { verdicts, main } = warmProject();
  rmSync(main);
  execFileSync("mkfifo", [main]);
  expect(verdicts()).toEqual(RIGHT);
});

test.each(["/proc/none", "/dev/null"])(
  "a cache under %s, where none can be written, changes no verdict",
  (XDG_CACHE_HOME) => {
    expect(warmProject().verdicts({ env: { XDG_CACHE_HOME } })).toEqual(RIGHT);
  },
);

test("an upgrade of the very same length is not served from the old cache", async () => {
  const { project, verdicts } = warmProject();
  const parts = await hookParts();
  const hook = join(project.folder, "upgraded.cjs");
  const edited = parts.map((part) => ({ ...part, source: part.source.replace("denied by", "DENIED BY") }));
  writeFileSync(hook, await hookFile(edited));
  expect(verdicts({ hook })).toEqual(['stagefence: DENIED BY stage "implement".', 0]);
});

test("a bundle that was patched in place is not served from the old cache", () => {
  const { project, run } = warmProject();
  const hook = join(project.folder, "patched.cjs");
  const text = readFileSync(HOOK, "latin1");
  writeFileSync(hook, text, "latin1");
  expect(run("git push", { hook }).status).toBe(2);
  writeFileSync(hook, text.replace("Bash(git push:*)", "Bash(git pull:*)"), "latin1");
  expect([run("git push", { hook }).status, run("git pull", { hook }).status]).toEqual([0, 2]);
});

test.each([20_000, 200_000, -9])("a bundle that was cut at byte %d blocks, unless it may fail open", (end) => {
  const { project, run } = warmProject();
  const hook = join(project.folder, "cut.cjs");
  writeFileSync(hook, readFileSync(HOOK).subarray(0, end));
  const env = { XDG_CACHE_HOME: scratchFolder() };
  expect(run("git status", { hook, env })).toMatchObject({ status: 2, stderr: expect.stringContaining("Reinstall") });
  expect(spawnSync(process.execPath, [hook, "--fail-open"], { env: { ...project.env, ...env } }).status).toBe(0);
});

test("a bundle whose compressed parts are damaged blocks", () => {
  const { project, run } = warmProject();
  const hook = join(project.folder, "damaged.cjs");
  writeFileSync(hook, readFileSync(HOOK).fill("A", 70_000, 90_000));
  expect(run("git status", { hook })).toMatchObject({ status: 2, stderr: expect.stringContaining("blocked") });
});

test("a cache is used only if nobody else can write it", () => {
  const path = join(scratchFolder(), "cache");
  writeCache(path, () => [Buffer.from("source"), Buffer.from("code")]);
  expect(String(readCache(path))).toBe("sourcecode");
  chmodSync(path, 0o666);
  expect(readCache(path)).toBeUndefined();
});

test("an older release's cache is cleared away", () => {
  const { verdicts, main, folder } = warmProject();
  writeFileSync(join(folder, "older"), "");
  utimesSync(join(folder, "older"), 0, 0);
  rmSync(main);
  expect(verdicts()).toEqual(RIGHT);
  expect(existsSync(join(folder, "older"))).toBe(false);
});

test("a write that fails leaves nothing behind", () => {
  const folder = scratchFolder();
  const fails = () => {
    throw new Error("ENOSPC");
  };
  expect(writeCache(join(folder, "cache"), fails)).toBe(false);
  expect(readdirSync(folder)).toEqual([]);
});
