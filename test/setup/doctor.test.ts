import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { hooksFor, portableCommand } from "../../src/hosts/claude-code/registration/registration";
import { machineWith } from "../../src/setup/user-file";
import { ORGANISATION_FILE } from "../../src/system/organisation";
import { CHECKOUT } from "../support/scratch";
import { cliProject, LOCAL, POLICY, SCRIPT, SCRIPT_TEXT, SETTINGS, snapshot, WORKING_SANDBOX } from "./support";

const HOOK = "node_modules/stagefence/dist/hook.cjs";

const registered = (mode, command = portableCommand(mode)) => ({ hooks: hooksFor(command, mode) });
const ENFORCING = registered("enforce");
const AUDITING = { [SETTINGS]: registered("audit"), [POLICY]: { mode: "audit" } };
const [GROUP] = ENFORCING.hooks.PreToolUse;
const withGroups = (...groups) => ({ [SETTINGS]: { hooks: { ...ENFORCING.hooks, PreToolUse: groups } } });
const client = (version) => ({ "~/bin/claude": `#!/bin/sh\necho "${version} (Claude Code)"` });
const stage = (keys) => ({ [POLICY]: { stages: { mine: keys } } });
const agent = (lines) => ({ ".claude/agents/a.md": `---\n${lines}\ndescription: Helps.\n---\n` });

function healthyProject(files, options) {
  return cliProject(
    { [SETTINGS]: ENFORCING, [SCRIPT]: SCRIPT_TEXT, [POLICY]: { defaultStage: "implement" }, ...files },
    options,
  );
}

/** Stands in for the hook where a case is about something else, since starting Node for each would take seconds. */
const DENYING = { [SCRIPT]: `echo '{"hookSpecificOutput":{"permissionDecision":"deny"}}'` };

function examined(files, { env, startsClient, sandboxTrial, ...options } = {}) {
  return healthyProject(files, options).examine({ env, startsClient, ...(sandboxTrial && { sandboxTrial }) });
}

