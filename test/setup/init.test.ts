import { chmodSync, existsSync, lstatSync, mkdirSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { registrationsIn } from "../../src/hosts/claude-code/registration/registration";
import { CLI } from "../support/scratch";
import { bareProject, cliProject, LOCAL, link, POLICY, SCRIPT, SETTINGS, snapshot } from "./support";

const THEIRS = '{\n\t"model": "opus"\n}\n';
const PUSH = "git -C . push";

function commandIn(project, file = SETTINGS) {
  return registrationsIn(project.readJson(file))[0].command;
}

describe("init", () => {
  test("registers a hook that denies a push and lets honest work through", () => {
    const project = cliProject();
    const result = project.cli(["init"]);
    expect(result).toMatchObject({ status: 0, stderr: "" });
    expect(result.stdout).toMatch(/Created \.claude\/stagefence\.json.*\nCreated \.claude\/settings\.json.*Try next/s);
    expect(project.readJson(POLICY)).toMatchObject({ mode: "enforce", defaultStage: "implement" });
    expect(project.read(SETTINGS)).not.toMatch(/npx|\/tmp\//);
    expect(project.runRegistered(commandIn(project), PUSH).status).toBe(2);
    expect(project.runRegistered(commandIn(project), "git status")).toMatchObject({ status: 0, stdout: "" });
  });

  test("a second time changes nothing", () => {
    const project = bareProject({ [SETTINGS]: THEIRS });
    project.init();
    const before = snapshot(join(project.root, ".claude"));
    const { files } = JSON.parse(project.cli(["init", "--json"]).stdout);
    expect(new Set(files.map(({ action }) => action))).toEqual(new Set(["unchanged"]));
    expect(snapshot(join(project.root, ".claude"))).toEqual(before);
  });

  test("--audit never blocks, even on a broken policy; plain init keeps that mode, and --enforce ends it", () => {
    const project = cliProject();
    project.init({ mode: "audit" });
    project.init();
    const policy = project.read(POLICY);
    expect(project.runRegistered(commandIn(project), PUSH)).toMatchObject({ status: 0, stdout: "" });
    project.write({ [POLICY]: "{ broken" });
    expect(project.runRegistered(commandIn(project), PUSH)).toMatchObject({ status: 0, stdout: "" });
    project.write({ [POLICY]: policy });
    project.init({ mode: "enforce" });
    expect(project.runRegistered(commandIn(project), PUSH).status).toBe(2);
  });

  test.each([
    ["UTF-8", (text) => Buffer.from(text)],
    ["UTF-16", (text) => Buffer.from(`\uFEFF${text}`, "utf16le")],
    ["big-endian UTF-16", (text) => Buffer.from(`\uFEFF${text}`, "utf16le").swap16()],
    ["Latin-1", (text) => Buffer.from(text, "latin1")],
  ])("sets keys in a %s policy, and keeps its comments", (_, encode) => {
    const project = bareProject({ [POLICY]: encode('{\r\n  // café\r\n  "stages": { "docs": {} },\r\n}\r\n') });
    project.init({ mode: "audit", defaultStage: "docs" });
    const expected =
      '{\r\n  // café\r\n  "stages": { "docs": {} },\r\n  "mode": "audit",\r\n  "defaultStage": "docs",\r\n}\r\n';
    expect(snapshot(project.root)[join(project.root, POLICY)]).toBe(encode(expected).toString("latin1"));
  });

  test("--stage mends a default stage that does not exist", () => {
    const project = bareProject({ [POLICY]: { defaultStage: "gone" } });
    project.init({ defaultStage: "plan" });
    expect(project.readJson(POLICY)).toEqual({ defaultStage: "plan" });
  });

  test("from a subdirectory, writes at the project's root", () => {
    const project = bareProject({ "src/deep/a.txt": "" });
    project.init({ cwd: join(project.root, "src/deep") });
    expect(readdirSync(join(project.root, ".claude")).sort()).toEqual([
      "settings.json",
      "skills",
      "stagefence.json",
      "stagefence.sh",
    ]);
    expect(readdirSync(join(project.root, "src/deep"))).toEqual(["a.txt"]);
  });

  test("keeps a symlink, its target's mode, and no draft", () => {
    const project = bareProject({ "~/dotfiles/settings.json": THEIRS });
    const target = join(project.home, "dotfiles/settings.json");
    chmodSync(target, 0o640);
    link(target, join(project.root, SETTINGS));
    project.init();
    expect(lstatSync(join(project.root, SETTINGS)).isSymbolicLink()).toBe(true);
    expect(statSync(target).mode & 0o777).toBe(0o640);
    expect(project.read("~/dotfiles/settings.json")).toContain("PreToolUse");
    expect(readdirSync(join(project.home, "dotfiles"))).toEqual(["settings.json"]);
  });

  // biome-ignore format: a case is one line
  test.each([
    [["--dry-run"], 0, /Would create.*Nothing was written/s],
    [["--audit", "--enforce"], 2, /cannot be used with/],
    [["--host", "vim"], 2, /claude-code/],
    [["--pack", "secret"], 2, /^error: No pack is named "secret"\.\nDid you mean/],
  ])("with %j, writes nothing", (args, status, message) => {
    const project = cliProject();
    const result = project.cli(["init", "--no-sandbox", ...args]);
    expect(result.status).toBe(status);
    expect(result.stdout + result.stderr).toMatch(message);
    expect(snapshot(project.folder)).toEqual({});
  });

  // biome-ignore format: a case is one line
  test.each([
    ["an unknown stage", {}, /"reveiw"/, { defaultStage: "reveiw" }],
    ["a trailing comma", { [SETTINGS]: '{\n  "model": "opus",\n}' }, /settings\.json, line 2: it has a trailing comma/],
    ["a value of the wrong type", { [SETTINGS]: { permissions: { deny: "Bash" } } }, /"permissions\.deny" is not a list/],
    ["hooks in the wrong place", { [SETTINGS]: { PreToolUse: [{ hooks: [] }] } }, /"PreToolUse" holds hooks in the wrong place/],
    ["an event that is no list", { [SETTINGS]: { hooks: { ConfigChange: {} } } }, /"hooks\.ConfigChange".*not a list/],
    ["a folder for settings", { [`${SETTINGS}/a`]: "" }, /not a regular file/],
    ["a file for .claude", { ".claude": "" }, /cannot be/],
    ["a script of the user's", { [SCRIPT]: "echo mine" }, /stagefence\.sh was not written by stagefence/],
    ["a broken policy", { [POLICY]: { stagse: {} } }, /stagefence\.json:2/, { mode: "audit" }],
  ])("with %s, refuses and writes nothing", (_, files, message, choices = {}) => {
    const project = cliProject(files);
    const before = snapshot(project.folder);
    expect(() => project.init(choices)).toThrow(message);
    expect(snapshot(project.folder)).toEqual(before);
  });

  // biome-ignore format: a case is one line
  test.each([
    ["no install", {}, false, "project", /finds no install.*will be blocked.*npm install/],
    ["only a local install, for --user", {}, true, "user", /finds no global install/],
    ["hooks switched off", { [LOCAL]: { disableAllHooks: true } }, true, "project", /disableAllHooks/],
  ])("with %s, warns and succeeds", (_, files, installed, scope, warning) => {
    expect(cliProject(files, { installed }).init({ scope }).warnings).toEqual([expect.stringMatching(warning)]);
  });

  test("--user serves a project that has nothing, through a global install", () => {
    const project = cliProject({}, { installed: false });
    link(CLI, join(project.bin, "stagefence"));
    expect(project.cli(["init", "--user"])).toMatchObject({ status: 0, stderr: "" });
    expect(existsSync(join(project.root, ".claude"))).toBe(false);
    expect(project.runRegistered(commandIn(project, `~/${SETTINGS}`), PUSH).stdout).toContain('"deny"');
  });

  test("--local holds in a subfolder", () => {
    const project = cliProject({ "src/a.txt": "" });
    project.init({ scope: "local" });
    const env = { CLAUDE_PROJECT_DIR: join(project.root, "src") };
    expect(project.runRegistered(commandIn(project, LOCAL), PUSH, env).stdout).toContain('"deny"');
  });

  test("refuses on Windows, and names WSL", () => {
    expect(() => cliProject().init({ platform: "win32" })).toThrow(/WSL/);
  });

  test("with no home folder, works for the project and refuses --user", () => {
    const project = cliProject();
    const env = { HOME: "/dev/null/home" };
    expect(project.init({ env }).warnings).toEqual([]);
    expect(project.runRegistered(commandIn(project), "git status", env).status).toBe(0);
    expect(() => project.init({ env, scope: "user" })).toThrow(/no home folder.*Set HOME/s);
  });

  test("removes the drafts of a run that was killed, and no other file", () => {
    const kept = [`settings.json.${process.ppid}.tmp`, "settings.json.old.tmp"];
    const drafts = ["settings.json.99999999.tmp", "stagefence.json.99999999-a1.tmp", ...kept];
    const project = bareProject(Object.fromEntries(drafts.map((name) => [`.claude/${name}`, "{"])));
    project.init();
    expect(readdirSync(join(project.root, ".claude")).filter((name) => name.endsWith(".tmp"))).toEqual(kept);
  });

  test("--user follows CLAUDE_CONFIG_DIR", () => {
    const project = bareProject();
    mkdirSync(join(project.home, "work"));
    project.init({ scope: "user", env: { CLAUDE_CONFIG_DIR: join(project.home, "work") } });
    expect(commandIn(project, "~/work/settings.json")).toContain("stagefence");
  });
});

describe("uninstall", () => {
  test.each([
    [SETTINGS, [], []],
    [".claude/settings.local.json", ["--local"], ["--local"]],
    [".claude/settings.local.json", ["--local"], []],
    [`~/${SETTINGS}`, ["--user"], ["--user"]],
  ])("gives %s back after init %j, with %j", (file, initArgs, args) => {
    const project = bareProject({ [file]: THEIRS });
    project.init({ scope: initArgs[0]?.slice(2) ?? "project" });
    expect(project.read(file)).not.toBe(THEIRS);
    expect(project.cli(["uninstall", ...args])).toMatchObject({ status: 0, stderr: "" });
    expect(project.read(file)).toBe(THEIRS);
    expect(Object.keys(snapshot(project.folder)).join()).not.toMatch(/stagefence\.sh|SKILL/);
  });

  test("keeps the script while another registration starts it", () => {
    const project = bareProject();
    project.init();
    project.init({ scope: "local" });
    expect(project.uninstall({ scope: "local" }).changes.map(({ action }) => action)).toEqual(["updated"]);
  });

  test("works while the policy is broken, and keeps it; --dry-run keeps everything", () => {
    const project = bareProject();
    project.init();
    project.write({ [POLICY]: "{ broken" });
    expect(project.cli(["uninstall", "--dry-run"]).stdout).toContain("Would remove");
    expect(project.read(SETTINGS)).toContain("PreToolUse");
    project.uninstall();
    expect([project.read(SETTINGS), project.read(POLICY)]).toEqual(["{}\n", "{ broken"]);
  });

  test("with nothing registered, says so and writes nothing", () => {
    const project = cliProject();
    expect(project.cli(["uninstall"])).toMatchObject({ status: 0, stdout: "There is no registration to remove.\n" });
    expect(snapshot(project.folder)).toEqual({});
  });

  test("names the registrations that it leaves", () => {
    const byHand = { hooks: { PreToolUse: [{ hooks: [{ type: "command", command: "stagefence hook" }] }] } };
    const project = bareProject({ [SETTINGS]: byHand });
    project.init({ scope: "user" });
    expect(project.cli(["uninstall"]).stderr).toMatch(/Delete it by hand.*uninstall --user/s);
    expect(project.readJson(SETTINGS)).toEqual(byHand);
  });

  test("leaves alone a registration in a file that is no longer JSON", () => {
    const project = bareProject();
    project.init();
    const broken = `// note\n${project.read(SETTINGS)}`;
    project.write({ [SETTINGS]: broken });
    expect(project.cli(["uninstall"])).toMatchObject({ status: 2, stderr: expect.stringContaining("line 1") });
    expect(project.read(SETTINGS)).toBe(broken);
  });
});
