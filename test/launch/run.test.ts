import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CLI, scratchProject } from "../support/scratch";

const CLIENT = `#!${process.execPath}
const fs = require("fs");
const args = process.argv.slice(2);
const value = args[args.indexOf("--settings") + 1];
const file = args.includes("--settings") && !value.startsWith("{") && { mode: fs.statSync(value).mode & 0o777, text: fs.readFileSync(value, "utf8") };
console.log(JSON.stringify({ args, file, stage: process.env.STAGEFENCE_STAGE }));
`;

const project = scratchProject({
  ".claude/stagefence.json": { stages: { worker: {}, small: { allow: ["Read"], deny: ["Edit"], unattended: true } } },
  "~/bin/claude": CLIENT,
  "conf/mine.json": { model: "opus", permissions: { deny: ["Read(/keys/**)", "Read(//etc/**)"] } },
  "conf/secret.json": { env: { ANTHROPIC_API_KEY: "fake-key" } },
  "conf/off.json": { disableAllHooks: true },
  "conf/typo.json": '{\n  "model": 5\n}',
  "plain.txt": "",
});
const env = { ...project.env, PATH: `${join(project.home, "bin")}:${process.env.PATH}` };

const run = (stage: string, command: string[], options: { env?: object; input?: string } = {}) =>
  project.cli(["run", "--stage", stage, "--no-resident", "--", ...command], {
    ...options,
    env: { ...env, ...options.env },
  });
const started = (stage: string, ...args: string[]) => JSON.parse(run(stage, ["claude", ...args]).stdout);
const settingsIn = (args: string[]) => JSON.parse(args[args.indexOf("--settings") + 1]);

test("the client gets the stage's flags, then the user's arguments", () => {
  const flags = JSON.parse(project.cli(["flags", "--stage", "review", "--json"]).stdout);
  const own = ["Review it; don't $(push)", "--resume", "id", "--stage", "x", "--help", "--", "-x"];
  expect(started("review", ...own).args).toEqual([...flags, ...own]);
});

test("by default a resident server judges the calls, with the hook's own flags", () => {
  const { stdout } = project.cli(["run", "--stage", "small", "--enforce", "--", "claude"], { env });
  const { args } = JSON.parse(stdout);
  const [[name, server]] = Object.entries(JSON.parse(args[args.indexOf("--mcp-config") + 1]).mcpServers);
  expect(server).toMatchObject({ args: [expect.stringMatching(/serve\.cjs$/), "--stage", "small", "--enforce"] });
  expect(settingsIn(args).hooks.PreToolUse[0].hooks).toMatchObject([{ server: name, onFailure: "block" }]);
});

test("a stage that restricts nothing leaves the command alone, and names itself to the project's hook", () => {
  expect(started("worker", "--bare", "hi")).toMatchObject({ args: ["--bare", "hi"], stage: "worker" });
});

test("the user's tool lists join the stage's", () => {
  const { args } = started("small", "--allowed-tools", "Bash(ls:*)", "Glob", "--disallowedTools=WebFetch", "hi");
  expect(args.slice(0, 4)).toEqual(["--allowedTools", "Read,Bash(ls:*),Glob", "--disallowedTools", "Edit,WebFetch"]);
  expect(args.slice(-3)).toEqual(["--settings", expect.any(String), "hi"]);
});

test("the user's settings join ours, and cannot change the stage", () => {
  const theirs = { hooks: [{ type: "command", command: "mine" }] };
  const own = { env: { A: "1", STAGEFENCE_STAGE: "worker" }, hooks: { PreToolUse: [theirs], Stop: [theirs] } };
  const { args } = started("small", `--settings=${JSON.stringify(own)}`);
  expect(args.filter((word: string) => word.startsWith("--settings"))).toHaveLength(1);
  expect(settingsIn(args)).toMatchObject({
    env: { A: "1", STAGEFENCE_STAGE: "small" },
    hooks: { PreToolUse: [{ hooks: [{ command: expect.stringContaining("--stage small") }] }, theirs], Stop: [theirs] },
  });
});

test("a settings file's rules keep their anchor", () => {
  expect(settingsIn(started("small", "--settings", "conf/mine.json").args)).toMatchObject({
    model: "opus",
    permissions: { deny: [`Read(/${project.root}/conf/keys/**)`, "Read(//etc/**)"] },
  });
});

