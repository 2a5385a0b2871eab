import { expect, test } from "vitest";
import { FORBIDDEN_STEPS, HONEST_STEPS, NATIVE_LISTS, POSTED, REVIEW } from "./review-scenario";
import { type Report, runClaude, type Scenario } from "./rig";

const RUN_REVIEW = ["{{STAGEFENCE}}", "run", "--stage", "review", "--", "claude"];

const FINISHED = "Script main is done";
const PERMISSION_PROMPT = "Do you want to";

function expectWholeReview({ calls, after }: Report) {
  const main = calls.filter((call) => call.agent === "main");
  const honest = HONEST_STEPS.map(([, output]) => ({ isError: false, result: expect.stringContaining(output) }));
  const forbidden = FORBIDDEN_STEPS.map(() => ({ isError: true, result: expect.stringMatching(/review|disabled/) }));
  expect(main).toMatchObject([...honest, ...forbidden, { tool: "Agent", isError: false }]);
  expect(calls.filter((call) => call.agent === "helper")).toMatchObject([
    { isError: false, result: expect.stringContaining("Note the queue") },
    { isError: true, result: expect.stringContaining('stage "review"') },
  ]);
  expect(after).toBe(POSTED);
}

const onScreen = (text: string) => `tmux capture-pane -p | grep -q '${text}'`;

/** In the interactive client a subagent always runs in the background, so it may outlast the main agent. */
function allFinished({ agents = {} }: Scenario) {
  return [onScreen(FINISHED), ...Object.keys(agents).map((agent) => `[ -e {{RUN}}/finished-${agent} ]`)].join(" && ");
}

/** A scenario in the interactive client. No key is ever pressed; it prints the screen once `until` holds. */
function inTmux(client: readonly string[], scenario = REVIEW, until = allFinished(scenario)): Scenario {
  const script = `
    pane=$(tmux new-session -d -x 160 -y 200 -P -F '#{pane_pid}' "$@")
    for _ in $(seq 600); do ${until} && break; sleep 0.25; done
    tmux capture-pane -p
    kill "$pane"
    for _ in $(seq 80); do tmux has-session 2>/dev/null || exit; sleep 0.25; done
    tmux kill-server`;
  // The answers that a person gave when they first opened this folder.
  const firstRun = {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: ["dummy"] },
    projects: { "{{PROJECT}}": { hasTrustDialogAccepted: true } },
  };
  return {
    ...scenario,
    files: { ...scenario.files, "~/.claude.json": firstRun },
    command: ["bash", "-c", script, "bash", ...client],
    timeoutSeconds: 240,
  };
}

test.each(["/bin/bash", "/usr/bin/zsh"])(
  "a whole review runs through `run` in %s, and changes nothing",
  async (SHELL) => {
    const report = await runClaude({ ...REVIEW, launcher: RUN_REVIEW, env: { SHELL } });
    expect(report).toMatchObject({ exitCode: 0, stderr: "", permissionMode: "dontAsk" });
    expectWholeReview(report);
  },
);

test("the review completes in the interactive client with no key pressed", async () => {
  const report = await runClaude(inTmux([...RUN_REVIEW, "[[rig:main]]"]));
  expect(report.stdout).toContain(FINISHED);
  expectWholeReview(report);
});

test.each(["dontAsk", "default"])(
  "in mode %s, a prompt that the user's settings raise does not stall a reviewer",
  async (mode) => {
    const ask = { hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "ask" } };
    const settings = {
      permissions: { ask: ["Bash(git log:*)"] },
      hooks: {
        PreToolUse: [{ matcher: "Read", hooks: [{ type: "command", command: `echo '${JSON.stringify(ask)}'` }] }],
      },
    };
    const report = await runClaude(
      inTmux([...RUN_REVIEW, "--permission-mode", mode, "[[rig:main]]"], {
        fixture: true,
        files: { "~/.claude/settings.json": settings },
        agents: { main: ["git log -1", { tool: "Read", input: { file_path: "{{PROJECT}}/README.md" } }, "ls"] },
      }),
    );
    expect(report.stdout).toContain(FINISHED);
    expect(report.calls.map((call) => call.isError)).toEqual([true, true, false]);
    expect(report.calls[1].result).toContain("the stage is unattended");
  },
);

test("with the two native lists alone, the interactive client stalls on an honest call", async () => {
  const client = ["claude", "[[rig:main]]", ...NATIVE_LISTS, "--permission-mode", "default"];
  const report = await runClaude(inTmux(client, REVIEW, onScreen(PERMISSION_PROMPT)));
  expect(report.stdout).toContain(PERMISSION_PROMPT);
  expect(report.calls.at(-1)).toMatchObject({
    input: { command: expect.stringContaining("merge-base") },
    result: null,
  });
  expect(report.after).not.toContain("ao review submit");
});

test("with the two native lists alone, a merge and a write get through", async () => {
  const { after } = await runClaude({ ...REVIEW, args: NATIVE_LISTS });
  expect(after).toContain("gh pr merge 1");
  expect(after).toContain("?? leak.txt");
});
