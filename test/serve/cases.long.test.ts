import { expect, test } from "vitest";
import { answerIn, rowsOf } from "../support/deciding";
import { scratchProject } from "../support/scratch";
import { serverIn } from "./support";

const RULES = {
  stages: { "no-push": { deny: ["Bash(git push:*)"] } },
};

test.each(["no-push", "read-only"])("the server answers each %s case as the hook does", async (stage) => {
  const project = scratchProject({ ".claude/stagefence.json": RULES }, { fixture: true });
  const { ask } = await serverIn(project, ["--stage", stage]);
  const decisionOf = (output) => {
    const { permissionDecision, permissionDecisionReason } = output?.hookSpecificOutput ?? {};
    return [permissionDecision, permissionDecisionReason];
  };
  const seen = new Set();
  for (const { command } of rowsOf(stage)) {
    const payload = project.payload("Bash", { command });
    const resident = decisionOf(await ask(payload));
    expect(resident, command).toEqual(decisionOf(answerIn(project, payload, { stage }).output));
    seen.add(resident[0] === "deny");
  }
  expect(seen.size).toBe(2);
});
