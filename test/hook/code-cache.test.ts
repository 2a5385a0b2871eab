import { execFileSync, spawnSync } from "node:child_process";
import {
  chmodSync,
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CHECKOUT, scratchProject } from "../support/scratch";

const DENIED = 'stagefence: denied by stage "implement".';

/** A copy of the hook that has answered once. */
function warmHook() {
  const project = scratchProject({ ".claude/stagefence.json": { defaultStage: "implement" } });
  for (const name of ["hook.cjs", "hook-main.cjs"]) cpSync(join(CHECKOUT, "dist", name), join(project.folder, name));
  const run = ({ node = [], args = [], env } = {}) =>
    spawnSync(process.execPath, [...node, join(project.folder, "hook.cjs"), ...args], {
      input: JSON.stringify(project.payload("Bash", { command: "git push" })),
      env: { ...project.env, ...env },
      encoding: "utf8",
    });
  const push = (options) => run(options).stderr.split("\n")[0];
  push();
  const folder = join(project.home, ".cache/stagefence");
  return {
    run,
    push,
    folder,
    cache: join(folder, readdirSync(folder)[0]),
    bundle: join(project.folder, "hook-main.cjs"),
  };
}

const shared = warmHook();

test("the cache is private", () => expect(statSync(shared.cache).mode & 0o077).toBe(0));

test.each([
  ["empty", () => ""],
  ["half written", (bytes) => bytes.subarray(0, bytes.length / 2)],
  ["all zeros", (bytes) => bytes.fill(0)],
  ["damaged in its bytecode", (bytes) => bytes.fill(0x55, 5000, 5200)],
])("a cache that is %s changes no verdict, and is made again", (_, damage) => {
  const damaged = Buffer.from(damage(readFileSync(shared.cache)));
  writeFileSync(shared.cache, damaged);
  expect(shared.push()).toBe(DENIED);
  expect(readFileSync(shared.cache).equals(damaged)).toBe(false);
});

test("a cache that V8 refuses changes no verdict", () => {
  expect(shared.push({ node: ["--no-sparkplug", "--stack-size=900"] })).toBe(DENIED);
});

test("a cache that others can write is replaced", () => {
  chmodSync(shared.cache, 0o666);
  expect(shared.push()).toBe(DENIED);
  expect(statSync(shared.cache).mode & 0o077).toBe(0);
});

test("a FIFO in its place stalls nothing, and an older release's cache is cleared away", () => {
  const older = join(shared.folder, "older");
  writeFileSync(older, "");
  utimesSync(older, 0, 0);
  rmSync(shared.cache);
  execFileSync("mkfifo", [shared.cache]);
  expect(shared.push()).toBe(DENIED);
  expect(existsSync(older)).toBe(false);
});

test.each(["/proc/none", "/dev/null"])("with no cache to be had under %s, verdicts hold", (XDG_CACHE_HOME) => {
  expect(shared.push({ env: { XDG_CACHE_HOME } })).toBe(DENIED);
});

test("an edit of the very same length is not served from the old cache", () => {
  const { push, bundle } = warmHook();
  writeFileSync(bundle, readFileSync(bundle, "utf8").replaceAll("denied by", "DENIED BY"));
  expect(push()).toBe('stagefence: DENIED BY stage "implement".');
});

test("a bundle that was cut short blocks, unless it may fail open", () => {
  const { run, bundle } = warmHook();
  writeFileSync(bundle, readFileSync(bundle).subarray(0, 20_000));
  expect(run()).toMatchObject({ status: 2, stderr: expect.stringContaining("Reinstall") });
  expect(run({ args: ["--fail-open"] }).status).toBe(0);
});
