import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchProject } from "../../support/scratch";
import { hookOf, patch } from "../support";

const project = scratchProject({
  ".claude/stagefence.json": {
    version: 1,
    defaultStage: "implement",
    agents: { reviewer: { stage: "read-only", delegates: ["fixer"] } },
    deny: ["mcp__my-notes__save-note", "Edit(vault/**)"],
  },
});
const hook = hookOf("codex", project);
const patching = (command, more) => hook.payload("apply_patch", { command }, more);

test.each([
  [patch("*** Update File: a", "*** Move to: ../b", "@@", "-x", "+y"), `write a; write ${project.folder}/b`],
  [patch("*** Add File: a", "+x", "  *** Delete File: b  "), "write a; write b"],
  [patch("*** Add File: a b.txt\r", "+x\r"), "write a b.txt"],
  [patch("*** Add File: notes.md", "+*** Delete File: quoted"), "write notes.md"],
  [patch("*** Add File: ~/a", "+x"), "write ~/a"],
  [patch(), "The patch names no file."],
])("the patch %j", (text, meaning) => expect(hook.meaning(patching(text))).toBe(meaning));

test("a patch is refused for any of its paths, from the folder that the call names", () => {
  const move = patch("*** Update File: a", "*** Move to: b", "@@", "-x", "+y");
  expect(hook.refusal(patching(move))).toBeUndefined();
  expect(hook.refusal(patching(move.replace(": b", ": vault/b")))).toContain("Edit(vault/**)");
  expect(hook.refusal(patching(move, { cwd: join(project.root, "vault") }))).toContain("Edit(vault/**)");
});

test.each([
  ["collaborationfollowup_task", "SendMessage"],
  ["collaborationinterrupt_agent", "TaskStop"],
  ["multi_agent_v1send_input", "SendMessage"],
  ["request_user_input_async", "AskUserQuestion"],
  ["collaborationlaunch", "collaborationlaunch"],
])("%s is %s", (tool, meaning) => expect(hook.meaning(hook.payload(tool, {}))).toBe(meaning));

test("a rule for an MCP tool holds though Codex drops the hyphens", () => {
  expect(hook.refusal(hook.payload("mcp__my_notes__save_note", {}))).toContain("mcp__my-notes__save-note");
});

/** Writes a subagent's transcript, and gives the fields of its calls. */
function subagent(id, role, parent, depth) {
  const source = { subagent: { thread_spawn: { parent_thread_id: parent, depth, agent_role: role } } };
  const file = `.codex/sessions/2026/12/27/rollout-2026-12-27T13-13-08-${id}.jsonl`;
  const line = { type: "session_meta", payload: { id, session_id: "main", cwd: project.root, source } };
  project.write({ [`~/${file}`]: `${JSON.stringify(line)}\n{}\n` });
  return { session_id: "main", agent_id: id, agent_type: role ?? "default", transcript_path: join(project.home, file) };
}

test("an agent's stage binds it and those that it starts, but neither a delegate nor a sibling", () => {
  const reviewer = subagent("r", "reviewer", "main", 1);
  expect(hook.refusal(hook.payload("collaborationspawn_agent", {}, reviewer))).toBeUndefined();
  const writes = (caller) => hook.refusal(hook.shell("touch a", caller)) === undefined;
  expect(writes(reviewer)).toBe(false);
  expect(writes(subagent("child", null, "r", 2))).toBe(false);
  expect(writes(subagent("grandchild", null, "child", 3))).toBe(false);
  expect(writes(subagent("fixer", "fixer", "r", 2))).toBe(true);
  expect(writes(subagent("sibling", null, "main", 1))).toBe(true);
  expect(writes(subagent("orphan", null, "gone", 2))).toBe(false);
  expect(writes({ session_id: "main", agent_id: "no-transcript" })).toBe(false);
});
