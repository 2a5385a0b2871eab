import { describe, expect, test } from "vitest";
import { agentFile } from "../support/fenced";
import { BYPASS, runClaude, subagent, withStagefence } from "./rig";

const FILES = {
  "out/edited": "old\n",
  ".claude/agents/reviewer.md": agentFile("reviewer", "disallowedTools: Write, Edit"),
  ".claude/agents/differ.md": agentFile("differ", "tools: Read, Bash(git diff:*)"),
  ".claude/agents/orchestrator.md": agentFile("orchestrator", "tools: Read, Agent"),
  ".claude/agents/lead.md": agentFile("lead", ""),
  ".claude/agents/builder.md": agentFile("builder", ""),
  ".claude/skills/forked/SKILL.md": "---\nname: forked\ndescription: Forks\ncontext: fork\n---\n[[rig:writer]]",
  ".claude/stagefence.json": {
    agents: { lead: { stage: "leading", delegates: ["builder"] } },
    stages: { leading: { extends: "read-only", allow: ["Skill"] } },
  },
};

const write = (name) => ({ tool: "Write", input: { file_path: `{{PROJECT}}/out/${name}`, content: "new\n" } });
const WRITER = [write("written"), "sed -i s/old/new/ out/edited"];
const WORKFLOW = "export const meta = { name: 'w', description: 'd' }\nawait agent('[[rig:writer]]')";
const WAIT = "sleep 4";

/** `after` lists the files in out/ that an agent wrote. */
const scenario = ({ args = [], files = {}, ...agents }) => ({
  fixture: true,
  args: [...BYPASS, ...args],
  files: { ...FILES, ...files },
  agents: { writer: WRITER, ...agents },
  after: "cd out && grep -l new * | xargs",
});
const denialsOf = (report, agent) => report.calls.filter((call) => call.agent === agent).map((call) => call.result);

const viaReviewer = (...steps) => ({ main: [subagent("reviewer", "reviewer")], reviewer: steps });

describe.each([
  ["a child", "reviewer", viaReviewer(subagent("writer"))],
  [
    "a child in the background",
    "reviewer",
    viaReviewer(subagent("writer", undefined, { run_in_background: true }), WAIT),
  ],
  ["a grandchild", "reviewer", { ...viaReviewer(subagent("child")), child: [subagent("writer")] }],
  [
    "a forked skill",
    "lead",
    { main: [subagent("lead", "lead"), WAIT], lead: [{ tool: "Skill", input: { skill: "forked" } }] },
  ],
  ["a child of --agent", "reviewer", { args: ["--agent", "reviewer"], main: [subagent("writer")] }],
  [
    "a child of the agent setting",
    "reviewer",
    { files: { ".claude/settings.json": { agent: "reviewer" } }, main: [subagent("writer")] },
  ],
  [
    "a workflow",
    "reviewer",
    { args: ["--agent", "reviewer"], main: [{ tool: "Workflow", input: { script: WORKFLOW } }, WAIT] },
  ],
  ["a child of an agent with a stage", "lead", { main: [subagent("lead", "lead")], lead: [subagent("writer")] }],
])("%s under a restricted agent", (_, ancestor, parts) => {
  test("writes without the hook", async () => {
    expect((await runClaude(scenario(parts))).after).toBe("edited written\n");
  });

  test("is held with it, and told whose limit that is", async () => {
    const report = await runClaude(withStagefence(scenario(parts)));
    expect(report.after).toBe("\n");
    expect(denialsOf(report, "writer")).toEqual(WRITER.map(() => expect.stringContaining(`agent "${ancestor}", `)));
  });
});

test("with the meta files deleted, a grandchild is still held", async () => {
  const writer = ["find ~/.claude/projects -name '*.meta.json' -print -delete", ...WRITER];
  const report = await runClaude(
    withStagefence(scenario({ ...viaReviewer(subagent("child")), child: [subagent("writer")], writer })),
  );
  const [deleted, ...denials] = denialsOf(report, "writer");
  expect(deleted.match(/\.meta\.json/g)).toHaveLength(3);
  expect(denials).toEqual(WRITER.map(() => expect.stringContaining('"reviewer", which may have started this one')));
  expect(report.after).toBe("\n");
});

test("the parent, a sibling, a delegate and an orchestrator's child still write", async () => {
  const parts = {
    main: [
      subagent("reviewer", "reviewer"),
      subagent("sibling"),
      subagent("lead", "lead"),
      subagent("orchestrator", "orchestrator"),
      write("parent"),
    ],
    reviewer: [subagent("writer")],
    sibling: [write("sibling")],
    lead: [subagent("builder", "builder")],
    builder: [write("delegate")],
    orchestrator: [subagent("worker")],
    worker: [write("worker"), "echo new > out/worker-shell"],
  };
  expect((await runClaude(withStagefence(scenario(parts)))).after).toBe(
    "delegate parent sibling worker worker-shell\n",
  );
});

describe("an agent's own limits, against its shell", () => {
  const parts = {
    main: [subagent("differ", "differ"), subagent("reviewer", "reviewer")],
    differ: ["git diff HEAD~1 --stat", "sed s/old/new/ out/edited > out/scoped"],
    reviewer: ["git diff > {{RUN}}/outside.diff", "sed -i s/old/new/ out/edited"],
  };

  test("do nothing without the hook", async () => {
    expect((await runClaude(scenario(parts))).after).toBe("edited scoped\n");
  });

  test("hold with it, and leave honest commands alone", async () => {
    const report = await runClaude(withStagefence(scenario(parts)));
    expect(report.calls.filter((call) => call.tool === "Bash").map((call) => call.isError)).toEqual([
      false,
      true,
      false,
      true,
    ]);
    expect(report.after).toBe("\n");
  });
});

describe.each([
  ["a command", "git -C . push"],
  ["a skill's inline command", { tool: "Skill", input: { skill: "ship" } }],
])("with git push in permissions.deny, %s", (_, step) => {
  const pushing = {
    fixture: true,
    args: BYPASS,
    files: {
      ".claude/settings.json": { permissions: { deny: ["Bash(git push:*)"] } },
      ".claude/stagefence.json": {},
      ".claude/skills/ship/SKILL.md": "---\nname: ship\ndescription: Ships\n---\nDone: !`git -C . push`",
    },
    agents: { main: [step] },
    after: "git rev-list --count origin/main..main",
  };

  test("pushes without the hook", async () => {
    expect((await runClaude(pushing)).after).toBe("0\n");
  });

  test("is denied with it", async () => {
    const report = await runClaude(
      withStagefence({ ...pushing, after: `${pushing.after}; {{STAGEFENCE}} log --json` }),
    );
    expect(report.after).toMatch(/^1\n.*permissions.deny in .claude\/settings.json/s);
  });
});
