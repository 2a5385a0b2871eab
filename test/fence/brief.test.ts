import { expect, test } from "vitest";
import { talking } from "./talking";

test.each([
  ["implement", /`git push`.*scratch files in \/tmp/s],
  ["review", /`gh pr review`.*Forbidden:.*`git push`.*Nobody is there/s],
  ["read-only", /commands that only read/],
  ["plan", /WebFetch/],
  ["release", /git push --force/],
])("the briefing of %s is short, and made of its rules", (stage, words) => {
  const text = talking().told("SessionStart", {}, { stage });
  expect(text).toMatch(words);
  expect(text.split(/\s+/).length).toBeLessThan(150);
});

test("it stays short for a policy of many rules", () => {
  const deny = Array.from({ length: 300 }, (_, index) => `Bash(tool${index} do some long thing:*)`);
  expect(talking({ deny, ask: deny }).told("SessionStart").split(/\s+/).length).toBeLessThan(150);
});

test("it comes again after compaction and at a change of stage, and not otherwise", () => {
  const { told, type, bash } = talking();
  told("SessionStart");
  expect([told("UserPromptSubmit"), bash("ls").stdout]).toEqual([undefined, ""]);
  expect(told("SessionStart", { source: "compact" })).toContain('"implement"');
  type("plan");
  expect(told("UserPromptSubmit")).toContain('"plan"');
  type("release");
  expect(bash("ls").output.hookSpecificOutput.additionalContext).toContain('"release"');
});

test("a subagent's has its own limits", () => {
  const { told } = talking({ agents: { critic: "read-only" } });
  expect(told("SubagentStart", { agent_id: "a", agent_type: "critic" })).toContain('"read-only"');
  expect(told("SubagentStart", { agent_id: "b", agent_type: "worker" })).not.toContain('"read-only"');
});

test("audit mode says nothing", () => {
  expect(talking({ mode: "audit" }).send({ hook_event_name: "SessionStart" }).stdout).toBe("");
});

test("a broken policy is told to the person at the start", () => {
  const { output, exitCode } = talking({ deny: 3 }).send({ hook_event_name: "SessionStart" });
  expect([exitCode, output.systemMessage]).toEqual([0, expect.stringContaining("will block every call")]);
});
