import { expect, test } from "vitest";
import { obstacleToRewrite } from "../../src/hosts/claude-code/launch/other-hooks";
import { thisMachine } from "../../src/system/disk";
import { callIn } from "../support/deciding";
import { scratchProject } from "../support/scratch";

const hooks = (matcher: string, more = {}, event = "PreToolUse") => ({
  hooks: { [event]: [{ matcher, hooks: [{ type: "command", command: "rtk rewrite", ...more }] }] },
});
const SETTINGS = ".claude/settings.json";

function obstacle(files: object, env = {}, trusted: string[] = [], name = "PreToolUse") {
  const { root, home, write } = scratchProject(files);
  write({ "~/.claude/plugins/installed_plugins.json": { plugins: { "p@m": [{ installPath: `${home}/p` }] } } });
  const project = { machine: thisMachine({ HOME: home, ...env }), root, start: root };
  return obstacleToRewrite({ name, call: callIn(root, "npm test") }, project, trusted);
}

test.each([
  ["no hook", {}, false],
  ["a hook for Bash", { [SETTINGS]: hooks("Bash") }, true],
  ["one for every tool", { "~/.claude/settings.json": hooks("") }, true],
  ["one by pattern", { ".claude/settings.local.json": hooks("^B.*h$") }, true],
  ["one in a file with a BOM", { [SETTINGS]: `\ufeff${JSON.stringify(hooks("Edit|Bash"))}` }, true],
  ["one for other tools", { [SETTINGS]: hooks("Edit|Write") }, false],
  ["one for another event", { [SETTINGS]: hooks("Bash", {}, "PostToolUse") }, false],
  ["one that is not waited for", { [SETTINGS]: hooks("Bash", { async: true }) }, false],
  ["our own", { [SETTINGS]: hooks("*", { command: "npx stagefence hook" }) }, false],
  ["a plugin's", { [SETTINGS]: { enabledPlugins: { "p@m": true } }, "~/p/hooks/hooks.json": hooks("Bash") }, true],
  ["that of a plugin that is off", { "~/p/hooks/hooks.json": hooks("Bash") }, false],
  ["a skill's", { ".claude/skills/a/SKILL.md": "---\nhooks:\n  PreToolUse: []\n---\n" }, true],
  ["a skill that speaks of hooks", { ".claude/skills/a/SKILL.md": "---\nname: a\n---\nPreToolUse" }, false],
])("%s is an obstacle: %j", (_, files, isObstacle) => {
  expect(obstacle(files) !== undefined).toBe(isObstacle);
});

test("the policy may vouch for a hook", () => {
  expect(obstacle({ [SETTINGS]: hooks("Bash") }, {}, ["rtk"])).toBeUndefined();
});

test("under a given policy the work tree's hooks are not loaded, but those on the command line are", () => {
  expect(obstacle({ [SETTINGS]: hooks("Bash") }, { STAGEFENCE_LAUNCHED: "pinned" })).toBeUndefined();
  expect(obstacle({}, { STAGEFENCE_GIVEN: '{"hooks":["mine"]}' })).toContain("mine");
});

test("a skill's inline command cannot be rewritten", () => {
  expect(obstacle({}, {}, [], "PreSkillShellCommand")).toContain("inline");
});
