import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { scratchProject } from "../support/scratch";
import { HOST_NAMES, hookOf, recordedPayloads } from "./support";

const POLICY = ".claude/stagefence.json";

/** What each recorded call means, in the order of its file. Each is a different call. */
const MEANINGS = {
  codex: [
    "$ touch in-sub in sub",
    "$ echo $0",
    "write new.txt; write a.txt; write sub/b.txt; write c.txt",
    "$ apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: via-shell.txt\n+x\n*** End Patch\nEOF",
    "write via-shell.txt",
    "read x.png",
    "mcp__my_notes__save_note",
    "ReadMcpResourceTool",
    "ListAgents",
    "Agent(reviewer)",
    "TaskOutput",
    "$ touch P_deny",
    "Agent(default)",
    "ScheduleWakeup",
    "TaskGet",
  ],
  gemini: [
    "$ touch in-sub in sub",
    "write new.txt",
    "write a.txt",
    "read a.txt",
    "search .",
    "read .",
    "read sub",
    "WebFetch(http://127.0.0.1:8787/page)",
    "WebSearch(P_deny)",
    "mcp__my-notes__save_note",
    "TodoWrite",
    "Agent(generalist)",
    "$ touch P_deny",
    "SubagentHandback",
  ],
  opencode: [
    "$ touch P_deny",
    "$ touch in-sub in sub",
    "read a.txt",
    "write a.txt",
    "write new.txt",
    "search .",
    "read .",
    "WebFetch(http://127.0.0.1:8787/P_deny)",
    "mcp__my-notes__save_note",
    "ReadMcpResourceTool",
    "Agent(reviewer)",
    "write a.txt; write sub/b.txt",
  ],
};

const BEYOND_READING = /^(?:write |\$ (?:touch|apply_patch)|Web|mcp__|ReadMcp)/;

describe.each(HOST_NAMES)("%s", (name) => {
  const policy = {
    version: 1,
    defaultStage: "implement",
    stages: { asking: { default: "allow", ask: ["Bash(ls:*)"] } },
  };
  const project = scratchProject({ [POLICY]: policy, "a.txt": "a", "sub/b": "" });
  const hook = hookOf(name, project);
  // OpenCode's plugin adds the servers' names.
  const recorded = recordedPayloads(name, project).map((payload) => ({ ...payload, mcpServers: ["my-notes"] }));
  const calls = recorded.filter((payload) => hook.event(payload).kind !== "other");

  test("each recorded call is read in the words of the rules", () => {
    expect([...new Set(calls.map(hook.meaning))]).toEqual(MEANINGS[name]);
  });

  test("a read-only stage refuses just those that do more than read", () => {
    const refused = calls.filter((payload) => hook.refusal(payload, { stage: "read-only" }));
    expect(refused.map(hook.meaning)).toEqual(calls.map(hook.meaning).filter((text) => BEYOND_READING.test(text)));
  });

  test("what is allowed gets no output, and nor does an event that is no call", () => {
    for (const payload of recorded) expect(hook.answer(payload)).toEqual({ stdout: "", stderr: "", exitCode: 0 });
  });

  test("a push is refused, with the reason", () => {
    expect(hook.refusal(hook.shell("bash -c 'git -C . push'"))).toMatch(/denied by stage "implement".*git -C \. push/s);
  });

  test("ask denies", () => {
    expect(hook.refusal(hook.shell("ls"), { stage: "asking" })).toMatch(/cannot put a hook's question to the user/);
  });

  test("audit mode blocks nothing", () => {
    expect(hook.answer(hook.shell("git push"), { audit: true })).toEqual({ stdout: "", stderr: "", exitCode: 0 });
  });

  test.each(["launch_rocket", "ls", "Read", "constructor"])(
    "an unknown tool, %s, is refused under default deny",
    (tool) => {
      expect(hook.refusal(hook.payload(tool, {}), { stage: "read-only" })).toMatch(/denied by stage "read-only"/);
      expect(hook.refusal(hook.payload(tool, {}))).toBeUndefined();
    },
  );

  test.each([
    ["", /is empty/],
    ['{"tool_name":', /not valid JSON/],
    ["[]", /not a JSON object/],
    ["{}", /is missing/],
    [hook.shell(7), /"command" is not a string/],
  ])("the payload %j blocks, with status 2", (payload, cause) => {
    expect(hook.refusal(payload)).toMatch(cause);
    expect(hook.answer(payload)).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(cause) });
  });

  test("a call in Claude Code's format is not let through", () => {
    const payload = project.payload("Bash", { command: "git push" });
    expect(hook.refusal(payload, { stage: "read-only" })).toBeDefined();
  });

  test("a broken policy blocks every call", () => {
    const broken = hookOf(name, scratchProject({ [POLICY]: '{ "version": 1,' }));
    expect(broken.refusal(broken.shell("ls"))).toContain("stagefence.json");
  });

  test("neither the payload's folder nor Claude Code's variable chooses the project", () => {
    const other = scratchProject({ [POLICY]: { version: 1, defaultStage: "release" } }).root;
    const payload = hook.shell(`git -C ${project.root} push`, { cwd: other, directory: other });
    expect(hook.refusal(payload, { env: { CLAUDE_PROJECT_DIR: other } })).toMatch(/stage "implement"/);
  });

  test("STAGEFENCE_STAGE counts only where the client hands it on faithfully", () => {
    const refusal = hook.refusal(hook.shell("git push"), { env: { STAGEFENCE_STAGE: "release" } });
    expect(refusal === undefined).toBe(name === "opencode");
  });

  test("the log names the host", () => {
    const logs = join(project.folder, "logs");
    hook.answer(hook.shell("git push"), { env: { STAGEFENCE_LOG_DIR: logs } });
    const [file] = readdirSync(logs).filter((entry) => entry.endsWith(".jsonl"));
    expect(JSON.parse(readFileSync(join(logs, file), "utf8"))).toMatchObject({
      host: name,
      tool: "Bash",
      verdict: "deny",
    });
  });
});
