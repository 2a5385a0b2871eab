import { expect, test } from "vitest";
import { MINUTE, talking } from "./talking";

const codeIn = ({ output }) => /\/stage allow (\w+)/.exec(output.systemMessage ?? "")?.[1];

test("a pass lets that exact call through once, on the record", () => {
  const { bash, type, cli } = talking();
  const refusal = bash("git push");
  expect(refusal.stderr).not.toContain(codeIn(refusal));
  expect(type(`allow ${codeIn(refusal)}`).reason).toContain("Bash(git push)");
  expect([bash("git push -f").exitCode, bash("git push", { session_id: "two" }).exitCode]).toEqual([2, 2]);
  expect(["a", "a", "b"].map((tool_use_id) => bash("git push", { tool_use_id }).exitCode)).toEqual([0, 0, 2]);
  expect(cli(["log", "--json"]).stdout).toContain(`"allowedOnce":"${codeIn(refusal)}"`);
});

test("one from a terminal is for the very content that was refused", () => {
  const { use, cli } = talking({ defaultStage: "read-only" });
  const write = (content) => use("Write", { file_path: "a.txt", content });
  expect(cli(["allow", codeIn(write("one"))]).status).toBe(0);
  expect([write("two").exitCode, write("one").exitCode, write("one").exitCode]).toEqual([2, 0, 2]);
});

test("it ends after an hour, and takes no code of another conversation", () => {
  const { bash, type } = talking();
  const code = codeIn(bash("git push"));
  expect(type(`allow ${code}`, { session_id: "two" }).reason).toMatch(/^Nothing was changed/);
  type(`allow ${code}`);
  expect(bash("git push", {}, { time: Date.now() + 61 * MINUTE }).exitCode).toBe(2);
});

test.each([
  ["review", "touch a"],
  ["implement", "git push; rm .claude/stagefence.json"],
  ["implement", "echo $("],
])("none is offered in %s for %j", (stage, command) => {
  const refusal = talking().bash(command, {}, { stage });
  expect([refusal.exitCode, codeIn(refusal)]).toEqual([2, undefined]);
});

test("none is offered against the client's own deny rules", () => {
  const { bash, write } = talking();
  write({ ".claude/settings.json": { permissions: { deny: ["Bash(wget:*)"] } } });
  const refusal = bash("bash -c 'wget a'");
  expect([refusal.exitCode, codeIn(refusal)]).toEqual([2, undefined]);
});
