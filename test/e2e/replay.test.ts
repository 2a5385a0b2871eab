import { expect, test } from "vitest";
import { BYPASS, runClaude, subagent, withStagefence } from "./rig";

const agent = (name) => `---\nname: ${name}\ndescription: An agent.\n---\nWork.`;

test("a replay of the real client's transcripts agrees with what the hook logged", async () => {
  const report = await runClaude(
    withStagefence(
      {
        fixture: true,
        files: {
          ".claude/stagefence.json": { defaultStage: "implement", agents: { scout: "read-only" } },
          ".claude/agents/lead.md": agent("lead"),
          ".claude/agents/scout.md": agent("scout"),
        },
        args: [...BYPASS, "--agent", "lead"],
        agents: {
          main: ["cd src && ls", subagent("first", "scout"), "git push"],
          first: ["git status", subagent("second")],
          second: ["touch made.txt"],
        },
        after: "echo [; {{STAGEFENCE}} report --json; echo ,; {{STAGEFENCE}} replay --json; echo ]",
      },
      ["--audit"],
    ),
  );
  const [logged, replayed] = JSON.parse(report.after);
  const callsByAgent = ({ byAgent }) =>
    Object.fromEntries(byAgent.map(({ agent, calls, deny }) => [agent, [calls, deny]]));
  for (const summary of [logged, replayed]) {
    expect(callsByAgent(summary)).toEqual({ lead: [3, 1], scout: [2, 0], "general-purpose": [1, 1] });
  }
  expect(replayed.byRule).toEqual(expect.arrayContaining(logged.byRule));
});
