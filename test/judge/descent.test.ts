import { rmSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { agentFile, fencedProject } from "../support/fenced";

const FILES = {
  ".claude/agents/reviewer.md": agentFile("reviewer", "disallowedTools: Write, Edit"),
  ".claude/agents/boss.md": agentFile("boss", "disallowedTools: Write, Edit"),
  ".claude/agents/orchestrator.md": agentFile("orchestrator", "tools: Read, Agent, Bash(git log:*)"),
  ".claude/stagefence.json": {
    agents: { lead: { stage: "read-only", delegates: ["builder"] }, boss: { delegates: ["builder"] }, judge: "review" },
  },
};
const WRITES = ["Write:a.txt", "sed -i s/a/b/ a.txt"];
const stranger = { agentType: "worker", agentId: "no-meta-file" };

describe("with the host's meta files", () => {
  const project = fencedProject(FILES);

  test.each([
    ["reviewer", "deny"],
    ["reviewer > worker", "deny"],
    ["reviewer > worker > helper", "deny"],
    ["worker > reviewer > helper", "deny"],
    ["worker > helper", "allow"],
    ["orchestrator > worker", "allow"],
    ["lead", "deny"],
    ["Lead > worker", "deny"],
    ["REVIEWER > worker", "deny"],
    ["acme:lead > worker", "deny"],
    ["acme:reviewer > worker", "allow"],
    ["lead > builder", "allow"],
    ["lead > Builder > worker", "allow"],
    ["boss > builder", "allow"],
    ["lead > acme:builder", "deny"],
    ["lead > worker > builder", "deny"],
    ["lead > builder > lead", "deny"],
    ["reviewer > lead > builder", "deny"],
  ])("%s: %s", (chain, verdict) => {
    const caller = project.descendant(chain.split(" > "));
    expect(WRITES.map((step) => project.decide(step, caller).verdict)).toEqual([verdict, verdict]);
    expect(project.decide("git status", caller).verdict).toBe("allow");
  });

  test("a delegate is still bound by the active stage", () => {
    const caller = project.descendant(["lead", "builder"]);
    expect(project.decide("git push", caller, { stage: "implement" }).verdict).toBe("deny");
  });

  test.each([
    [["reviewer", "worker"], 'the disallowedTools of agent "reviewer", which started this one'],
    [["lead", "worker", "helper"], 'stage "read-only" of agent "lead", from which this one descends'],
  ])("the denial of %j names the ancestor", (chain, name) => {
    const decision = project.decide("Write:a.txt", project.descendant(chain));
    expect(decision.message).toContain(name);
    expect(decision.ancestors).toEqual(chain.slice(0, -1).reverse());
  });

  test("an unattended ancestor turns a question into a denial", () => {
    const decision = project.decide("gh pr view 1", project.descendant(["judge", "worker"]));
    expect(decision.verdict).toBe("allow");
    expect(project.decide("stagefence stage release", project.descendant(["judge", "worker"])).verdict).toBe("deny");
  });

  test("known ancestors, as in a replay, replace the meta files", () => {
    const free = project.descendant(["worker"]);
    expect(project.decide("Write:a.txt", { ...free, ancestors: ["reviewer"] }).verdict).toBe("deny");
    const bound = project.descendant(["reviewer", "worker"]);
    expect(project.decide("Write:a.txt", { ...bound, ancestors: [] }).verdict).toBe("allow");
  });

  test("a note binds no sibling, parent or workflow whose descent is known", () => {
    project.decide("Agent:worker", project.descendant(["reviewer"]));
    const callers = [{}, project.descendant(["worker"]), project.descendant(["worker"], "workflows/run/")];
    expect(callers.map((caller) => project.decide("Write:a.txt", caller).verdict)).toEqual(["allow", "allow", "allow"]);
  });
});

describe("the main agent's limits reach its subagents", () => {
  test.each(["Agent:worker", "Workflow:", "Skill:forked"])("once it has called %s", (start) => {
    const project = fencedProject(FILES);
    const child = project.descendant(["worker"]);
    expect(project.decide("Write:a.txt", child).verdict).toBe("allow");
    project.decide(start, { agentType: "reviewer" });
    expect(project.decide("Write:a.txt", child).verdict).toBe("deny");
    expect(project.decide("Write:a.txt", { ...child, conversation: "another" }).verdict).toBe("allow");
  });

  test.each([
    [undefined, "lead", "worker", "deny"],
    [undefined, "lead", "builder", "allow"],
    ["lead", undefined, "worker", "deny"],
    ["lead", "orchestrator", "worker", "allow"],
  ])("with the setting %s and --agent %s, a %s: %s", (agent, flag, type, verdict) => {
    const project = fencedProject({ ...FILES, ".claude/settings.json": { agent } });
    const options = { env: { CLAUDE_CODE_AGENT: flag } };
    expect(project.decide("Write:a.txt", project.descendant([type]), options).verdict).toBe(verdict);
  });
});

describe("when descent cannot be read", () => {
  test.each([
    ["is missing", undefined],
    ["is cut short", '{"agentType":"wor'],
    ["is no object", "[]"],
    ["has a depth but no parent", '{"agentType":"worker","spawnDepth":2}'],
    ["has other fields than today", '{"type":"worker","depth":2,"parent":"a0"}'],
    ["is its own parent", '{"agentType":"worker","spawnDepth":2,"parentAgentId":"a1"}'],
    ["names a parent that has none", '{"agentType":"worker","spawnDepth":2,"parentAgentId":"../gone"}'],
  ])("a subagent whose meta file %s gets the limits of all that were noted", (_, text) => {
    const project = fencedProject(FILES);
    const child = project.descendant(["reviewer", "worker"]);
    project.decide("Agent:worker", { agentType: "reviewer", agentId: "a0" });
    const meta = `${project.subagents}/agent-a1.meta.json`;
    if (text === undefined) rmSync(meta);
    else writeFileSync(meta, text);
    expect(project.decide("Write:a.txt", child).message).toContain('"reviewer", which may have started this one');
  });

  test("a restricted agent that started nobody binds nobody", () => {
    const project = fencedProject(FILES);
    project.decide("git status", { agentType: "reviewer", agentId: "r" });
    expect(project.decide("Write:a.txt", stranger).verdict).toBe("allow");
  });

  test("a call that is only checked leaves no note", () => {
    const project = fencedProject(FILES);
    project.decide("Agent:worker", { agentType: "reviewer", agentId: "r" }, { live: false });
    expect(project.decide("Write:a.txt", stranger).verdict).toBe("allow");
  });

  test("where no note can be kept, only agents of unknown descent get every agent's limits", () => {
    const project = fencedProject({ ...FILES, "~/.local/state": "a file in the way" });
    expect(project.decide("Agent:worker", { agentType: "reviewer", agentId: "r" }).verdict).toBe("allow");
    expect(project.decide("Write:a.txt", stranger).verdict).toBe("deny");
    expect(project.decide("Write:a.txt", project.descendant(["worker"])).verdict).toBe("allow");
  });
});
