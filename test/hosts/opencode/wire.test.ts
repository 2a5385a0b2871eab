import { expect, test } from "vitest";
import { scratchProject } from "../../support/scratch";
import { hookOf } from "../support";

const project = scratchProject({
  ".env": "",
  "~/key": "",
  ".claude/stagefence.json": { version: 1, defaultStage: "implement", agents: { plan: "read-only" } },
});
const hook = hookOf("opencode", project);
const mcpServers = ["git", "git_hub", "a.b", "read"];

test.each([
  ["git_log", {}, "mcp__git__log"],
  ["git_hub_merge", {}, "mcp__git_hub__merge"],
  ["a_b_run", {}, "mcp__a.b__run"],
  ["read_mcp_resource", {}, "ReadMcpResourceTool"],
  ["my_tool", {}, "my_tool"],
  ["write", { filePath: "~/a" }, "write ~/a"],
  ["grep", { pattern: "a", include: "*.pem" }, "search .; read *.pem"],
  ["bash", { command: "ls", workdir: "/srv" }, "$ ls in /srv"],
  ["task", { subagent_type: "a", prompt: "See @.env. Ask @ann, me@.env" }, "Agent(a); read .env"],
  [
    "task",
    { subagent_type: "a", prompt: "@~/key,@../home/key" },
    `Agent(a); read ${project.home}/key; read ${project.home}/key`,
  ],
  ["edit", {}, `The edit call's "filePath" is missing.`],
])("%s %j", (tool, args, meaning) => expect(hook.meaning(hook.payload(tool, args, { mcpServers }))).toBe(meaning));

test.each([
  [{ session: { agent: "build" }, ancestors: [] }, true],
  [{ session: { agent: "plan" }, ancestors: [] }, false],
  [{ session: { agent: "general", parentID: "1" }, ancestors: [{ id: "1", agent: "build" }] }, true],
  [{ session: { agent: "general", parentID: "1" }, ancestors: [{ id: "1", agent: "plan" }] }, false],
])("the caller %j may write: %s", (caller, writes) => {
  expect(hook.refusal(hook.shell("touch a", caller)) === undefined).toBe(writes);
});
