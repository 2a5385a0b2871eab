import { spawn } from "node:child_process";
import { appendFileSync, readFileSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { parseTime, passes } from "../../src/audit/log/filter";
import { nameFor } from "../../src/state/folders";
import { CHECKOUT, CLI, scratchProject } from "../support/scratch";
import { runInProcess } from "./in-process";
import { auditedProject, jsonl, PUSH, parseLines, record, use } from "./made-up";

const CALLS = [
  record({ subject: "one", stage: "plan" }),
  record({ subject: "two", verdict: "ask", agent: "lead", time: "2026-03-02T09:00:00.000Z" }),
  record({
    subject: "three",
    verdict: "deny",
    agent: "builder",
    agentId: "a1",
    tool: "Write",
    time: "2026-03-03T09:00:00.000Z",
  }),
];

const subjects = ({ stdout }) => parseLines(stdout).map(({ subject }) => subject);

test.each([
  ["", "one two three"],
  ["--verdict deny", "three"],
  ["--verdict ask,deny", "two three"],
  ["--verdict allow --verdict deny", "one three"],
  ["--stage plan", "one"],
  ["--stage none", "two three"],
  ["--agent builder", "three"],
  ["--agent Builder", "three"],
  ["--agent a1", "three"],
  ["--agent main", "one two"],
  ["--tool write", "three"],
  ["--since 2026-03-02", "two three"],
  ["--until 2026-03-02", "one two"],
  ["--since 2026-03-02T10:00+02:00 --until 2026-03-02T09:00:00Z", "two"],
  ["--last 2", "two three"],
  ["--last 1 --agent main", "two"],
])("log --json %s", async (flags, expected) => {
  const project = auditedProject();
  project.writeLog(jsonl(CALLS.slice(0, 2)));
  project.writeLog(jsonl(CALLS.slice(2)), "audit-000002.jsonl");
  expect(subjects(await project.run(["log", "--json", ...flags.split(" ").filter(Boolean)]))).toEqual(
    expected.split(" "),
  );
});

test("an age counts back from now", () => {
  const since = parseTime("1.5h", "start", Date.parse("2026-03-02T10:00:00Z"));
  expect(CALLS.map((call) => passes(call, { since }))).toEqual([false, true, true]);
});

test.each([
  [["--since", "yesterday-ish"], /Give an age/],
  [["--until", "2026-13-45"], /Give an age/],
  [["--verdict", "blocked"], /allow, ask or deny/],
  [["--last", "many"], /whole number/],
  [["nowhere.jsonl"], /nowhere.jsonl does not exist/],
  [["notes.txt"], /notes.txt is not a transcript or stagefence audit log/],
  [["talk.jsonl"], /is a transcript, not an audit log.\nJudge it with `stagefence replay`/],
])("log %j is bad usage", async (args, message) => {
  const project = auditedProject({}, { "notes.txt": "Hello.\n", "talk.jsonl": jsonl([use("ls")]) });
  expect(await project.run(["log", ...args])).toMatchObject({
    status: 2,
    stdout: "",
    stderr: expect.stringMatching(message),
  });
});

test("rows line up, and a refusal says what decided", async () => {
  const project = auditedProject();
  const edit = { tool: "Edit", subject: "/srv/shop/src/a.ts", root: "/srv/shop" };
  project.writeLog(
    jsonl([record(edit), record({ ...PUSH, stage: "implement", agent: "builder", ancestors: ["lead"] })]),
  );
  expect((await project.run(["log"])).stdout.split("\n")).toEqual([
    "2026-03-01 09:00:00  allow  -          main            Edit src/a.ts",
    "2026-03-01 09:00:00  deny   implement  lead > builder  git push",
    '                     ↳ stage "implement": Bash(git push:*) (audit only)',
    "",
  ]);
});

test("text shows the newest calls and says so, while --json gives every one", async () => {
  const project = auditedProject();
  project.writeLog(jsonl(Array.from({ length: 3000 }, (_, index) => record({ subject: `echo ${index}` }))));
  const lines = (await project.run(["log"])).stdout.trimEnd().split("\n");
  expect([lines.length, lines[0], lines[50]]).toEqual([
    51,
    expect.stringMatching(/echo 2950$/),
    expect.stringMatching(/newest 50 of 3,000/),
  ]);
  expect(subjects(await project.run(["log", "--json"]))).toHaveLength(3000);
});

test.each([["log"], ["log", "--json"], ["report"], ["report", "--json"], ["replay", "../log"], ["suggest"]])(
  "no control character reaches the terminal from %s %s",
  async (...args) => {
    const project = auditedProject({ defaultStage: "read-only" });
    const evil = "\x1b]0;title\x07\x9b2J\r\u202e";
    const fields = ["subject", "stage", "agent", "rule", "layer", "action", "tool"];
    project.writeLog(jsonl(fields.map((field) => record({ ...PUSH, [field]: `a${evil}` }))));
    const { stdout, stderr, status } = await project.run(args);
    expect([status, stdout === ""]).toEqual([0, false]);
    expect((stdout + stderr).replaceAll("\n", "")).not.toMatch(/[\p{Cc}\u202e]/u);
  },
);

test("damaged lines are skipped with a warning, and a record that follows half of one is kept", async () => {
  const project = auditedProject();
  const [one, two, three] = CALLS.map((call) => jsonl([call]));
  project.writeLog(
    `${one}not json\n\n{"version":1}\n${one.slice(0, 40)}${two}${jsonl([record({ version: 2 })])}${three.trim()}`,
  );
  const result = await project.run(["log", "--json"]);
  expect([result.status, subjects(result)]).toEqual([0, ["one", "two", "three"]]);
  expect(result.stderr.match(/:\d.*/g)).toEqual([
    ":2: skipped a damaged line.",
    ":4: skipped a damaged line.",
    ":5: skipped a damaged line.",
    ":6: skipped a record from a newer stagefence.",
  ]);
});

test.each(["log", "report", "suggest"])("%s says that the log is empty", async (command) => {
  expect(await auditedProject().run([command])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^The audit log is empty/),
  });
});

