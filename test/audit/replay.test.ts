import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { recordedRoot, relocation } from "../../src/audit/replay/relocate";
import { Progress } from "../../src/cli/replay/progress";
import { transcriptFolderName } from "../../src/hosts/claude-code/transcripts/line";
import { thisMachine } from "../../src/system/disk";
import { agentResult, auditedProject, jsonl, record, use } from "./made-up";

const IMPLEMENT = { defaultStage: "implement" };

const start = (type, id, more) => use(["Task", { subagent_type: type, prompt: "Go." }], { id, ...more });
const by = (agentId) => ({ agentId, isSidechain: true });
const echo = (line, agentId, parentToolUseID) => ({
  type: "progress",
  sessionId: "talk",
  parentToolUseID,
  data: { type: "agent_progress", agentId, message: line },
});
const callsByAgent = ({ byAgent }) => Object.fromEntries(byAgent.map(({ agent, calls }) => [agent, calls]));

function replay(files, policy = IMPLEMENT, ...args) {
  const texts = Object.entries(files).map(([name, lines]) => [
    `../past/${name}`,
    Array.isArray(lines) ? jsonl(lines) : lines,
  ]);
  return auditedProject(policy, Object.fromEntries(texts)).json("replay", ...(args.length > 0 ? args : ["../past"]));
}

describe("who made each call", () => {
  const sub = use("git push", by("a1"));
  const own = use("ls");
  const main = [start("builder", "t1"), agentResult("t1", "a1")];
  const SUB = "talk/subagents/agent-a1.jsonl";
  test.each([
    ["the result of the call that started it", { "talk.jsonl": main, [SUB]: [sub] }, { main: 1, builder: 1 }],
    ["the older layout", { "talk.jsonl": main, "agent-a1.jsonl": [sub] }, { main: 1, builder: 1 }],
    ["a meta file", { [SUB]: [sub], "talk/subagents/agent-a1.meta.json": { agentType: "builder" } }, { builder: 1 }],
    [
      "a workflow's folder",
      { "talk.jsonl": main, "talk/subagents/workflows/w/agent-a1.jsonl": [sub] },
      { main: 1, builder: 1 },
    ],
    ["its own lines", { [SUB]: [{ ...sub, attributionAgent: "builder" }] }, { builder: 1 }],
    ["nothing that tells its type", { [SUB]: [sub] }, { subagent: 1 }],
    ["an echo alone", { "talk.jsonl": [main[0], echo(sub, "a1", "t1")] }, { main: 1, builder: 1 }],
    [
      "an echo and its own file",
      { "talk.jsonl": [main[0], echo(sub, "a1", "t1"), main[1]], [SUB]: [sub] },
      { main: 1, builder: 1 },
    ],
    ["a resumed conversation", { "talk.jsonl": [own], "later.jsonl": [own, use("pwd")] }, { main: 2 }],
    [
      "a compaction that repeats the main agent",
      { "talk.jsonl": [own], "agent-acompact-1.jsonl": [{ ...own, ...by("acompact-1") }] },
      { main: 1 },
    ],
    [
      "--agent",
      { "talk.jsonl": [own, { type: "agent-setting", agentSetting: "lead", sessionId: "talk" }] },
      { lead: 1 },
    ],
    [
      "agents that started each other",
      {
        [SUB]: [
          start("a", "t1", by("a1")),
          start("b", "t2", by("a2")),
          agentResult("t1", "a2"),
          agentResult("t2", "a1"),
        ],
      },
      { a: 1, b: 1 },
    ],
  ])("from %s", async (_, files, expected) => expect(callsByAgent(await replay(files))).toEqual(expected));

  test.each([
    [["../past/talk.jsonl"], { main: 1, builder: 1 }],
    [[`../past/${SUB}`], { builder: 1 }],
    [["../past", "../past/talk.jsonl"], { main: 1, builder: 1 }],
    [["../past", "--agent", "builder"], { builder: 1 }],
  ])("when given %j", async (args, expected) => {
    expect(callsByAgent(await replay({ "talk.jsonl": main, [SUB]: [sub] }, IMPLEMENT, ...args))).toEqual(expected);
  });

  test("an ancestor's stage binds its descendants", async () => {
    const files = {
      "talk.jsonl": [start("reader", "t1"), agentResult("t1", "a1"), use("touch a")],
      [SUB]: [start("builder", "t2", by("a1")), agentResult("t2", "a2", by("a1"))],
      "talk/subagents/agent-a2.jsonl": [use("touch a", by("a2"))],
    };
    const { byAgent, totals } = await replay(files, { agents: { reader: "read-only" } });
    expect([byAgent[0], totals.deny]).toEqual([expect.objectContaining({ agent: "builder", deny: 1 }), 1]);
  });
});

