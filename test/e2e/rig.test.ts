import { expect, test } from "vitest";
import { BYPASS, runClaude, subagent } from "./rig";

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
