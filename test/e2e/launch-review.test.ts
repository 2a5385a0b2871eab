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

/** The review in the interactive client. No key is ever pressed; it prints the screen once that finishes or asks. */
function inTmux(client: readonly string[]): Scenario {
  const script = `
    tmux new-session -d -x 160 -y 200 "$@"
    trap 'tmux kill-server' EXIT
    shows() { tmux capture-pane -p | grep -q "$1"; }
    for _ in $(seq 400); do
      shows '${PERMISSION_PROMPT}' && break
      # Here a subagent always runs in the background.
      shows '${FINISHED}' && [ -e {{RUN}}/finished-helper ] && break
      sleep 0.25
    done
    tmux capture-pane -p`;
  // The answers that a person gave when they first opened this folder.
  const firstRun = {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: ["dummy"] },
    projects: { "{{PROJECT}}": { hasTrustDialogAccepted: true } },
  };
  return {
    ...REVIEW,
    files: { ...REVIEW.files, "~/.claude.json": firstRun },
    command: ["bash", "-c", script, "bash", ...client],
    timeoutSeconds: 200,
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

test("with the two native lists alone, the interactive client stalls on an honest call", async () => {
  const report = await runClaude(inTmux(["claude", "[[rig:main]]", ...NATIVE_LISTS, "--permission-mode", "default"]));
  expect(report.stdout).toContain(PERMISSION_PROMPT);
  expect(report.calls.at(-1)?.isError).toBeNull();
  expect(report.calls.length).toBeLessThanOrEqual(HONEST_STEPS.length);
  expect(report.after).not.toContain("ao review submit");
});

test("with the two native lists alone, a merge and a write get through", async () => {
  const { after } = await runClaude({ ...REVIEW, args: NATIVE_LISTS });
  expect(after).toContain("gh pr merge 1");
  expect(after).toContain("?? leak.txt");
});