test("lines of unknown kinds are skipped in silence, damaged ones with a warning, and invalid calls are counted", async () => {
  const two = use("ls");
  two.message.content.push({ type: "text", text: "And:" }, use("git push").message.content[0]);
  const lines = [
    { type: "new-kind", message: use("git push").message },
    { type: "user", message: { content: "Hi" } },
    two,
    use(["Bash", {}]),
  ];
  const project = auditedProject(IMPLEMENT, { "talk.jsonl": `${jsonl(lines)}{"type":"assist` });
  const { stdout, stderr } = await project.run(["replay", "talk.jsonl", "--json"]);
  expect(JSON.parse(stdout)).toMatchObject({ totals: { calls: 2, deny: 1 }, gaps: { invalid: 1, skippedLines: 1 } });
  expect(stderr).toMatch(/^warning: .*talk.jsonl:5: skipped a damaged line.\n$/);
});

test("a call that passes a limit is denied alone, not with the calls around it", async () => {
  const lines = ["ls", `echo ${"$(".repeat(30_000)}`, "pwd"].map((command) => use(command));
  expect((await replay({ "talk.jsonl": lines })).totals).toMatchObject({ allow: 2, deny: 1 });
});

test("replay runs nothing, writes nothing and shows no secret", async () => {
  const lines = [
    start("builder", "t1", { ...by("a1"), attributionAgent: "reader" }),
    use("API_TOKEN=hunter2 touch made"),
  ];
  const project = auditedProject({ agents: { reader: "read-only" } }, { "talk.jsonl": jsonl(lines) });
  const before = readdirSync(project.folder, { recursive: true });
  const { status, stdout } = await project.run(["replay", "talk.jsonl", "--stage", "read-only", "--fail-on-deny"]);
  expect([status, readdirSync(project.folder, { recursive: true })]).toEqual([1, before]);
  expect(stdout).toContain("API_TOKEN=[REDACTED] touch made");
});

test("by default it takes the conversations of this project and its folders, not those of a neighbour", async () => {
  const project = auditedProject(IMPLEMENT);
  expect(await project.run(["replay"])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^No transcripts of /),
  });
  for (const cwd of [project.root, `${project.root}/web`, `${project.root}-admin`]) {
    project.write({
      [`~/.claude/projects/${transcriptFolderName(cwd)}/talk.jsonl`]: jsonl([
        use(`git push ${cwd.slice(-4)}`, { cwd }),
      ]),
    });
  }
  expect((await project.json("replay")).commonest[0].examples).toEqual(["git push repo", "git push /web"]);
});

test.each([
  [["nowhere"], 2, /nowhere does not exist/],
  [["notes.txt"], 2, /notes.txt is not a transcript/],
  [["data.jsonl"], 2, /data.jsonl is not a transcript/],
  [["."], 2, /holds no transcript/],
  [["--log"], 0, /The audit log is empty/],
  [["--log", "notes.txt"], 2, /in place of a path/],
  [["../empty.jsonl"], 0, /No calls to judge/],
  [["../empty.jsonl", "--stage", "typo"], 2, /typo/],
])("replay %j gives a plain message", async (args, status, message) => {
  const files = { "notes.txt": "Hello.\n", "data.jsonl": jsonl([{ type: "fruit" }]), "../empty.jsonl": "" };
  const result = await auditedProject(IMPLEMENT, files).run(["replay", ...args]);
  expect([result.status, result.stdout + result.stderr]).toEqual([status, expect.stringMatching(message)]);
});

describe("a transcript from another machine", () => {
  const policy = { deny: ["Edit(db/**)", "Read(~/.ssh/**)"] };
  test.each([
    [["Write", { file_path: "/Users/dev/old-shop/db/a.sql" }], {}, 1],
    [["Write", { file_path: "/Users/dev/old-shop-2/db/a.sql" }], {}, 0],
    [["Read", { file_path: "/Users/dev/.ssh/id" }], {}, 1],
    ["cd /Users/dev/old-shop && rm db/a.sql", {}, 1],
    ["rm a.sql", { cwd: "/Users/dev/old-shop/db" }, 1],
    ["rm a.sql", {}, 0],
  ])("%j %j has %i denials", async (step, more, deny) => {
    expect((await replay({ "talk.jsonl": [use("ls"), use(step, more)] }, policy)).totals).toMatchObject({
      calls: 2,
      deny,
    });
  });

  test.each([
    ["cat /home/a/shop/x /home/a/.npmrc", "cat '/srv/my shop'/x /home/b/.npmrc"],
    [`cat "/home/a/shop/x" '/home/a/shop'`, `cat "/srv/my shop/x" '/srv/my shop'`],
    ["sort --output=/home/a/shop/x", "sort --output='/srv/my shop'/x"],
    ["cat /mnt/home/a/shop /home/ab", "cat /mnt/home/a/shop /home/ab"],
  ])("%s becomes %s", (command, moved) => {
    expect(relocation("/home/a/shop", "/srv/my shop", "/home/b").command(command)).toBe(moved);
  });

  test("that began in a folder of the project is recognised by name", () => {
    const { root, env } = auditedProject({}, { "web/a.ts": "" });
    const rootOf = (folder) => recordedRoot(folder, root, thisMachine(env));
    expect(["/Users/a/repo/web", "/Users/a/repo/other", join(root, "web")].map(rootOf)).toEqual([
      "/Users/a/repo",
      "/Users/a/repo/other",
      root,
    ]);
  });
});