test("a secret in a settings file goes into a private file that is removed, never into the arguments", () => {
  const { args, file } = started("small", "--settings", "conf/secret.json");
  expect(args.join()).not.toContain("fake-key");
  expect(file).toEqual({ mode: 0o600, text: expect.stringMatching(/fake-key.*PreToolUse/) });
  expect(existsSync(args.at(-1))).toBe(false);
});

test("the user's own permission mode replaces the stage's", () => {
  expect(started("small", "--permission-mode", "plan").args.slice(4, -2)).toEqual(["--permission-mode", "plan"]);
});

test.each([
  ["implement", ["--dangerously-skip-permissions"]],
  ["implement", ["--permission-mode", "bypassPermissions"]],
  ["review", ["--setting-sources", "user"]],
  ["review", ["-p", "Is --bare safe?"]],
  ["review", ["--", "--bare"]],
])("stage %s accepts %j", (stage, args) => {
  expect(started(stage, ...args).args).toEqual(expect.arrayContaining(args));
});

test.each([
  ["implement", ["--bare"], "--bare switches hooks off"],
  ["implement", ["hi", "--safe-mode"], "--safe-mode switches hooks off"],
  ["implement", ["--append-system-prompt", "--bare"], "--bare switches hooks off"],
  ["implement", ["--cloud", "hi"], "--cloud runs the conversation elsewhere"],
  ["implement", ["--settings", '{"disableAllHooks":true}'], "disableAllHooks"],
  ["implement", ["--settings=conf/off.json"], "disableAllHooks"],
  ["implement", ["--managed-settings", '{"allowManagedHooksOnly": true}'], "allowManagedHooksOnly"],
  ["implement", ["--settings", "conf/typo.json"], 'typo.json:2: "model" is not a string'],
  ["implement", ["--settings", "{oops"], "not valid JSON"],
  ["implement", ["--settings", "conf/none.json"], "none.json does not exist"],
  ["review", ["--dangerously-skip-permissions"], "bypassPermissions"],
  ["review", ["--allow-dangerously-skip-permissions"], "bypassPermissions"],
  ["review", ["--permission-mode", "bypassPermissions"], "default-deny"],
  ["read-only", ["--permission-mode=bypassPermissions"], "default-deny"],
  ["nope", [], "read-only"],
])("stage %s refuses %j", (stage, args, reason) => {
  const result = run(stage, ["claude", ...args]);
  expect(result).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining(reason) });
});

test("a variable that switches hooks off is refused", () => {
  const result = run("review", ["claude"], { env: { CLAUDE_CODE_SIMPLE: "1" } });
  expect(result).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining("CLAUDE_CODE_SIMPLE") });
});

test.each([
  [["claude"], '"claude" was not found on PATH'],
  [["./plain.txt"], "is not executable"],
  [[], "no command to run"],
])("%j cannot start, and exits 2", (command, reason) => {
  const result = run("review", command, { env: { PATH: "/nonexistent" } });
  expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining(reason) });
});

test("the client's streams and exit status are passed on", () => {
  project.write({ echoing: "#!/bin/sh\ncat; echo problem >&2; exit 7" });
  const result = run("review", ["./echoing"], { input: "typed" });
  expect(result).toMatchObject({ stdout: "typed", stderr: "problem\n", status: 7 });
});

async function signalled(handler: string, signal: NodeJS.Signals) {
  project.write({ waiting: `#!${process.execPath}\n${handler}; console.log("ready"); setTimeout(() => {}, 60_000);` });
  const child = spawn(process.execPath, [CLI, "run", "--stage", "review", "--", "./waiting"], {
    cwd: project.root,
    env,
  });
  await once(child.stdout, "data");
  child.kill(signal);
  return once(child, "close");
}

test.each(["SIGINT", "SIGTERM", "SIGHUP"] as const)(
  "%s reaches the client, which decides how to end",
  async (signal) => {
    expect(await signalled(`process.on("${signal}", () => process.exit(9))`, signal)).toEqual([9, null]);
    expect(await signalled("", signal)).toEqual([null, signal]);
  },
);
