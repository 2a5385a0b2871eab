import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { judgeConfigChange } from "../../src/hosts/claude-code/registration/config-change";
import { planInit } from "../../src/setup/init";
import { offersFor } from "../../src/setup/offers";
import { machineWith } from "../../src/setup/user-file";
import { ORGANISATION_FILE } from "../../src/system/organisation";
import { HOOK } from "../support/scratch";
import { bareProject, cliProject, LOCAL, POLICY, SETTINGS, snapshot, WORKING_SANDBOX } from "./support";

const SERVERS = ".mcp.json";
const SKILL = ".claude/skills/stage/SKILL.md";
const SECRETS = "stagefence/rules/secrets.json";
const OWN_LINE = { statusLine: { type: "command", command: "date" } };

const firstHandler = (project) => project.readJson(SETTINGS).hooks.PreToolUse[0].hooks[0];

describe("--resident", () => {
  test("registers a server that doctor sees deny a push, in both modes", async () => {
    const project = cliProject();
    project.init({ resident: true });
    expect(firstHandler(project)).toMatchObject({ type: "mcp_tool", onFailure: "block" });
    expect(await project.examine()).toMatchObject({
      findings: [],
      notes: expect.arrayContaining([expect.stringContaining("denied")]),
    });
    project.init({ mode: "audit" });
    expect(firstHandler(project).type).toBe("mcp_tool");
    expect(firstHandler(project).onFailure).toBeUndefined();
    expect((await project.examine()).findings).toEqual([]);
  });

  test.each([
    ["gone", { [SERVERS]: {} }],
    ["disabled", { [LOCAL]: { disabledMcpjsonServers: ["stagefence"] } }],
  ])("doctor finds a server that is %s", async (_, files) => {
    const project = cliProject();
    project.init({ resident: true });
    project.write(files);
    expect((await project.examine()).findings).toMatchObject([{ kind: "hook-failed" }]);
  });

  test.each([
    ["none", {}],
    ["the team's own", { [SERVERS]: '{\r\n\t"mcpServers": {"db": {"command": "db"}}\r\n}' }],
  ])("--no-resident and uninstall give back the servers: %s", (_, files) => {
    const project = bareProject({ [SETTINGS]: { enabledMcpjsonServers: ["db"] }, ...files });
    project.init();
    const plain = snapshot(project.root);
    project.init({ resident: true });
    expect(project.readJson(SETTINGS).enabledMcpjsonServers).toEqual(["db", "stagefence"]);
    project.init({ resident: false });
    expect(snapshot(project.root)).toEqual(plain);
    project.init({ resident: true });
    project.uninstall();
    expect(project.readJson(SETTINGS)).toEqual({ enabledMcpjsonServers: ["db"] });
    expect(snapshot(project.root)[join(project.root, SERVERS)]).toBe(files[SERVERS]);
  });

  test.each([
    [{ [SERVERS]: "{ // mine\n}" }, "project", /not strict JSON/],
    [{ [SERVERS]: { mcpServers: { stagefence: { command: "other" } } } }, "project", /another server/],
    [{}, "user", /install the plugin/],
  ])("refuses %j for the %s", (files, scope, message) => {
    expect(() => bareProject(files).init({ resident: true, scope })).toThrow(message);
  });

  test.each([
    ["passes a change that keeps the hook", (text) => text, undefined],
    ["blocks one that hides the agent", (text) => text.replace("${agent_type}", ""), "altered"],
    ["blocks one that fails open", (text) => text.replace('"judge"', '"judge-fail-open"'), "altered"],
  ])("a live hook %s", (_, edit, reason) => {
    const project = bareProject();
    project.init({ resident: true });
    project.write({ [SETTINGS]: edit(project.read(SETTINGS)) });
    const { machine } = project.here({ env: { STAGEFENCE_REGISTERED: "2" } });
    const objection = judgeConfigChange({ source: "project_settings", cwd: project.root }, { machine });
    expect(objection?.match(/altered/)?.[0]).toBe(reason);
  });
});

describe("the status line", () => {
  test("goes in the person's settings, runs, and leaves with uninstall", () => {
    const project = cliProject();
    project.init({ statusLine: true });
    expect(project.readJson(SETTINGS).statusLine).toBeUndefined();
    expect(project.runRegistered(project.readJson(LOCAL).statusLine.command, "").stdout).toMatch(/implement.*enforce/);
    project.uninstall();
    expect(project.readJson(LOCAL)).toEqual({});
  });

  test.each([SETTINGS, LOCAL, `~/${SETTINGS}`])("never replaces or hides one in %s", (file) => {
    const project = bareProject({ [file]: OWN_LINE });
    expect(project.init({ statusLine: true }).warnings[0]).toMatch(/has a status line, which was kept/);
    expect(
      Object.values(snapshot(project.folder))
        .join()
        .match(/"statusLine"/g),
    ).toHaveLength(1);
    project.uninstall();
    expect(project.readJson(file)).toEqual(OWN_LINE);
  });
});

test.each([SKILL, ".claude/commands/stage.md"])("a /stage of the user's in %s stays", (file) => {
  const project = bareProject({ [file]: "Stage my changes." });
  expect(project.init().warnings[0]).toMatch(/your own \/stage/);
  project.uninstall();
  expect(project.read(file)).toBe("Stage my changes.");
  expect(existsSync(join(project.root, SKILL))).toBe(file === SKILL);
});

