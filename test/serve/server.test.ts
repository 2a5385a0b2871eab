import { spawnSync } from "node:child_process";
import { lutimesSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { argumentsFor } from "../../src/hosts/claude-code/registration/resident";
import { PERIOD_MILLISECONDS, tendClaims } from "../../src/state/claims";
import { POLICY, SETTINGS, snapshot } from "../setup/support";
import { answerIn } from "../support/deciding";
import { CHECKOUT, scratchProject } from "../support/scratch";
import { serverIn } from "./support";

const records = ({ home }) =>
  Object.entries(snapshot(home))
    .flatMap(([path, text]) => (/\/log\/.*\.jsonl$/.test(path) ? text.trim().split("\n") : []))
    .map((line) => JSON.parse(line));

test("lists no tool, and answers and logs as the hook does", async () => {
  const project = scratchProject({ [POLICY]: { defaultStage: "implement", agents: { critic: "read-only" } } });
  const { client, ask } = await serverIn(project);
  expect((await client.listTools()).tools).toEqual([]);
  await expect(client.callTool({ name: "other" })).rejects.toThrow(/no tool/);
  const payloads = [
    project.payload("Bash", { command: "git -C . push" }),
    project.payload("Bash", { command: "echo '${agent_id} é\u2028'" }),
    project.payload("Write", { file_path: `${project.root}/a`, content: "" }, { agent_id: "a1", agent_type: "critic" }),
    project.payload("Bash", { command: `${"$(".repeat(3000)}ls${")".repeat(3000)}` }),
    project.payload("Bash", "no object"),
  ];
  const verdicts = [];
  for (const payload of payloads) verdicts.push((await ask(payload)).hookSpecificOutput?.permissionDecision);
  expect(verdicts).toEqual(["deny", undefined, "deny", "deny", "deny"]);
  for (const payload of payloads) answerIn(project, payload);
  const logged = records(project).map(({ verdict, subject, agentType, fault }) => [verdict, subject, agentType, fault]);
  expect(logged.slice(0, 5)).toEqual(logged.slice(5));
});

test("a changed policy, stage, settings file, script or symlink holds from the next call", async () => {
  const project = scratchProject({ [POLICY]: { defaultStage: "implement" }, "go.sh": "#!/bin/sh\nls", "open/a": "" });
  const { verdict } = await serverIn(project);
  const link = join(project.root, "link");
  symlinkSync("open", link);
  const repoint = () => {
    rmSync(link);
    symlinkSync("shut", link);
  };
  const changes = [
    [
      "terraform apply",
      () => project.write({ [POLICY]: { defaultStage: "implement", deny: ["Bash(terraform:*)", "Edit(shut/**)"] } }),
    ],
    ["sudo ls", () => project.write({ [SETTINGS]: { permissions: { deny: ["Bash(sudo:*)"] } } })],
    ["./go.sh", () => project.write({ "go.sh": "#!/bin/sh\ngit push" })],
    ["touch link/a", repoint],
    ["touch b", () => project.cli(["stage", "read-only"])],
  ];
  for (const [command, change] of changes) {
    const before = await verdict(project.payload("Bash", { command }));
    change();
    expect([command, before, await verdict(project.payload("Bash", { command }))]).toEqual([command, "none", "deny"]);
  }
});

test("takes the hook's flags, and only the audit tool fails open", async () => {
  const project = scratchProject();
  const { verdict } = await serverIn(project, ["--stage", "read-only"]);
  expect(await verdict(project.payload("Bash", { command: "touch a" }))).toBe("deny");
  const unreadable = project.payload("Bash", 7);
  expect([await verdict(unreadable), await verdict(unreadable, "judge-fail-open")]).toEqual(["deny", "none"]);
});

test("answers what it was sent before its input ended, and then ends", () => {
  const project = scratchProject({ [POLICY]: { defaultStage: "implement" } });
  const params = { name: "judge", arguments: argumentsFor(project.payload("Bash", { command: "git push" })) };
  const input = `${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params })}\n`;
  const options = { cwd: project.root, env: project.env, input, encoding: "utf8", timeout: 20_000 };
  const { status, stdout } = spawnSync(process.execPath, [join(CHECKOUT, "dist/cli.cjs"), "serve"], options);
  expect(status).toBe(0);
  expect(JSON.parse(stdout).result.content[0].text).toContain('"permissionDecision":"deny"');
});

const PLUGIN = { STAGEFENCE_REGISTERED: "plugin" };
const SCRIPT = { STAGEFENCE_REGISTERED: "2" };

// biome-ignore format: a case is one line
test.each([
  ["the plugin and the settings", [{ env: PLUGIN }, { env: SCRIPT }], [2, 0]],
  ["the same hook twice", [{ env: PLUGIN }, { env: PLUGIN }], [2, 2]],
  ["the plugin and a hook with a stage of its own", [{ env: PLUGIN }, { env: SCRIPT, stage: "review" }], [2, 2]],
  ["the plugin and a managed hook", [{ env: PLUGIN }, {}], [2, 2]],
])("%s answer one call with %j", (_, hooks, statuses) => {
  const project = scratchProject({ [POLICY]: { defaultStage: "implement" } });
  tendClaims(project.env, Date.now());
  const payload = project.payload("Bash", { command: "git push" }, { tool_use_id: "call-1" });
  expect(hooks.map((flags) => answerIn(project, payload, flags).exitCode)).toEqual(statuses);
  expect(records(project)).toHaveLength(statuses.filter(Boolean).length);
});

test("a claim is for one call, counts only while it is fresh, and is cleared away", () => {
  const project = scratchProject({ [POLICY]: { defaultStage: "implement" } });
  const top = join(project.home, ".local/state/stagefence/claims");
  const claims = () => readdirSync(top, { recursive: true }).filter((name) => name.includes("/"));
  const status = (id, env) =>
    answerIn(project, project.payload("Bash", { command: "git push" }, { tool_use_id: id }), { env }).exitCode;
  expect(status("0", SCRIPT)).toBe(2);
  tendClaims(project.env, Date.now());
  expect(claims()).toEqual([]);
  expect([status("1", PLUGIN), status("2", SCRIPT), status("2", PLUGIN)]).toEqual([2, 2, 0]);
  for (const name of claims()) lutimesSync(join(top, name), 1, 1);
  expect(status("1", SCRIPT)).toBe(2);
  tendClaims(project.env, Date.now() + PERIOD_MILLISECONDS);
  expect(claims()).toEqual([]);
});
