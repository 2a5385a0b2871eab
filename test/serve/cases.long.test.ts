import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { POLICY, SETTINGS } from "../setup/support";
import { answerIn, rowsOf } from "../support/deciding";
import { scratchProject } from "../support/scratch";
import { serverIn } from "./support";

const NO_PUSH = { stages: { "no-push": { deny: ["Bash(git push:*)"] } } };
const policyOf = (name) => readFileSync(new URL(`../cases/${name}.policy.json`, import.meta.url), "utf8");

/** Rows that can share a repository and a server. */
function groupsOf(rows) {
  const groups = new Map();
  for (const row of rows) {
    const key = JSON.stringify([row.stage, row.setup, row.settings, row.policy, row.env]);
    groups.set(key, [...(groups.get(key) ?? []), row]);
  }
  return [...groups.values()];
}

function decisionOf(output) {
  const { permissionDecision, permissionDecisionReason } = output?.hookSpecificOutput ?? {};
  return [permissionDecision, permissionDecisionReason];
}

test.each([
  ["no-push", NO_PUSH],
  ["read-only", NO_PUSH],
  ["stages", policyOf("stages")],
  ["reports", policyOf("stages")],
  ["teams", policyOf("teams")],
])("the server gives each of the %s cases the hook's verdict and message", async (name, usual) => {
  const verdicts = new Set();
  for (const rows of groupsOf(rowsOf(name))) {
    const [{ stage, setup = "", settings = {}, policy = usual, env: more }] = rows;
    const project = scratchProject({ [POLICY]: policy, [SETTINGS]: settings }, { fixture: true });
    execFileSync("bash", ["-ec", setup], { cwd: project.root, stdio: "ignore" });
    const env = { STAGEFENCE_STAGE: stage, ...more };
    const { ask, client } = await serverIn(project, [], env);
    for (const { id, command, tool = "Bash", input = { command } } of rows) {
      const placed = JSON.stringify(input).replaceAll("{{PROJECT}}", project.root).replaceAll("{{HOME}}", project.home);
      const payload = project.payload(tool, JSON.parse(placed));
      const resident = decisionOf(await ask(payload));
      expect(resident, id).toEqual(decisionOf(answerIn(project, payload, { env }).output));
      verdicts.add(resident[0] === "deny");
    }
    await client.close();
  }
  expect(verdicts.size).toBe(2);
});
