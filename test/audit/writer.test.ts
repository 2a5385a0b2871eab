import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { hostname, userInfo } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { logCall } from "../../src/audit/log/writer";
import { thisMachine } from "../../src/system/disk";
import { answerIn } from "../support/deciding";
import { HOOK, scratchProject } from "../support/scratch";
import { auditedProject, parseLines } from "./made-up";

const IMPLEMENT = { defaultStage: "implement" };

test("a record tells who did what, and what decided", () => {
  const project = auditedProject(IMPLEMENT);
  project.write({
    "~/conversation/subagents/agent-a1.meta.json": { agentType: "builder", spawnDepth: 2, parentAgentId: "a0" },
    "~/conversation/subagents/agent-a0.meta.json": { agentType: "lead", spawnDepth: 1 },
  });
  const caller = { tool_use_id: "toolu_1", agent_type: "builder", agent_id: "a1" };
  expect(project.bash("ls && bash -c 'git push origin'", { audit: true }, caller).exitCode).toBe(0);
  expect(parseLines(project.logText())).toMatchObject([
    {
      version: 1,
      time: expect.stringMatching(/^\d{4}-.*Z$/),
      event: "PreToolUse",
      conversation: "conversation",
      callId: "toolu_1",
      agent: "builder",
      agentId: "a1",
      ancestors: ["lead"],
      stage: "implement",
      stageChosenBy: "policy",
      mode: "audit",
      tool: "Bash",
      subject: "ls && bash -c 'git push origin'",
      verdict: "deny",
      layer: 'stage "implement"',
      layerKind: "stage",
      basis: "rule",
      rule: "Bash(git push:*)",
      action: "git push",
      clause: "git push origin",
      via: ["bash -c"],
      root: project.root,
      cwd: project.root,
      user: userInfo().username,
      machine: hostname(),
      host: "claude-code",
      policy: expect.stringMatching(/^[\da-f]{16}$/),
      milliseconds: expect.any(Number),
    },
  ]);
});

test("the log is private, and outside the work tree", () => {
  const project = scratchProject();
  project.hook(project.payload("Bash", { command: "ls" }));
  const state = join(project.home, ".local/state/stagefence");
  const file = join(
    state,
    readdirSync(state, { recursive: true }).find((name) => name.endsWith(".jsonl")),
  );
  expect([file, join(file, ".."), state].map((path) => statSync(path).mode & 0o777)).toEqual([0o600, 0o700, 0o700]);
  expect(readdirSync(project.root)).toEqual([".git"]);
});

test("the policy may move the log, and `log` finds it there", () => {
  const project = scratchProject({ ".claude/stagefence.json": { log: { folder: "~/calls" } } });
  project.hook(project.payload("Bash", { command: "ls" }));
  expect(readdirSync(join(project.home, "calls"))).toEqual(["audit-000001.jsonl"]);
  expect(parseLines(project.cli(["log", "--json"]).stdout)).toMatchObject([{ subject: "ls" }]);
});

test.each([
  ["Write", { file_path: "a.txt", content: "hunter2" }],
  ["Edit", { file_path: "a.txt", old_string: "hunter2", new_string: "hunter2" }],
  ["Agent", { subagent_type: "Plan", prompt: "hunter2" }],
  ["mcp__db__query", { sql: "hunter2" }],
  ["WebFetch", { url: "https://dev:hunter2@example.com/?token=hunter2" }],
  ["Bash", { command: "cat > a.txt <<EOF\nhunter2\nEOF" }],
  ["Bash", { command: "git push https://dev:hunter2@example.com/a.git" }],
  ["Bash", { command: "curl -H 'Authorization: Bearer hunter2' example.com" }],
  ["Bash", { command: "API_TOKEN=hunter2 bash -c 'deploy --password hunter2'" }],
  ["Bash", { command: "API_TOKEN=hunter2 echo $(fi" }],
  ["Bash", { command: "vault login hunter2" }],
  ["Bash", { command: "P=hunter2; twine upload -p $P" }],
  ["Bash", { command: "echo hunter2 | sudo -S sh -c 'touch a'" }],
  ["Bash", { command: `${"true; ".repeat(1000)}deploy --password hunter2` }],
])("no field of a %s record holds contents or a secret (%#)", (tool, input) => {
  const project = auditedProject({ defaultStage: "read-only" });
  answerIn(project, project.payload(tool, input));
  expect(parseLines(project.logText())).toMatchObject([{ tool }]);
  expect(project.logText()).not.toContain("hunter2");
});

