// release-0.1.0/ holds what that release wrote for a project at /tmp/demo/repo. The added .txt keeps formatters away.
import { readdirSync, readFileSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { expect, test } from "vitest";
import { judgeConfigChange } from "../../src/hosts/claude-code/registration/config-change";
import { stateFolder } from "../../src/state/folders";
import { answerIn } from "../support/deciding";
import { CHECKOUT, writeFiles } from "../support/scratch";
import { cliProject, POLICY, SETTINGS, snapshot } from "./support";

const RELEASE = join(CHECKOUT, "test/setup/release-0.1.0");
const [STATE] = readdirSync(join(RELEASE, "projects"));

const stored = (name) => readFileSync(join(RELEASE, `${name}.txt`), "utf8");
const commandIn = (project) => project.readJson(SETTINGS).hooks.PreToolUse[0].hooks[0].command;

function upgradedProject() {
  const project = cliProject({ [POLICY]: stored("stagefence.json"), [SETTINGS]: stored("settings.json") });
  const from = join(RELEASE, "projects", STATE);
  const files = Object.entries(snapshot(from)).map(([path, text]) => [
    relative(from, path).replace(/\.txt$/, ""),
    text,
  ]);
  writeFiles(stateFolder(project.here().machine, project.root), Object.fromEntries(files));
  return project;
}

test("a project's state is found under the same name", () => {
  expect(basename(stateFolder(cliProject().here().machine, "/tmp/demo/repo"))).toBe(STATE);
});

// biome-ignore format: a case is one line
test.each([
  ["the saved stage grants", "touch docs/a.md", {}, 0],
  ["the saved stage refuses", "touch src/a.ts", {}, 2],
  ["the policy's deny holds", "terraform apply", { stage: "release" }, 2],
  ["its pack holds", "git reset --hard", { stage: "release" }, 2],
  ["a note binds a subagent of unknown descent", "touch docs/a.md", { session_id: "one", agent_id: "a2", agent_type: "general-purpose" }, 2],
  ["and none in another conversation", "touch docs/a.md", { session_id: "two", agent_id: "a2", agent_type: "general-purpose" }, 0],
])("%s", (_, command, { stage, ...fields }, status) => {
  const project = upgradedProject();
  expect(answerIn(project, project.payload("Bash", { command }, fields), { stage }).exitCode).toBe(status);
});

test("its log gives the report that it gave", () => {
  expect(JSON.parse(upgradedProject().cli(["report", "--json"]).stdout)).toMatchObject(
    JSON.parse(stored("report.json")),
  );
});

test("its registration still judges calls, and a live edit of it is still refused", () => {
  const project = upgradedProject();
  const statuses = ["git -C . push", "git status"].map(
    (call) => project.runRegistered(commandIn(project), call).status,
  );
  expect(statuses).toEqual([2, 0]);
  const { machine } = project.here({ env: { STAGEFENCE_REGISTERED: "1" } });
  const objection = () => judgeConfigChange({ source: "project_settings", cwd: project.root }, { machine });
  expect(objection()).toBeUndefined();
  project.write({ [SETTINGS]: stored("settings.json").replace(": stagefence;", "$& exit;") });
  expect(objection()).toMatch(/altered/);
  project.init();
  expect(objection()).toBeUndefined();
});

test("init replaces that registration with a short line, and leaves the policy as it is", () => {
  const project = upgradedProject();
  project.init();
  expect(commandIn(project)).toBe(': stagefence; /bin/sh "$CLAUDE_PROJECT_DIR/.claude/stagefence.sh" hook || exit 2');
  expect(project.read(SETTINGS)).not.toContain("node_modules");
  expect(project.read(POLICY)).toBe(stored("stagefence.json"));
});

test("uninstall removes it", () => {
  const project = upgradedProject();
  project.uninstall();
  expect(project.readJson(SETTINGS)).toEqual({ permissions: { deny: ["Read(.env)"] } });
});