// biome-ignore format: a case is one line
const FINDINGS = [
  ["not-registered", { [SETTINGS]: {} }, /stagefence init/],
  ["registered-twice", { [LOCAL]: ENFORCING }, /uninstall --local/],
  ["registered-twice", { [`~/${SETTINGS}`]: ENFORCING }, /uninstall --user/],
  ["registered-twice", withGroups(GROUP, GROUP), /init`, which keeps one/],
  ["settings-skipped", { [LOCAL]: '{\n"model": "opus",\n}' }, /"line":2.*trailing comma/],
  ["settings-skipped", { [`~/${SETTINGS}`]: { env: "A=1" } }, /env.* is not an object/],
  ["settings-skipped not-registered", { [SETTINGS]: { ...ENFORCING, model: 4 } }, /model.* is not a string/],
  ["hooks-disabled", { [LOCAL]: { disableAllHooks: true } }, /settings\.local\.json.*disableAllHooks/],
  ["hooks-disabled", { [`~/${SETTINGS}`]: { env: { CLAUDE_CODE_SIMPLE: "1" } } }, /CLAUDE_CODE_SIMPLE/],
  ["hooks-disabled", {}, /Unset CLAUDE_CODE_SAFE_MODE/, { env: { CLAUDE_CODE_SAFE_MODE: "1" } }],
  ["mode-mismatch", { [POLICY]: { mode: "audit" } }, /registration enforces/],
  ["mode-mismatch", { [SETTINGS]: registered("audit") }, /policy enforces/],
  ["mode-mismatch hook-failed", { [SETTINGS]: registered("enforce", `node ${HOOK} --audit`) }, /Remove --audit/],
  ["registration-incomplete", { [SETTINGS]: { hooks: { PreToolUse: [GROUP] } } }, /PreSkillShellCommand is missing; ConfigChange/],
  ["registration-incomplete", withGroups({ ...GROUP, matcher: "Bash" }), /PreToolUse is narrowed/],
  ["registration-incomplete", withGroups({ hooks: [{ ...GROUP.hooks[0], onFailure: undefined }] }), /onFailure/],
  ["hook-failed", {}, /not installed.*npm install/, { installed: false }],
  ["hook-failed", AUDITING, /not installed/, { installed: false }],
  ["hook-failed", { [HOOK]: "throw new Error('damaged')" }, /Error: damaged/, { installed: false }],
  ["hook-failed", { [HOOK]: "// lets everything through" }, /did not deny/, { installed: false }],
  ["hook-failed", { [SCRIPT]: "" }, /did not deny.*init/],
  ["script-ignored", { "~/bin/git": `#!/bin/sh\nprintf '%s\\0' "$PWD/${SCRIPT}"` }, /!\.claude\/stagefence\.sh/],
  ["sandbox-unavailable", { [POLICY]: { sandbox: true } }, /It is missing.*Install it/],
  ["sandbox-unavailable", { [POLICY]: { sandbox: true }, [LOCAL]: { sandbox: { enabled: true } } }, /cli\.cjs sandbox:\*.*excludedCommands/, { sandboxTrial: WORKING_SANDBOX }],
  ["client-too-old", client("2.1.328"), /PreSkillShellCommand.*2\.1\.332/],
  ["client-too-old", client("2.1.5"), /ConfigChange.*onFailure/],
  ["log-unwritable", { "~/.local/state": "a file" }, /cannot be written/],
  ["log-unwritable", { [POLICY]: { log: { folder: "logs" } }, "logs/audit-000001.jsonl/a": "" }, /cannot be written/],
  ["state-elsewhere", { [LOCAL]: { env: { XDG_STATE_HOME: "/tmp/stagefence-unused" } } }, /stagefence-unused.*this terminal uses/],
  ["client-skips-hook", client("2.1.358"), /did not run the hook/, { startsClient: true }],
  ["client-skips-hook", {}, /--init-only. failed/, { startsClient: true }],
  ["settings-skipped", { [LOCAL]: { Hooks: ENFORCING.hooks } }, /Hooks\.PreToolUse.* in the wrong place/],
  ["policy-broken", { [POLICY]: '{\n"stagse": {}}' }, /stagefence\.json:2.*stages/],
  ["policy-broken", stage({ deny: ["Bash(git push"] }), /parenthesis/],
  ["unknown-stage", { [LOCAL]: { env: { STAGEFENCE_STAGE: "gone" } } }, /gone/],
  ["unknown-stage", { [SETTINGS]: registered("enforce", `node ${HOOK} --stage gone`) }, /gone/],
  ["unknown-agent", { [POLICY]: { agents: { reveiwer: "review" } }, ...agent("name: reviewer") }, /Did you mean .*reviewer/],
  ["unknown-agent", { [POLICY]: { agents: { Plan: { stage: "plan", delegates: ["builder"] } } } }, /builder/],
  ["unknown-agent", { [POLICY]: { deny: ["Agent(Explor)"] } }, /Explore/],
  ["agent-limit-ignored", agent("name: a\ndisallowed-tools: Write"), /Rename it to .*disallowedTools/],
  ["agent-limit-ignored", agent("disallowedTools: Write"), /Add a name/],
  ["agent-limit-ignored", { ".claude/agents/a.md": "---\nname: a\ntools: Read\n---\n" }, /does not load it.*description/],
  ["no-effect", stage({ extends: "implement", allow: ["Bash(ls:*)"] }), /Bash\(ls:\*\)/],
  ["near-name", { [POLICY]: { stages: { Implement: {} } } }, /Implement/],
  ["malformed", { [LOCAL]: { permissions: { deny: ["Bash(git push", "Read"] } } }, /Bash\(git push is skipped/],
  ["malformed", agent("name: a\ndisallowedTools: Bash()"), /a\.md/],
  ["malformed", stage({ deny: ["Read($HOME/.ssh/**)"] }), /variables are not expanded/],
  ["unknown-tool", stage({ deny: ["Bsah(git push:*)"] }), /Did you mean Bash/],
  ["exact-command", { [LOCAL]: { permissions: { deny: ["Bash(git push)"] } } }, /git push:\*/],
  ["root-relative-path", stage({ deny: ["Read(/etc/**)"] }), /\/\/etc/],
  ["shadowed", stage({ allow: ["Bash(git log:*)"], deny: ["Bash(git:*)"] }), /never applies/],
  ["wide-grant", stage({ allow: ["Bash(gh:*)"], deny: ["Edit"] }), /Bash\(gh:\*\)/],
  ["wide-grant", stage({ allow: ["Bash(python:*)"], deny: ["Edit"] }), /Bash\(python:\*\)/],
  ["not-read-only", stage({ deny: ["Edit"] }), /not read-only/],
  ["unanswerable-ask", stage({ unattended: true, ask: ["WebFetch"] }), /always denies/],
];

test.each(FINDINGS)("finds %s (%#)", async (kinds, files, says, options) => {
  const { findings } = await examined(
    { ...(!/hook-failed|policy-broken|unknown-stage/.test(kinds) && DENYING), ...files },
    options,
  );
  expect(findings.map(({ kind }) => kind).join(" ")).toBe(kinds);
  expect(JSON.stringify(findings)).toMatch(says);
  expect(findings.filter(({ fix }) => !fix)).toEqual([]);
});

test("a finding is printed with its place and its fix, and exits 1", () => {
  const project = healthyProject({ [LOCAL]: '{\n"model": 1}' });
  expect(project.cli(["doctor"])).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(
      /settings-skipped in \.claude\/settings\.local\.json:2\n.*\n {2}Fix: Make "model" a string/,
    ),
  });
  const result = project.cli(["doctor", "--json"]);
  expect(JSON.parse(result.stdout)).toMatchObject({ ok: false, findings: [{ kind: "settings-skipped", line: 2 }] });
  expect(result.status).toBe(1);
});

