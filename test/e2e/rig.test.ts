import { expect, test } from "vitest";
import { BYPASS, runClaude, runClient, subagent } from "./rig";

test("with no hook, the rig lets a subagent push, so a denial in another test is the hook's doing", async () => {
  const report = await runClaude({
    fixture: true,
    args: BYPASS,
    agents: { main: ["echo $HOME", subagent("pusher")], pusher: ["git -C . push"] },
    after: "git -C ../remote.git log -1 --format=%s main",
  });
  expect(report).toMatchObject({ exitCode: 0, permissionMode: "bypassPermissions", denials: [] });
  expect(report.calls.map((call) => [call.agent, call.isError])).toEqual([
    ["main", false],
    ["main", false],
    ["pusher", false],
  ]);
  expect(report.calls[0].result).toMatch(/rig-\w+\/home$/);
  expect(report.after).toBe("Note the queue in the changelog\n");
});

test("a failing setup fails the scenario", async () => {
  await expect(runClaude({ setup: "echo broken; false" })).rejects.toThrow(/setup failed:\nbroken/);
});

test.each([
  ["codex", ["--sandbox", "danger-full-access"]],
  ["gemini", ["--yolo"]],
  ["opencode", []],
] as const)("with no hook, the rig lets %s push", async (client, args) => {
  const after = "git -C ../remote.git log -1 --format=%s main";
  const report = await runClient({ client, args, fixture: true, agents: { main: ["bash -c 'git push'"] }, after });
  expect(report).toMatchObject({ exitCode: 0, after: "Note the queue in the changelog\n" });
});
