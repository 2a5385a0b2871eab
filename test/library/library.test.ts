import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import * as library from "../../dist/index.js";
import { CHECKOUT, scratchProject } from "../support/scratch";

const { Fault, loadPolicy } = library;

const project = scratchProject({
  ".claude/stagefence.json": { defaultStage: "implement", agents: { reviewer: "read-only" }, stages: { docs: {} } },
  "src/a.js": "",
});
const load = (stage?: string, where = project) => loadPolicy({ cwd: where.root, env: where.env, stage });
const bash = (command: unknown, more = {}) => ({ tool: "Bash", input: { command }, ...more });

test("importing it prints nothing, reads no input and leaves nothing behind", () => {
  const empty = scratchProject({ ".claude/stagefence.json": "broken" });
  const script = `await import(${JSON.stringify(join(CHECKOUT, "dist/index.js"))}); process.stdin.pipe(process.stdout);`;
  const options = { cwd: empty.root, env: empty.env, input: "unread", encoding: "utf8" } as const;
  const result = spawnSync(process.execPath, ["--input-type=module", "-e", script], options);
  expect(result).toMatchObject({ status: 0, stdout: "unread", stderr: "" });
  expect(readdirSync(empty.home)).toEqual([]);
  expect(Object.keys(library).sort()).toEqual(["Fault", "loadPolicy"]);
});

test("a policy says where it is from, and `cwd` beats an inherited project folder", () => {
  const env = { ...project.env, CLAUDE_PROJECT_DIR: scratchProject().root };
  expect(loadPolicy({ cwd: join(project.root, "src"), env })).toMatchObject({
    root: project.root,
    file: join(project.root, ".claude/stagefence.json"),
    mode: "enforce",
    stage: "implement",
    stages: expect.arrayContaining(["docs", "review"]),
  });
});

test.each([
  ["stage", () => load("nope")],
  ["policy", () => load(undefined, scratchProject({ ".claude/stagefence.json": "{" }))],
  ["stage", () => load(undefined, scratchProject()).launchArguments()],
  ["syntax", () => load().effects("echo 'open")],
])("a %s fault is thrown with its fix", (kind, action) => {
  expect(action).toThrow(Fault);
  expect(action).toThrow(expect.objectContaining({ kind, fix: expect.stringMatching(/\w/) }));
});

describe("decide", () => {
  test.each([
    [undefined, bash("npm test"), { verdict: "allow", approved: false, message: "" }],
    ["review", bash("git log"), { verdict: "allow", approved: true }],
    [
      undefined,
      bash("bash -c 'git push'"),
      { verdict: "deny", layer: 'stage "implement"', effect: { argv: ["git", "push"], via: ["bash -c"] } },
    ],
    ["read-only", bash("touch b", { cwd: "src" }), { verdict: "deny", effect: { clause: "touch b" } }],
    [
      "read-only",
      { tool: "Write", input: { file_path: "b" }, cwd: "src" },
      { effect: { path: join(project.root, "src/b") } },
    ],
    [undefined, bash("touch b", { agent: "reviewer" }), { verdict: "deny" }],
    [undefined, bash("touch b", { agent: "helper", ancestors: ["reviewer"] }), { verdict: "deny" }],
    [undefined, bash("touch b", { agent: "helper" }), { verdict: "allow" }],
    [undefined, bash("if"), { verdict: "deny", fault: { kind: "syntax" } }],
    [undefined, bash(7), { verdict: "deny", fault: { kind: "payload" } }],
    [undefined, { tool: "Bash" }, { verdict: "deny", fault: { kind: "payload" } }],
    [undefined, undefined, { verdict: "deny" }],
  ])("in stage %s, %j", (stage, call, expected) => {
    expect(load(stage).decide(call)).toMatchObject(expected);
  });

  test("words a call with no command as the hook does", () => {
    const { message } = load().decide({ tool: "Bash", input: {} });
    expect(`${message}\n`).toBe(project.hook(project.payload("Bash", {})).stderr);
  });

  test("names the rule, in the hook's own words", () => {
    const { rule, message } = load().decide(bash("git push"));
    expect(rule).toBe("Bash(git push:*)");
    expect(project.hook(project.payload("Bash", { command: "git push" })).stderr.trim()).toBe(message);
  });
});

test("effects are plain data", () => {
  expect(load().effects('sort -o out "$IN.txt"; eval "$X"', { cwd: "src" })).toEqual(
    expect.arrayContaining([
      { kind: "run", argv: ["sort", "-o", "out", "$IN.txt"], clause: 'sort -o out "$IN.txt"', via: [] },
      expect.objectContaining({ kind: "write", path: join(project.root, "src/out") }),
      expect.objectContaining({ kind: "unknown", reason: expect.stringContaining("$X") }),
    ]),
  );
});

test("the launch arguments are those of `flags`", () => {
  const printed = project.cli(["flags", "--stage", "review", "--json"]).stdout;
  expect(load("review").launchArguments()).toEqual(JSON.parse(printed));
});

describe("the callback", () => {
  test.each(["git push", "git log", "echo 'open"])("answers %s as the hook does", async (command) => {
    const payload = project.payload("Bash", { command });
    const { stdout } = project.hook(payload, ["--stage", "review"]);
    expect(await load("review").hookCallback()(payload)).toEqual(JSON.parse(stdout));
  });

  test("has no objection to honest work, and denies what is no payload", async () => {
    const callback = load().hookCallback();
    expect(await callback(project.payload("Bash", { command: "npm test" }))).toEqual({});
    expect(await callback(null)).toMatchObject({ hookSpecificOutput: { permissionDecision: "deny" } });
  });

  test("in audit mode it only logs", async () => {
    const audited = scratchProject({ ".claude/stagefence.json": { mode: "audit" } });
    expect(await load("review", audited).hookCallback()(audited.payload("Bash", { command: "git push" }))).toEqual({});
    expect(JSON.parse(audited.cli(["log", "--json"]).stdout)).toMatchObject({ verdict: "deny", mode: "audit" });
  });
});
