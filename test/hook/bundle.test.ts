import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { answerIn } from "../support/deciding";
import { CHECKOUT, scratchProject } from "../support/scratch";

const code = readFileSync(`${CHECKOUT}/dist/hook-main.cjs`, "utf8");

test("the hook holds nothing that only the CLI needs", () => {
  expect(code).not.toMatch(/commander\.|<!doctype|modelcontextprotocol|clack/i);
});

test("it holds nothing that could reach the network", () => {
  expect(code).not.toMatch(/require\("(node:)?(net|tls|https?|http2|dns|dgram)"\)/);
});

test.each(["git push", "git status", "rm .claude/stagefence.json", "echo $("])(
  "it answers %j as the source does",
  (command) => {
    const project = scratchProject({ ".claude/stagefence.json": { defaultStage: "implement" } });
    const payload = project.payload("Bash", { command }, { tool_use_id: command });
    const { stdout, stderr, exitCode } = answerIn(project, payload);
    expect(project.hook(payload)).toMatchObject({ stdout, stderr, status: exitCode });
  },
);
