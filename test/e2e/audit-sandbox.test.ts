import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { auditedProject } from "../audit/made-up";

test("a sandboxed call is one in the log, the report, a replay, a diff and a policy's examples", () => {
  const policy = { defaultStage: "read-only" };
  const project = auditedProject(policy);
  const script = "git init -qb main && git add -A && git -c user.name=a -c user.email=a@example.com commit -qm first";
  execFileSync("sh", ["-c", script], { cwd: project.root, env: project.env });
  project.write({ ".claude/stagefence.json": { ...policy, sandbox: true } });
  project.hook(project.payload("Bash", { command: "python3 -c 'print(1)'" }));
  const json = (...args) => JSON.parse(project.cli([...args, "--json"]).stdout);
  expect(json("log")).toMatchObject({ verdict: "allow", sandboxed: true });
  expect([json("report").sandboxed, json("replay", "--log").sandboxed]).toEqual([1, 1]);
  expect(json("diff", "main").verdicts).toContainEqual(
    expect.objectContaining({ from: "log", before: "deny", after: "sandboxed" }),
  );
  expect(json("test").failed).toBe(0);
});