test("a payload that cannot be read is logged without its text", () => {
  const project = auditedProject(IMPLEMENT);
  expect(project.hook('{"tool_input": {"content": hunter2', ["--audit"]).status).toBe(0);
  expect(parseLines(project.logText())).toMatchObject([{ tool: "", verdict: "deny", mode: "audit", fault: "payload" }]);
  expect(project.logText()).not.toContain("hunter2");
});

test("the oldest files go when the log reaches its cap, other files stay, and `report` says so", async () => {
  const project = auditedProject();
  project.writeLog("{}\n", "mine.jsonl");
  const decision = { verdict: "allow", mode: "audit", approved: false, message: "", findings: [], ancestors: [] };
  for (let index = 0; index < 2000; index++) {
    const call = { id: `${index}`, tool: "Bash", subject: "ls", intents: [], cwd: project.root };
    logCall({
      machine: thisMachine(project.env),
      root: project.root,
      settings: { maxMegabytes: 0.1 },
      call,
      event: "PreToolUse",
      decision,
      milliseconds: 1,
    });
  }
  const ids = parseLines(project.logText()).flatMap(({ callId }) => (callId ? [Number(callId)] : []));
  expect(project.logText().length).toBeGreaterThan(0.07 * 2 ** 20);
  expect(project.logText().length).toBeLessThan(0.1 * 2 ** 20 + 500);
  expect(ids).toEqual(ids.map((_, index) => 2000 - ids.length + index));
  expect(readdirSync(project.logFolder)).toContain("mine.jsonl");
  const dropped = Number(/\d+/.exec(readdirSync(project.logFolder).sort()[0])[0]) - 1;
  expect((await project.run(["report"])).stdout).toContain(`Rotation has dropped the ${dropped} oldest log files`);
});

const inLogFolder = (make) => (project) => {
  mkdirSync(project.logFolder);
  make(join(project.logFolder, "audit-000001.jsonl"), project);
};

test.each([
  ["a file in the folder's place", (project) => project.write({ "../log": "" })],
  ["a folder in the file's place", inLogFolder((file) => mkdirSync(file))],
  ["a FIFO in the file's place", inLogFolder((file) => execFileSync("mkfifo", [file]))],
  ["a symlink in the file's place", inLogFolder((file, { root }) => symlinkSync(join(root, "kept.txt"), file))],
  [
    "a home that cannot be written",
    (project) => Object.assign(project.env, { STAGEFENCE_LOG_DIR: "", HOME: join(project.root, "kept.txt") }),
  ],
])("%s changes no verdict, and the log is not called clean", async (_, spoil) => {
  const project = auditedProject(IMPLEMENT, { "kept.txt": "kept" });
  spoil(project);
  expect(project.bash("ls")).toMatchObject({
    exitCode: 0,
    output: { systemMessage: expect.stringContaining("missing from the audit log") },
  });
  expect(project.bash("git push").exitCode).toBe(2);
  expect(readFileSync(join(project.root, "kept.txt"), "utf8")).toBe("kept");
  expect(await project.run(["report", "--fail-on-deny"])).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^The log is incomplete.*No record can be written/s),
  });
});

test("a disk with no room changes no verdict, and the loss is remembered", async () => {
  const project = auditedProject(IMPLEMENT);
  const withNoRoom = (command) =>
    spawnSync("bash", ["-c", 'ulimit -f 0; exec "$@"', "bash", process.execPath, HOOK], {
      input: JSON.stringify(project.payload("Bash", { command })),
      env: project.env,
    }).status;
  expect([withNoRoom("ls"), withNoRoom("git push")]).toEqual([0, 2]);
  expect(project.logText()).toBe("");
  project.bash("ls");
  expect(await project.run(["report", "--fail-on-deny"])).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^The log is incomplete.*Records were lost on \d/s),
  });
  expect((await project.run(["report", "--fail-on-deny", "../log"])).status).toBe(1);
  expect((await project.run(["report", "--fail-on-deny", "--since", "2999-01-01"])).status).toBe(0);
});

test("a project in a subfolder keeps one log, while its policy is broken too", () => {
  const project = scratchProject();
  const cwd = join(project.root, "app");
  const call = (policy) => {
    project.write({ "app/.claude/stagefence.json": policy });
    return project.hook(project.payload("Bash", { command: "touch a" }, { cwd }), [], { CLAUDE_PROJECT_DIR: cwd })
      .status;
  };
  const logged = () => parseLines(project.cli(["log", "--json"], { cwd }).stdout).map(({ root }) => root);
  expect([call(IMPLEMENT), call("{")]).toEqual([0, 2]);
  expect(logged()).toEqual([cwd, cwd]);
  call(IMPLEMENT);
  expect(logged()).toEqual([cwd, cwd, cwd]);
});