test.each([
  [{}, [SECRETS]],
  [{ extends: "./team.json" }, ["./team.json", SECRETS]],
  [{ extends: ["stagefence/rules/secrets"] }, ["stagefence/rules/secrets"]],
])("--pack secrets on %j", (policy, expected) => {
  const project = bareProject({ [POLICY]: policy, ".claude/team.json": {} });
  project.init({ packs: ["secrets", "secrets"] });
  expect(project.readJson(POLICY).extends).toEqual(expected);
});

// biome-ignore format: a case is one line
test.each([
  ["a new policy, where it works", {}, { sandboxTrial: WORKING_SANDBOX }, true],
  ["a new policy, where it does not", {}, {}, undefined],
  ["a new policy, with --no-sandbox", {}, { sandboxTrial: WORKING_SANDBOX, sandbox: false }, false],
  ["an existing policy", { [POLICY]: {} }, { sandboxTrial: WORKING_SANDBOX }, undefined],
  ["an existing policy, with --sandbox", { [POLICY]: {} }, { sandbox: true }, true],
  ["a policy with settings for it", { [POLICY]: { sandbox: { trustHooks: ["a"] } } }, { sandbox: true }, { trustHooks: ["a"] }],
])("the sandbox in %s", (_, files, choices, expected) => {
  const project = bareProject(files);
  project.init(choices);
  expect(project.readJson(POLICY).sandbox).toEqual(expected);
});

test("--ci writes the workflow with the project's own source, and keeps one that was edited", () => {
  const workflow = ".github/workflows/stagefence.yml";
  const project = bareProject({ "package.json": { devDependencies: { stagefence: "github:team/stagefence" } } });
  expect(project.init({ ci: true }).nextSteps).toEqual([expect.stringContaining("ANTHROPIC_API_KEY")]);
  expect(project.read(workflow)).toContain('"github:team/stagefence"');
  expect(project.init({ ci: true }).hostWarnings).toEqual([]);
  project.write({ [workflow]: "name: ours" });
  expect(project.init({ ci: true }).hostWarnings).toEqual([expect.stringContaining("was kept")]);
  expect(project.read(workflow)).toBe("name: ours");
  expect(bareProject().init({ ci: true }).nextSteps.join()).toContain("STAGEFENCE_SOURCE");
});

test("an unknown pack is refused, with the nearest name", () => {
  expect(() => bareProject().init({ packs: ["secret"] })).toThrow(/Did you mean "secrets"/);
});

test("init warns of a rule that would never fire", () => {
  expect(bareProject({ [POLICY]: { deny: ["Bsah(ls)"] } }).init().warnings[0]).toMatch(/Did you mean Bash/);
});

test("offers the packs and agents that the policy lacks, and binds the chosen ones", () => {
  const agent = (name, limit) => ({
    [`.claude/agents/${name}.md`]: `---\nname: ${name}\ndescription: Helps.\n${limit}\n---\n`,
  });
  const agents = { ...agent("a", "tools: Read"), ...agent("b", ""), ...agent("c", "") };
  const project = bareProject({ [POLICY]: { extends: SECRETS, agents: { c: "review" } }, ...agents });
  const offers = offersFor(project.here(), project.init());
  expect(offers.agents).toEqual([
    { name: "a", seemsReadOnly: true },
    { name: "b", seemsReadOnly: false },
  ]);
  expect(offers.packs.map(({ name }) => name).join()).toMatch(/^(?!.*secrets).*git-safety/);
  project.init({ readOnlyAgents: ["a"] });
  expect(project.readJson(POLICY).agents).toEqual({ c: "review", a: "read-only" });
});

test("--managed plans the organisation's policy and a drop-in that names this install", () => {
  const request = {
    ...bareProject().here({ scope: "managed" }),
    platform: "linux",
    hook: ["/opt/node", "/opt/hook.cjs"],
  };
  const [policy, settings, ...rest] = planInit({ ...request, packs: ["secrets"] }).changes;
  expect([policy.path, settings.path, ...rest]).toEqual([
    ORGANISATION_FILE,
    "/etc/claude-code/managed-settings.d/50-stagefence.json",
  ]);
  expect(JSON.parse(policy.text).extends).toContain(SECRETS);
  expect(JSON.parse(settings.text).hooks.PreToolUse[0].hooks[0]).toMatchObject({
    command: expect.stringContaining("-u STAGEFENCE_LAUNCHED /opt/node /opt/hook.cjs"),
    onFailure: "block",
  });
});

test("a managed hook is not switched off by a project, and lets its settings change", async () => {
  const project = bareProject({ [SETTINGS]: {} });
  const request = { ...project.here({ scope: "managed" }), platform: "linux", hook: [process.execPath, HOOK] };
  const [, { text }] = planInit(request).changes;
  const machine = machineWith(request.machine, [
    { path: "/etc/claude-code/managed-settings.json", text, encoding: "utf8" },
  ]);
  expect(judgeConfigChange({ source: "project_settings", cwd: project.root }, { machine })).toBeUndefined();
  project.write({ [LOCAL]: { disableAllHooks: true } });
  expect((await project.examine({ machine })).findings).toEqual([]);
});
