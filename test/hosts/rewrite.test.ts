import { describe, expect, test } from "vitest";
import { thisMachine } from "../../src/system/disk";
import { scratchProject } from "../support/scratch";
import { hookOf, WIRES } from "./support";

const SANDBOXED = {
  kind: "decision",
  decision: { verdict: "allow", mode: "enforce", rewrite: { command: "wrapped" } },
};

test.each([
  [
    "codex",
    {
      hookSpecificOutput: {
        hookEventName: "PreToolUse",
        permissionDecision: "allow",
        updatedInput: { command: "wrapped" },
      },
    },
  ],
  ["gemini", { hookSpecificOutput: { hookEventName: "BeforeTool", tool_input: { command: "wrapped" } } }],
  ["opencode", { args: { command: "wrapped" } }],
])("%s is told the command that runs in the sandbox", (name, output) => {
  const hook = hookOf(name, scratchProject());
  const { stdout, exitCode } = WIRES[name].host.reply(hook.event(hook.shell("make")), SANDBOXED);
  expect([JSON.parse(stdout), exitCode]).toEqual([output, 0]);
});

function obstacle(name, files, { command = "make", trusted = [] } = {}) {
  const project = scratchProject(files);
  const hook = hookOf(name, project);
  const place = { machine: thisMachine(project.env), root: project.root, start: project.root };
  return WIRES[name].host.obstacleToRewrite(hook.event(hook.shell(command)), place, trusted);
}

describe.each([
  ["codex", "PreToolUse", ".codex/hooks.json"],
  ["codex", "PreToolUse", "~/.codex/hooks.json"],
  ["gemini", "BeforeTool", ".gemini/settings.json"],
  ["gemini", "BeforeTool", "~/.gemini/extensions/a/hooks/hooks.json"],
])("%s, with a %s hook in %s", (name, event, file) => {
  const files = (command, matcher) => ({ [file]: { hooks: { [event]: [{ matcher, hooks: [{ command }] }] } } });

  test("another's could undo the sandbox, unless it is trusted or for other tools", () => {
    expect(obstacle(name, files("shorten"))).toContain('"shorten"');
    expect(obstacle(name, files("~/stagefence/hook.sh", ".*"))).toContain("hook.sh");
    expect(obstacle(name, files("shorten"), { trusted: ["short"] })).toBeUndefined();
    expect(obstacle(name, files("shorten", "apply_patch|write_file"))).toBeUndefined();
    expect(obstacle(name, files(`npx stagefence hook --host ${name}`))).toBeUndefined();
  });
});

test("so could a hook in Codex's config.toml, and Gemini's own unwrapping", () => {
  expect(obstacle("codex", { "~/.codex/config.toml": "[[hooks.PreToolUse]]\n" })).toContain("another hook");
  expect(obstacle("gemini", {}, { command: "bash -c make all" })).toContain("cut the shell's name off");
});
