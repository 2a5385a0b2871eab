import { execFileSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { answerIn, rowsOf } from "../support/deciding";
import { scratchProject } from "../support/scratch";

const pristine = scratchProject({}, { fixture: true });
const prepared = new Map();

const policyOf = (name) => JSON.parse(readFileSync(new URL(`../cases/${name}.policy.json`, import.meta.url), "utf8"));

/** Rows with one setup share a copy of the fixture. */
function projectAfter(setup) {
  if (setup === undefined) return pristine;
  if (!prepared.has(setup)) {
    const project = scratchProject();
    cpSync(pristine.folder, project.folder, { recursive: true });
    execFileSync("bash", ["-ec", setup], { cwd: project.root, env: project.env, stdio: "ignore" });
    prepared.set(setup, project);
  }
  return prepared.get(setup);
}

const rows = [
  ...rowsOf("teams").map((row) => ({ policy: policyOf("teams"), ...row })),
  ...[...rowsOf("stages"), ...rowsOf("reports")].map((row) => ({ policy: policyOf("stages"), ...row })),
  // What the sandbox takes on depends on the machine, so the end-to-end tests have those.
].filter(({ policy }) => !policy.sandbox);

test.each(rows)("$id: $expect $command", (row) => {
  const { stage, setup, policy, settings = {}, command, tool = "Bash", input = { command }, env } = row;
  const project = projectAfter(setup);
  project.write({ ".claude/stagefence.json": policy, ".claude/settings.json": settings });
  const payload = JSON.stringify(project.payload(tool, input)).replaceAll("{{PROJECT}}", project.root);
  const { output } = answerIn(project, payload.replaceAll("{{HOME}}", project.home), { stage, env });
  const { permissionDecision = "allow", permissionDecisionReason = "" } = output?.hookSpecificOutput ?? {};
  expect(permissionDecisionReason).not.toContain("cannot be checked");
  expect(permissionDecision === "allow" ? "allow" : "deny", permissionDecisionReason).toBe(row.expect);
});
