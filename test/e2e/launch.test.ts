import { expect, test } from "vitest";
import { BYPASS, type Report, runClaude, subagent, withStagefence } from "./rig";

const run = (stage: string, cli = "{{STAGEFENCE}}") => [cli, "run", "--stage", stage, "--", "claude"];

const PUSH = "git -C . push origin main";
const REMOTE_HEAD = "git -C {{RUN}}/remote.git log -1 --format=%s main";
const UNPUSHED = "Add changelog, explain when to git push\n";
const LOG = "{{STAGEFENCE}} log --json";

const errors = (report: Report) => report.calls.map((call) => call.isError);
const records = (report: Report) =>
  (report.after ?? "")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

test.each([
  ["from a subdirectory", { cwd: "src" }],
  ["in a fresh worktree", { setup: "git worktree add -q ../tree", cwd: "../tree" }],
  ["against the project's disableAllHooks", { files: { ".claude/settings.local.json": { disableAllHooks: true } } }],
  [
    "against the user's hookless variable",
    { files: { "~/.claude/settings.json": { env: { CLAUDE_CODE_SIMPLE: "1" } } } },
  ],
  ["with no other settings read", { args: [...BYPASS, "--setting-sources", "user"] }],
])("the hook holds with no init, %s", async (_, more) => {
  const agents = { main: ["git status", PUSH] };
  const report = await runClaude({
    fixture: true,
    launcher: run("implement"),
    args: BYPASS,
    agents,
    after: REMOTE_HEAD,
    ...more,
  });
  expect(errors(report)).toEqual([false, true]);
  expect(report.calls[1].result).toContain('stage "implement"');
  expect(report.after).toBe(UNPUSHED);
});

test("printed flags, with a prompt after them, hold a reviewer off the user's default of bypass", async () => {
  const report = await runClaude({
    fixture: true,
    files: { "~/.claude/settings.json": { permissions: { defaultMode: "bypassPermissions" } } },
    command: [
      "sh",
      "-c",
      `flags=$({{STAGEFENCE}} flags --stage review) && eval "claude -p --verbose --output-format stream-json $flags '[[rig:main]]'"`,
    ],
    agents: { main: ["git -C . log -1", "git diff --output=x"] },
  });
  expect(report.permissionMode).toBe("dontAsk");
  expect(errors(report)).toEqual([false, true]);
});

test.each([
  ["as an argument", {}],
  ["in a private file", { API_TOKEN: "fake" }],
])("the user's own settings, %s, and tool lists still apply", async (_, secrets) => {
  const settings = {
    env: { GREETING: "hello", ...secrets },
    permissions: { deny: ["Read(/util.js)"] },
    hooks: { PreToolUse: [{ hooks: [{ type: "command", command: "echo seen >> ../own-hook" }] }] },
  };
  const report = await runClaude({
    fixture: true,
    files: { "src/mine.json": settings },
    launcher: run("implement"),
    args: ["--settings", "src/mine.json", "--disallowed-tools", "Bash(date:*)", ...BYPASS],
    agents: {
      main: ["echo $GREETING", "date", { tool: "Read", input: { file_path: "{{PROJECT}}/src/util.js" } }, PUSH],
    },
    after: "head -1 ../own-hook",
  });
  expect(errors(report)).toEqual([false, true, true, true]);
  expect(report.calls[0].result).toBe("hello");
  expect(report.calls[3].result).toContain('stage "implement"');
  expect(report.after).toBe("seen\n");
});

test("beside the project's own registration, both judge by the launch's stage and each call is logged once", async () => {
  const agents = { main: [PUSH, subagent("sub")], sub: ["git -C . push --force"] };
  const report = await runClaude(
    withStagefence({ fixture: true, launcher: run("release"), args: BYPASS, agents, after: LOG }),
  );
  expect(errors(report)).toEqual([false, false, true]);
  expect(records(report)).toMatchObject(["allow", "allow", "deny"].map((verdict) => ({ verdict, stage: "release" })));
});

test("a client that the agent starts is still logged, by the project's registration", async () => {
  const agents = { main: ["claude -p '[[rig:inner]]' </dev/null"], inner: [PUSH] };
  const report = await runClaude(
    withStagefence({ fixture: true, launcher: run("implement"), args: BYPASS, agents, after: LOG }),
  );
  expect(records(report)).toMatchObject([{ verdict: "allow" }, { verdict: "deny" }]);
});

test("a skill's inline command is judged too", async () => {
  const report = await runClaude({
    fixture: true,
    files: { ".claude/skills/ship/SKILL.md": `---\nname: ship\ndescription: Ships\n---\n!\`${PUSH}\`\n` },
    launcher: run("implement"),
    args: BYPASS,
    agents: { main: [{ tool: "Skill", input: { skill: "ship" } }] },
    after: `${REMOTE_HEAD}; ${LOG} --verdict deny`,
  });
  expect(report.after).toContain(UNPUSHED);
  expect(report.after).toContain(PUSH);
});

test("with the hook's file gone, nothing runs", async () => {
  const report = await runClaude({
    setup: "cp -R $(dirname {{STAGEFENCE}})/.. ../copy",
    command: [
      "sh",
      "-c",
      `flags=$(../copy/.bin/stagefence flags --stage implement) && rm ../copy/stagefence/dist/hook.cjs &&
       eval "claude -p --dangerously-skip-permissions $flags '[[rig:main]]'"`,
    ],
    agents: { main: ["touch ran"] },
    after: "ls",
  });
  expect(report.calls).toMatchObject([{ isError: true, result: expect.stringContaining("stagefence is missing") }]);
  expect(report.after).toBe("");
});

test("in audit mode a reviewer's push happens, and is logged", async () => {
  const report = await runClaude({
    fixture: true,
    files: { ".claude/stagefence.json": { mode: "audit" } },
    launcher: run("review"),
    args: BYPASS,
    agents: { main: ["git push origin main"] },
    after: LOG,
  });
  expect(errors(report)).toEqual([false]);
  expect(records(report)).toMatchObject([{ verdict: "deny", mode: "audit", stage: "review" }]);
});
