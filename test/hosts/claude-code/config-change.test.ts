import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { judgeConfigChange } from "../../../src/hosts/claude-code/registration/config-change";
import { hooksFor, pinnedCommand, portableCommand } from "../../../src/hosts/claude-code/registration/registration";
import { thisMachine } from "../../../src/system/disk";
import { scratchProject } from "../../support/scratch";

const PATHS = {
  project: ".claude/settings.json",
  local: ".claude/settings.local.json",
  user: "~/.claude/settings.json",
};
const COMMAND = portableCommand("enforce");
const hooks = hooksFor(COMMAND, "enforce");
const registering = (command) => ({ hooks: hooksFor(command, "enforce") });
const byHand = {
  hooks: { PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command: "stagefence hook" }] }] },
};
const FROM_INIT = { STAGEFENCE_REGISTERED: "1" };

/** The first scope in `files` is the one that changed. `null` deletes a file. */
function judge(files, env = FROM_INIT, stageFlag = undefined) {
  const project = scratchProject({ [PATHS.project]: { hooks } });
  for (const [scope, content] of Object.entries(files)) {
    if (content === null) rmSync(`${project.root}/${PATHS[scope]}`);
    else project.write({ [PATHS[scope]]: content });
  }
  const [scope] = Object.keys(files);
  const payload = { source: `${scope}_settings`, file_path: `${project.root}/${PATHS[scope]}`, cwd: project.root };
  return judgeConfigChange(payload, { machine: thisMachine({ ...project.env, ...env }), stageFlag });
}

test.each([
  ["hooks are switched off", { local: { disableAllHooks: true } }, 'settings.local.json sets "disableAllHooks"'],
  ["the user switches them off", { user: { disableAllHooks: true } }, "disableAllHooks"],
  ["a harmless change would load a blocked one", { user: {}, local: { disableAllHooks: true } }, "disableAllHooks"],
  ["the stage is overridden", { local: { env: { STAGEFENCE_STAGE: "release" } } }, "env.STAGEFENCE_STAGE"],
  ["the state is moved", { local: { env: { XDG_STATE_HOME: "/tmp/x" } } }, "env.XDG_STATE_HOME"],
  ["safe mode is set", { user: { env: { CLAUDE_CODE_SAFE_MODE: 1 } } }, "env.CLAUDE_CODE_SAFE_MODE"],
  ["the file is deleted", { project: null }, "PreToolUse hook is removed"],
  ["another file changes after that", { local: {}, project: null }, "PreToolUse hook is removed"],
  ["the file stops being JSON", { project: `${JSON.stringify({ hooks }).slice(0, -1)},}` }, "trailing comma"],
  ["a value gets the wrong type", { project: { hooks, model: 7 } }, '"model" is not a string'],
  ["one event is dropped", { project: { hooks: { ...hooks, ConfigChange: [] } } }, "ConfigChange hook is removed"],
  [
    "the matcher narrows",
    { project: { hooks: { ...hooks, PreToolUse: [{ ...hooks.PreToolUse[0], matcher: "Read" }] } } },
    "altered",
  ],
  ["the hook only audits", { project: registering(portableCommand("audit")) }, "altered"],
  ["the hook gets a stage", { project: registering(COMMAND.replace('" hook', "$& --stage release")) }, "altered"],
  ["the command is cut short", { project: registering(COMMAND.replace(";", "; exit;")) }, "altered"],
])("blocks when %s", (_, files, reason) => expect(judge(files)).toContain(reason));

test.each([
  ["a permission is added", { local: { permissions: { allow: ["Bash(ls)"] } } }],
  ["another variable is set", { local: { env: { DEBUG: "1" }, disableAllHooks: false } }],
  [
    "another hook is added",
    { project: { hooks: { ...hooks, Stop: [{ hooks: [{ type: "command", command: "true" }] }] } } },
  ],
  ["a file without the hook breaks", { local: "{" }],
  ["the registration moves", { project: {}, local: { hooks } }],
  ["a nearer file keeps hooks on", { user: { disableAllHooks: true }, local: { disableAllHooks: false } }],
  [
    "the stage is what it was",
    { local: { env: { STAGEFENCE_STAGE: "plan" } } },
    { ...FROM_INIT, STAGEFENCE_STAGE: "plan" },
  ],
  ["another release registered it", { project: registering(": stagefence; older") }, { STAGEFENCE_REGISTERED: "0" }],
  ["a person registered it", { project: byHand }, {}],
  [
    "a person pinned its stage",
    { project: registering(pinnedCommand(["hook", "--stage", "plan"], "enforce")) },
    {},
    "plan",
  ],
  ["a wrapper script starts it", { project: registering("bin/stagefence.sh") }, {}],
  ["--settings registered it", { local: {}, project: null }, {}],
  ["a plugin registered it", { project: {} }, { CLAUDE_PLUGIN_ROOT: "/plugin" }],
  [
    "a launch outranks an old value",
    { project: { hooks }, local: { disableAllHooks: true } },
    { STAGEFENCE_LAUNCHED: "1" },
    "plan",
  ],
])("passes when %s", (_, files, ...rest) => expect(judge(files, ...rest)).toBeUndefined());

test("a registration made by hand in the project's file cannot be removed", () => {
  expect(judge({ project: {} }, {})).toContain("removed");
});

test.each(["skills", "policy_settings"])("a change of %s is not ours to judge", (source) => {
  const project = scratchProject({ [PATHS.local]: { disableAllHooks: true } });
  expect(judgeConfigChange({ source, cwd: project.root }, { machine: thisMachine(project.env) })).toBeUndefined();
});

test("a key from the settings file is shown as text", () => {
  expect(judge({ project: { hooks, enabledPlugins: { "a\u001b[2J": 1 } } })).toContain("a\\u001b[2J");
});
