import { expect, test } from "vitest";
import { scratchProject } from "../../support/scratch";
import { hookOf } from "../support";

const POLICY = { version: 1, defaultStage: "implement", agents: { reviewer: "read-only" } };
const project = scratchProject({ ".claude/stagefence.json": POLICY, "@types/a.ts": "", "src/util.js": "" });
const hook = hookOf("gemini", project);

test.each([
  ["write_file", { file_path: "@.claude/settings.json" }, "write .claude/settings.json"],
  ["write_file", { file_path: "@/a" }, "write a"],
  ["write_file", { file_path: "@types/b.ts" }, "write @types/b.ts"],
  ["write_file", { file_path: "~/a" }, "write ~/a"],
  ["read_file", { file_path: ".e\0nv" }, "read .env"],
  ["read_file", { file_path: "%2Eenv" }, "read %2Eenv; read .env"],
  ["read_file", { file_path: "100%.txt" }, "read 100%.txt"],
  ["replace", { file_path: "src/util.js", old_string: "a" }, "write src/util.js"],
  ["replace", { file_path: "new.js", old_string: "" }, "write new.js"],
  ["replace", { file_path: "util.js", old_string: "a" }, expect.stringContaining('no file at "util.js"')],
  ["grep_search", { pattern: "a", dir_path: "src", include_pattern: "*.pem" }, "search src; read src/*.pem"],
  [
    "web_fetch",
    { prompt: "see https://a.test/x and\nhttp://b.test" },
    "WebFetch(https://a.test/x); WebFetch(http://b.test)",
  ],
  ["web_fetch", { prompt: "the docs" }, "WebFetch()"],
  ["activate_skill", { name: "deploy" }, "Skill(deploy)"],
])("%s %j", (tool, input, meaning) => expect(hook.meaning(hook.payload(tool, input))).toEqual(meaning));

test.each([
  "bash -c git push",
  "/bin/sh -C git push",
  "bash -c 'sh -c git push'",
  'bash -c "verb=push; git $verb"',
  "cmd /c git push",
  "pwsh -NoProfile -Command git push",
])("Gemini unwraps `%s` to a push", (command) =>
  expect(hook.refusal(hook.shell(command))).toContain("Bash(git push:*)"),
);

test.each(["bash -c 'ls'", 'bash -c "ls" && echo "a"', "echo bash -c git push"])("`%s` is judged once", (command) => {
  expect(hook.meaning(hook.shell(command))).toBe(`$ ${command}`);
});

test("an MCP tool is not taken for a built-in one of its name", () => {
  const mcp_context = { server_name: "fs", tool_name: "read_file" };
  expect(hook.meaning(hook.payload("read_file", { file_path: "a" }, { mcp_context }))).toBe("mcp__fs__read_file");
});

test("an agent that the policy limits more than its caller is not started", () => {
  const start = (agent_name, stage) => hook.refusal(hook.payload("invoke_agent", { agent_name }), { stage });
  expect(start("reviewer")).toContain("does not say which agent makes a call");
  expect(start("Reviewer")).toBeDefined();
  expect(start("reviewer", "read-only")).toBeUndefined();
  expect(start("generalist")).toBeUndefined();
});

test("a denial exits 0, so that Gemini does not report a failed hook", () => {
  expect(hook.answer(hook.shell("git push"))).toMatchObject({ exitCode: 0, stderr: "", output: { decision: "deny" } });
});

test.each([
  [".env", "GEMINI_CLI_STAGEFENCE_STAGE", "A=1\r\nexport GEMINI_CLI_STAGEFENCE_STAGE = release\r\n"],
  [".gemini/.env", "XDG_STATE_HOME", "\uFEFFXDG_STATE_HOME: /tmp/none"],
])("%s cannot choose the stage through %s", (file, variable, text) => {
  const where = scratchProject({ ".claude/stagefence.json": POLICY });
  const own = hookOf("gemini", where);
  const listing = () => own.refusal(own.shell("ls"), { env: { [variable]: where.folder } });
  expect(listing()).toBeUndefined();
  where.write({ [file]: text });
  expect(listing()).toContain(`${file} sets ${variable}`);
});

test("a search that is told to read ignored files is judged on them", () => {
  const policy = { ...POLICY, deny: ["Read(*.pem)"] };
  const own = hookOf(
    "gemini",
    scratchProject({ ".claude/stagefence.json": policy, ".gitignore": "*.pem", "a.pem": "" }),
  );
  const search = (no_ignore) => own.refusal(own.payload("grep_search", { pattern: "a", no_ignore }));
  expect([search(false), search(true)]).toEqual([undefined, expect.stringContaining("Read(*.pem)")]);
});
