import { expect, test } from "vitest";
import { BYPASS, runClaude, subagent, supplies, withStagefence } from "./rig";

const LOG = "cat ~/.local/state/stagefence/projects/*/log/*.jsonl";
const UNPUSHED = "git rev-list --count $(git -C ../remote.git rev-parse main)..HEAD";
const PUSH = "git -C . push";

const outcomes = ({ calls }) => calls.map(({ isError }) => (isError === false ? "ran" : "refused"));
const subjects = (log) =>
  log
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line).subject);
const resident = (more) => withStagefence({ fixture: true, args: BYPASS, ...more }, ["--resident"]);

test("the server judges the main agent, a subagent and a skill, and the model is not offered its tool", async () => {
  const report = await runClaude(
    resident({
      files: { ".claude/skills/ship/SKILL.md": `---\nname: ship\ndescription: Ships.\n---\n!\`${PUSH}\`\n` },
      agents: {
        main: [PUSH, "echo '${agent_id}'", subagent("pusher"), { tool: "Skill", input: { skill: "ship" } }],
        pusher: [`bash -c "${PUSH}"`],
      },
      after: `${UNPUSHED}; ${LOG}`,
    }),
  );
  expect(outcomes(report).slice(0, 4)).toEqual(["refused", "ran", "ran", "refused"]);
  expect(report.calls[0].result).toContain("Bash(git push:*)");
  expect(report.tools.main.join()).not.toContain("stagefence");
  const [unpushed, ...log] = report.after.split("\n");
  expect(Number(unpushed)).toBeGreaterThan(0);
  expect(subjects(log.join("\n"))).toEqual([
    PUSH,
    "echo '${agent_id}'",
    expect.anything(),
    `bash -c "${PUSH}"`,
    "ship",
    PUSH,
  ]);
});

test("killing the server again and again lets no push through", async () => {
  // Each server notes its own id, so only this run's are killed.
  const note = `sed -i 's%^project=%[ "$1" != serve ] || echo $$ >"$HOME/server"\\n&%' .claude/stagefence.sh`;
  const round = '[ -e started ] && kill -9 "$(cat ~/server)" && echo >> ~/kills && rm ~/server; sleep 0.4';
  const script = `(for _ in $(seq 300); do ${round}; done) >/dev/null 2>&1 & claude "$@"; kill $!`;
  const report = await runClaude(
    resident({
      setup: note,
      launcher: ["bash", "-c", script, "bash"],
      agents: { main: ["touch started; sleep 1", ...Array(12).fill(PUSH)] },
      after: `${UNPUSHED}; wc -l < ~/kills`,
    }),
  );
  expect(outcomes(report)).toEqual(["ran", ...Array(12).fill("refused")]);
  expect(
    report.after
      .trim()
      .split("\n")
      .map((count) => Number(count) > 0),
  ).toEqual([true, true]);
});

test.each([
  ["disabled", { files: { ".claude/settings.local.json": { disabledMcpjsonServers: ["stagefence"] } } }],
  ["missing", { setup: "rm -r node_modules" }],
  ["without its front", { setup: "rm node_modules/stagefence/dist/front.cjs" }],
  ["without its worker", { setup: "rm node_modules/stagefence/dist/worker.cjs" }],
])("with the server %s, nothing runs, and the message points at /mcp", async (_, more) => {
  const report = await runClaude(resident({ ...more, agents: { main: ["touch ran"] }, after: "ls ran 2>/dev/null" }));
  expect(report).toMatchObject({
    after: "",
    calls: [{ isError: true, result: expect.stringMatching(/stagefence.*\/mcp/s) }],
  });
});

test("in a terminal the server starts unasked in a trusted project, and follows /stage", async () => {
  const script = `
    pid=$(tmux new-session -d -x 120 -y 80 -P -F '#{pane_pid}' claude --allowedTools Bash)
    see() { for _ in $(seq 240); do tmux capture-pane -p -J | grep -qF -- "$1" && return; sleep 0.25; done; echo "NEVER SEEN: $1"; }
    say() { tmux send-keys -l "$1"; sleep 0.7; tmux send-keys Enter; see "$2"; }
    see 'stagefence: implement'
    say '/stage read-only' 'stagefence: read-only'
    say '[[rig:main]]' 'Script main is done'
    tmux capture-pane -p -J; kill $pid
    for _ in $(seq 80); do tmux has-session 2>/dev/null || break; sleep 0.25; done
    tmux kill-server; sleep 2`;
  const firstRun = {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: ["dummy"] },
    projects: { "{{PROJECT}}": { hasTrustDialogAccepted: true } },
  };
  const scenario = {
    files: { "~/.claude.json": firstRun },
    agents: { main: ["ls", "touch a"] },
    command: ["bash", "-c", script],
  };
  const report = await runClaude(withStagefence({ ...scenario, timeoutSeconds: 200 }, ["--resident", "--status-line"]));
  expect(report.stdout).not.toContain("NEVER SEEN");
  expect(outcomes(report)).toEqual(["ran", "refused"]);
  expect(report.stdout).toMatch(/\/stage allow \w{6}/);
});

const INSTALL_PLUGIN = [
  `claude plugin validate ${supplies.installed}/node_modules/stagefence/dist`,
  `claude plugin marketplace add ${supplies.installed}/node_modules/stagefence/dist`,
  "claude plugin install stagefence@stagefence",
].join("\n");

const WITH_PLUGIN = {
  fixture: true,
  args: BYPASS,
  setup: INSTALL_PLUGIN,
  agents: { main: [PUSH, "git status"] },
  after: LOG,
};

test.each([
  ["alone, with no package", { ...WITH_PLUGIN, files: { ".claude/stagefence.json": { defaultStage: "implement" } } }],
  ["beside the project's hook", withStagefence(WITH_PLUGIN)],
  ["beside the project's server", withStagefence(WITH_PLUGIN, ["--resident"])],
  [
    "where the project's hook is not loaded",
    withStagefence({ ...WITH_PLUGIN, args: [...BYPASS, "--setting-sources", "user"] }),
  ],
])("the plugin %s judges and logs each call once", async (_, scenario) => {
  const report = await runClaude(scenario);
  expect(outcomes(report)).toEqual(["refused", "ran"]);
  expect(report.calls[0].result).toContain("Bash(git push:*)");
  expect(subjects(report.after)).toEqual([PUSH, "git status"]);
});

test("the plugin answers /stagefence:stage with no model turn", async () => {
  const report = await runClaude({ ...WITH_PLUGIN, prompt: "/stagefence:stage review", after: "" });
  expect(report.calls).toEqual([]);
  expect(report.stdout).toMatch(/review.*this conversation/);
});
