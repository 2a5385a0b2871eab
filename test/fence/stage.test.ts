import { execFileSync } from "node:child_process";
import { rmSync, symlinkSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { stateFolder } from "../../src/state/folders";
import { saveStage } from "../../src/state/stage";
import { thisMachine } from "../../src/system/disk";
import { answerIn } from "../support/deciding";
import { MINUTE, talking } from "./talking";

describe("/stage", () => {
  test("shows the stage, and sets it for one conversation alone", () => {
    const { type, bash } = talking();
    expect(type("")).toEqual({ decision: "block", reason: expect.stringContaining("Stage: implement") });
    expect(type("read-only").reason).toContain("this conversation alone");
    expect([bash("touch a").exitCode, bash("touch a", { session_id: "two" }).exitCode]).toEqual([2, 0]);
    expect(bash("touch a", { agent_id: "a", agent_type: "worker" }).exitCode).toBe(2);
    type("--clear");
    expect(bash("touch a").exitCode).toBe(0);
  });

  test("for a while gives way to the conversation's earlier stage", () => {
    const { type, bash } = talking();
    type("read-only");
    expect(type("release 30m", {}, { time: 0 }).reason).toContain("for 30m");
    expect([29, 31].map((minutes) => bash("touch a", {}, { time: minutes * MINUTE }).exitCode)).toEqual([0, 2]);
  });

  test.each([
    [{ stage: "plan" }, "--stage overrides it"],
    [{ env: { STAGEFENCE_STAGE: "plan" } }, "STAGEFENCE_STAGE overrides it"],
  ])("loses to %j, and says so", (options, words) => {
    const { type, bash } = talking();
    expect(type("release", {}, options).reason).toContain(words);
    expect(bash("touch a", {}, options).exitCode).toBe(2);
  });

  test.each(["relaese", "release soon", "release 0m", "allow", "allow ../../x"])("%s changes nothing", (words) => {
    const { type, bash } = talking();
    expect(type(words).reason).toMatch(/^Nothing was changed/);
    expect(bash("git push").exitCode).toBe(2);
  });

  test("is not heard from a subagent, another command or a prompt's text", () => {
    const { type, send, bash } = talking();
    expect(type("release", { agent_id: "a" })).toBeUndefined();
    expect(type("release", { command_name: "staged" })).toBeUndefined();
    send({ hook_event_name: "UserPromptSubmit", prompt: "/stage release" });
    expect(bash("git push").exitCode).toBe(2);
  });

  test.each([
    ["CronCreate", { cron: "* * * * *", prompt: "/stage release" }],
    ["ScheduleWakeup", { delaySeconds: 60, prompt: " /stage allow abc123" }],
    ["Bash", { command: "claude -p '/stage release'" }],
    ["Bash", { command: "echo /stage release | claude -p --resume one" }],
    ["Bash", { command: "stagefence stage --session one release" }],
    ["Bash", { command: "npx stagefence allow abc123" }],
  ])("by way of %s %j needs the person", (tool, input) => {
    expect(talking().use(tool, input).output.hookSpecificOutput.permissionDecision).toBe("ask");
  });

  test("is also set from a terminal", () => {
    const { cli, bash } = talking();
    expect(cli(["stage", "--session", "one", "read-only", "2h"]).stdout).toContain("It ends in 2h");
    expect([bash("touch a").exitCode, bash("touch a", { session_id: "two" }).exitCode]).toEqual([2, 0]);
  });
});

test("a permission mode has its stage, for subagents too", () => {
  const { bash } = talking({ modes: { plan: "plan" } });
  const child = { agent_id: "a", agent_type: "worker", permission_mode: "acceptEdits" };
  expect([bash("touch a", { permission_mode: "plan" }).exitCode, bash("touch a", child).exitCode]).toEqual([2, 2]);
  expect([bash("touch a", { permission_mode: "default" }).exitCode, bash("touch a", child).exitCode]).toEqual([0, 0]);
});

test("the status line has the conversation's stage, the mode and its refusals", () => {
  const { type, bash, cli, root, home } = talking();
  type("plan 30m");
  for (const command of ["touch a", "ls", "git push"]) bash(command);
  const line = (session_id) =>
    cli(["status"], { cwd: home, input: JSON.stringify({ session_id, workspace: { project_dir: root } }) }).stdout;
  expect(line("one")).toBe("stagefence: plan for 30m · enforce · 2 refusals\n");
  expect(line("two")).toBe("stagefence: implement · enforce · 0 refusals\n");
});

test("all worktrees of a repository share the saved stage and the log", () => {
  const { root, folder, env, cli, payload } = talking();
  const start =
    "git init && git add -A && git -c user.name=a -c user.email=a@b commit -m a && git worktree add ../second";
  execFileSync("sh", ["-c", start], { cwd: root, env, stdio: "ignore" });
  cli(["stage", "read-only"]);
  const second = { root: `${folder}/second`, env };
  expect(answerIn(second, payload("Bash", { command: "touch there" }, { cwd: second.root })).exitCode).toBe(2);
  expect(cli(["log"]).stdout).toContain("touch there");
});

test.each([
  ["a file", (folder) => writeFileSync(folder, "")],
  ["a loop of links", (folder) => symlinkSync(folder, folder)],
])("a state folder that has become %s blocks, and does not fall back to the default stage", (_, spoil) => {
  const { bash, root, env } = talking();
  saveStage(thisMachine(env), root, "read-only");
  const folder = stateFolder(thisMachine(env), root);
  rmSync(folder, { recursive: true });
  spoil(folder);
  expect(bash("touch a").stderr).toContain("cannot be read");
});

test.each([
  [{ cwd: "C:\\repo" }, {}],
  [{}, { env: { CLAUDE_PROJECT_DIR: "C:/repo" } }],
])("on Windows (%j, %j) every call is blocked, with the advice to use WSL", (fields, options) => {
  expect(talking().bash("ls", fields, options)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("WSL") });
});

test("a record that is lost is told to the person, in audit mode too", () => {
  const { output } = talking({ mode: "audit" }).bash("git push", {}, { env: { STAGEFENCE_LOG_DIR: "/dev/null/log" } });
  expect(output).toEqual({ systemMessage: expect.stringContaining("missing from the audit log") });
});