/** The tests of Codex CLI, Gemini CLI and OpenCode cause these. */
const OTHER_HOSTS = ["client-unchecked", "hook-untrusted", "stage-variable-ignored"];

test("the manual lists exactly the kinds that are caused here", () => {
  const manual = readFileSync(join(CHECKOUT, "docs/reference/doctor.md"), "utf8");
  const listed = manual
    .slice(manual.indexOf("## Findings"), manual.indexOf("## JSON"))
    .match(/(?<=^\| `)[a-z-]+(?=` \|)/gm);
  expect(new Set(listed)).toEqual(new Set([...FINDINGS.flatMap(([kinds]) => kinds.split(" ")), ...OTHER_HOSTS]));
});

test("finds managed settings that allow only their own hooks", async () => {
  const project = healthyProject(DENYING);
  const path = "/etc/claude-code/managed-settings.json";
  const machine = machineWith(project.here().machine, [
    { path, text: '{"allowManagedHooksOnly":true}', encoding: "utf8" },
  ]);
  expect((await project.examine({ machine })).findings).toMatchObject([{ kind: "hooks-disabled", file: path }]);
});

// biome-ignore format: a case is one line
test.each([
  ["a current client", client("2.1.358"), /2\.1\.358 has every event/],
  ["no client on PATH", {}, /version was not checked/],
  ["a stage that denies nothing", { [POLICY]: { defaultStage: "open", stages: { open: {} } } }, /denied `git -C \. push`/],
  ["a stage that lifts the push rule", { [POLICY]: { stages: { implement: { lift: ["Bash(git push:*)"] } } } }, /denied/],
  ["no stage", { [POLICY]: {} }, /denied/],
  ["a stage pinned by hand", { [POLICY]: { stages: { open: {} } }, [SETTINGS]: registered("enforce", `node ${HOOK} --stage open`) }, /denied/],
  ["audit mode", AUDITING, /logged a denial/],
  ["a nearer file that turns hooks back on", { [`~/${SETTINGS}`]: { disableAllHooks: true }, [LOCAL]: { disableAllHooks: false } }, /denied/],
  ["known agents", { [POLICY]: { agents: { explore: "plan", a: "review", "kit:b": "review" } }, ...agent("name: a") }, /denied/],
])("finds nothing with %s", async (name, files, note) => {
  const { findings, notes } = await examined({ ...(!/stage|audit/.test(name) && DENYING), ...files });
  expect(findings).toEqual([]);
  expect(notes.join("\n")).toMatch(note);
});