describe("an audit log", () => {
  test("follows today's default stage, keeps a stage that was picked, and yields to --stage", async () => {
    const project = auditedProject(IMPLEMENT);
    project.bash("touch a");
    project.bash("git push", { stage: "release" });
    project.write({ ".claude/stagefence.json": { defaultStage: "read-only" } });
    const before = project.logText();
    expect((await project.json("replay", "--log")).byStage).toMatchObject([
      { stage: "read-only", deny: 1 },
      { stage: "release", allow: 1 },
    ]);
    expect((await project.json("replay", "../log", "--stage", "implement")).byStage).toMatchObject([
      { stage: "implement", allow: 1, deny: 1 },
    ]);
    expect(project.logText()).toBe(before);
  });

  test.each([
    ["a cut command", `echo "${"word ".repeat(2000)}"`, { calls: 0 }, { incomplete: 1 }],
    ["a denial that rested on a heredoc", "cat <<EOF\n$(git push)\nEOF", { calls: 0 }, { incomplete: 1 }],
    ["a denial that redaction swallowed", `bash -c "echo Cookie: a; git push"`, { calls: 0 }, { incomplete: 1 }],
    ["a harmless heredoc", "cat > a <<EOF\ntext\nEOF", { allow: 1 }, { altered: 1 }],
    ["a redacted push", "git push https://a:b@example.com/c", { deny: 1 }, { altered: 1 }],
    ["a redacted assignment", "API_TOKEN=abc make", { allow: 1 }, { altered: 1 }],
  ])("with %s invents no verdict", async (_, command, totals, gaps) => {
    const project = auditedProject(IMPLEMENT);
    project.bash(command);
    expect(await project.json("replay", "../log")).toMatchObject({ totals, gaps });
    expect((await project.run(["replay", "../log"])).stdout).toMatch(
      gaps.incomplete ? /1 call not judged/ : /1 call judged as logged/,
    );
  });

  test.each([
    ["codex", 1],
    ["claude-code", 0],
  ])("of %s, with `a.ts, db/b.sql` edited, has %i denials", async (host, deny) => {
    const project = auditedProject({ deny: "Edit(/db/**)" });
    project.writeLog(jsonl([record({ host, tool: "Edit", subject: "a.ts, db/b.sql" })]));
    expect((await project.json("replay", "--log")).totals).toMatchObject({ calls: 1, deny });
  });

  test("adds no call that a transcript beside it has too", async () => {
    const project = auditedProject(IMPLEMENT, { "talk.jsonl": jsonl([use("ls", { id: "t1" })]) });
    for (const id of ["t1", "t2"]) project.bash("ls", {}, { tool_use_id: id });
    expect((await project.json("replay", "../log", "talk.jsonl")).totals.calls).toBe(2);
  });
});

test("progress shows only once a run has gone on for a while", () => {
  vi.useFakeTimers();
  const write = vi.fn();
  onTestFinished(() => void vi.useRealTimers());
  const progress = new Progress(3, write);
  progress.step("a");
  vi.advanceTimersByTime(1500);
  progress.step("b");
  progress.step("b");
  expect(write.mock.calls).toEqual([[expect.stringContaining("Judged 2 calls, in file 2 of 3")]]);
});

test("the executable passes on a replay's output and exit code", () => {
  const { cli } = auditedProject(IMPLEMENT, { "talk.jsonl": jsonl([use("git push")]) });
  const { status, stdout } = cli(["replay", "talk.jsonl", "--json", "--fail-on-deny"]);
  expect([status, JSON.parse(stdout).totals.deny]).toEqual([1, 1]);
  expect(cli(["replay", "none"])).toMatchObject({ status: 2, stderr: expect.stringContaining("does not exist") });
});