test("an empty log gives no JSON lines, and a filter that matches nothing says so", async () => {
  const project = auditedProject();
  expect(await project.run(["log", "--json"])).toMatchObject({
    status: 0,
    stdout: "",
    stderr: expect.stringMatching(/empty/),
  });
  project.writeLog(jsonl(CALLS));
  expect((await project.run(["log", "--stage", "other"])).stdout).toBe("No call matches, of 3 in the log.\n");
});

test("the log can be read while the policy is broken", async () => {
  const project = auditedProject("{ broken");
  delete project.env.STAGEFENCE_LOG_DIR;
  project.bash("ls", { audit: true });
  const result = await project.run(["log", "--json"]);
  expect(parseLines(result.stdout)).toMatchObject([{ subject: "ls", fault: "policy" }]);
  expect(result.stderr).toMatch(/^warning: .*stagefence.json/);
});

test("records of version 1, as they were first stored, open in every command", async () => {
  const project = auditedProject({ defaultStage: "implement" });
  const stored = join(CHECKOUT, "test/audit/version-1.jsonl");
  expect(await project.run(["log", "--json", stored])).toMatchObject({
    stdout: readFileSync(stored, "utf8"),
    stderr: "",
  });
  expect((await project.json("report", stored)).totals).toEqual({ calls: 3, allow: 1, ask: 0, deny: 2 });
  expect(await project.json("replay", stored)).toMatchObject({ totals: { calls: 2, deny: 1 }, gaps: { invalid: 1 } });
});

test("--follow waits for the log, for the end of a line, and goes on across a rotation", async () => {
  const project = auditedProject();
  const child = spawn(process.execPath, [CLI, "log", "--follow", "--json", "--agent", "main"], {
    cwd: project.root,
    env: project.env,
  });
  onTestFinished(() => child.kill());
  const seen = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"]) child[stream].on("data", (data) => (seen[stream] += data));
  const until = (check) => vi.waitFor(check, { timeout: 60_000 });
  const [one, two, three] = CALLS.map((call) => jsonl([call]));
  await until(() => expect(seen.stderr).toMatch(/empty/));
  project.writeLog(one + two.slice(0, 30));
  await until(() => expect(subjects(seen)).toEqual(["one"]));
  appendFileSync(project.logFiles()[0], two.slice(30) + three);
  await until(() => expect(subjects(seen)).toEqual(["one", "two"]));
  rmSync(project.logFiles()[0]);
  project.writeLog(jsonl([record({ subject: "four" })]), "audit-000002.jsonl");
  await until(() => expect(subjects(seen)).toEqual(["one", "two", "four"]));
  expect(seen.stderr).not.toMatch(/warning/);
});

test("in a worktree, the log that it once had to itself comes before the one that it shares", async () => {
  const project = scratchProject({
    ".git/worktrees/w/commondir": "../..",
    "../w/.git": "gitdir: ../repo/.git/worktrees/w",
  });
  const root = join(project.folder, "w");
  for (const [folder, subject] of [
    [root, "old"],
    [project.root, "new"],
  ]) {
    const log = `~/.local/state/stagefence/projects/${nameFor(folder, basename(folder))}/log`;
    project.write({ [`${log}/audit-000001.jsonl`]: jsonl([record({ subject })]) });
  }
  expect(subjects(await runInProcess({ ...project, root }, ["log", "--json"]))).toEqual(["old", "new"]);
});