test.each([[AUDITING], [{ [POLICY]: { log: { folder: "logs" } } }]])("leaves no trace (%#)", (files) => {
  const project = healthyProject({ ...files, "~/tmp/keep": "" });
  const before = snapshot(project.folder);
  expect(project.cli(["doctor"], { env: { TMPDIR: join(project.home, "tmp") } }).status).toBe(0);
  expect(snapshot(project.folder)).toEqual(before);
});

test("shows the resolved stages, with the file that each rule came from", () => {
  const project = healthyProject({
    [POLICY]: { extends: ["./team.json"], stages: { docs: { deny: ["Bash(terraform:*)"] } } },
    ".claude/team.json": { stages: { docs: { extends: "read-only", allow: ["Edit(docs/**)"] } } },
  });
  const docs = project.cli(["doctor"]).stdout.split(/^ {2}docs: /m)[1];
  expect(docs).toMatch(/from \.claude\/team\.json\n +allow Edit\(docs\/\*\*\)/);
  expect(docs).toMatch(/from \.claude\/stagefence\.json\n +deny {2}Bash\(terraform:\*\)/);
  const { allow } = JSON.parse(project.cli(["doctor", "--json"]).stdout).stages.find(({ name }) => name === "docs");
  expect(allow).toContainEqual({ rule: "Read", file: "built-in" });
  expect(allow).toContainEqual({ rule: "Edit(docs/**)", file: join(project.root, ".claude/team.json") });
});

test("names each layer with its source", async () => {
  const project = healthyProject({
    ...DENYING,
    [POLICY]: { mode: "enforce", defaultStage: "plan", extends: "stagefence/rules/git-safety.json" },
    [`~/${POLICY}`]: { mode: "audit", deny: ["WebFetch"] },
    [LOCAL]: { permissions: { deny: ["Read(.env)"] } },
    ...agent("name: a\ntools: Read"),
  });
  const organisation = { path: ORGANISATION_FILE, text: '{"deny":["Bash(sudo:*)"]}', encoding: "utf8" };
  const { layers } = await project.examine({ machine: machineWith(project.here().machine, [organisation]) });
  expect(layers.map(({ kind, mode, files }) => `${kind} ${mode} ${files}`.replace(project.folder, ""))).toEqual([
    `organisation enforce ${ORGANISATION_FILE}`,
    `user audit /home/${POLICY}`,
    "policy enforce stagefence/rules/git-safety.json",
    "stage enforce built-in",
    `settings enforce /repo/${LOCAL}`,
    "agent enforce /repo/.claude/agents/a.md",
    "self-protection enforce built-in",
  ]);
});

test("in a subfolder, says that Claude Code would skip the shared settings there", () => {
  const project = healthyProject({ "src/a.txt": "" });
  const result = project.cli(["doctor"], { cwd: join(project.root, "src") });
  expect(result).toMatchObject({ status: 0, stdout: expect.stringContaining("In a subfolder it skips") });
});

test("prints a rule's control characters as text", () => {
  const { stdout } = healthyProject({ [LOCAL]: { permissions: { deny: ["\u001b[2Jx("] } } }).cli(["doctor"]);
  expect(stdout).toContain("\\u001b[2Jx(");
  expect(stdout).not.toContain("\u001b");
});
