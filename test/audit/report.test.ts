import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Sample } from "../../src/audit/report/sample";
import { Summariser } from "../../src/audit/report/summary";
import { Timeline } from "../../src/audit/report/timeline";
import { share } from "../../src/audit/report/wording";
import { CLI } from "../support/scratch";
import { auditedProject, jsonl, PUSH, record } from "./made-up";

function reportedProject() {
  const project = auditedProject();
  const stage = "implement";
  project.writeLog(
    jsonl([
      record({ stage }),
      record({ ...PUSH, stage, mode: "enforce" }),
      record({ ...PUSH, stage, subject: "git -C . push", agent: "builder", agentId: "a1" }),
      record({ ...PUSH, stage, agent: "builder", agentId: "a2" }),
      record({
        subject: "make",
        action: "make",
        verdict: "ask",
        basis: "default",
        stage: "plan",
        layer: 'stage "plan"',
        time: "2026-03-02T10:30:00.000Z",
      }),
    ]),
  );
  return project;
}

test("the report answers what enforcing would break", async () => {
  expect(await reportedProject().run(["report"])).toMatchObject({
    status: 0,
    stdout: `Enforcing would deny 3 and prompt for 1 of 5 calls. It has already blocked 1 of them.
5 calls in the audit log, 2026-03-01 09:00 to 2026-03-02 10:30

  allow      1   20.0%
  ask        1   20.0%
  deny       3   60.0%

By rule
   deny    ask  calls
      3      -      3  Bash(git push:*), in stage "implement"
      -      1      1  no rule allows it, in stage "plan"

By stage
   deny    ask  calls
      3      -      4  implement
      -      1      1  plan

By agent
   deny    ask  calls
      1      1      3  main
      2      -      2  builder

Commonest refusals
      3  git push: Bash(git push:*)
           git push
           git -C . push
      1  make: no rule allows it
           make

\`stagefence suggest\` proposes rules for the calls that no rule allows.
`,
  });
});

test("--json has the same figures", async () => {
  expect(await reportedProject().json("report", "--stage", "implement")).toMatchObject({
    version: 1,
    source: "log",
    totals: { calls: 4, allow: 1, ask: 0, deny: 3 },
    blocked: 1,
    byRule: [{ rule: "Bash(git push:*)", layer: 'stage "implement"', deny: 3 }],
    byStage: [{ stage: "implement", calls: 4, deny: 3 }],
    byAgent: [
      { agent: "builder", deny: 2 },
      { agent: "main", deny: 1 },
    ],
    commonest: [{ action: "git push", calls: 3, examples: ["git push", "git -C . push"] }],
  });
});

test.each([
  ["--fail-on-deny", 1],
  ["--fail-on-deny --json", 1],
  ["--fail-on-deny --stage plan", 0],
  ["--html no/such/folder/a.html", 2],
  ["--html ../log/audit-000001.jsonl", 2],
])("report %s exits %i, and leaves the log as it was", async (flags, status) => {
  const project = reportedProject();
  const before = project.logText();
  expect([(await project.run(["report", ...flags.split(" ")])).status, project.logText()]).toEqual([status, before]);
});

test("the page has one script, its own, and names no address", async () => {
  const project = auditedProject();
  const attack = `</code></script><script>alert(1)</script><img src=x onerror='alert(2)'>"`;
  const fields = ["subject", "stage", "agent", "rule", "layer", "action", "tool"];
  project.writeLog(jsonl(fields.map((field) => record({ ...PUSH, [field]: attack }))));
  expect((await project.run(["report", "--html", "report.html"])).stdout).toMatch(/Wrote report.html/);
  const page = readFileSync(join(project.root, "report.html"), "utf8");
  expect(page.match(/<script|<img|<link|https?:|url\(/g)).toEqual(["<script"]);
  expect(page).toContain("&lt;script&gt;alert(1)");
  expect(page).toContain(`content="default-src 'none'; style-src 'sha256-`);
});

test("what is kept stays bounded and adds up, however many calls there are", () => {
  const parts = { sample: new Sample(), timeline: new Timeline(), summariser: new Summariser() };
  for (let index = 0; index < 20_000; index++) {
    const verdict = index === 0 ? "ask" : index % 4 === 0 ? "deny" : "allow";
    // Out of order, as calls from several transcripts are.
    const time = new Date(1.7e12 + ((index * 7919) % 20_000) * 60_000).toISOString();
    for (const part of Object.values(parts)) part.add(record({ time, verdict, rule: `Bash(tool${index})` }));
  }
  const sum = (groups, key) => groups.reduce((total, group) => total + group[key], 0);
  const [rows, bars, { byRule }] = [parts.sample.rows(), parts.timeline.bars(), parts.summariser.summary("log", 1, {})];
  expect([rows.length, rows[0].time, rows.at(-1).verdict]).toEqual([3501, 1.7e12 + 19_999 * 60_000, "ask"]);
  expect([bars.length, sum(bars, "calls"), sum(bars, "deny")]).toEqual([57, 20_000, 4999]);
  expect([byRule.length, sum(byRule, "deny")]).toEqual([2001, 4999]);
});

test.each([
  [0, 0, "0.0%"],
  [1, 100_000, "0.1%"],
  [99_999, 100_000, "99.9%"],
  [3, 3, "100.0%"],
])("%i of %i is %s", (part, whole, text) => expect(share(part, whole)).toBe(text));

test("a damaged line may have been a denial, so the log is not called clean", async () => {
  const project = auditedProject();
  project.writeLog(`${jsonl([record()])}{"version":1,"ti\n`);
  expect(await project.run(["report", "--fail-on-deny"])).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^The log is incomplete.*1 line could not be read/s),
  });
});

test("people, policies and hosts are told apart, where there are several", async () => {
  const project = auditedProject();
  project.writeLog(
    jsonl([record({ ...PUSH, user: "ann", machine: "a", policy: "1f", host: "codex" })]),
    "ann/audit-000001.jsonl",
  );
  project.writeLog(jsonl([record({ user: "ann", machine: "b", policy: "2e" }), record()]), "old/audit-000001.jsonl");
  const { stdout } = await project.run(["report", "../log"]);
  expect(stdout).toMatch(/By person\n.*\n +1 +- +1 {2}ann@a\n.*ann@b\n.*unknown@unknown\n\nBy policy\n.*\n.*1f\n/);
  expect(stdout).toMatch(/By host\n.*\n.*codex\n.* 2 {2}claude-code\n/);
  expect((await project.json("report", "../log", "--user", "ann")).totals.calls).toBe(2);
  expect((await project.json("report", "../log", "--user", "ann@b", "--host", "claude-code")).totals.calls).toBe(1);
});

test("calls that were sandboxed or allowed once are shown as such", async () => {
  const project = auditedProject();
  project.writeLog(jsonl([record({ sandboxed: true }), record({ allowedOnce: "k3f9" }), record()]));
  expect(await project.json("report")).toMatchObject({ sandboxed: 1, allowedOnce: 1, totals: { allow: 3 } });
  expect((await project.run(["report"])).stdout).toMatch(/1 call .* sandbox.\n1 call let through by a person/);
  expect((await project.run(["log"])).stdout).toMatch(/↳ in the sandbox\n.*\n +↳ allowed once by a person \(k3f9\)/);
});

/** Runs the executable where no file can grow past 1,024 bytes. */
const onFullDisk = ({ root, env }, line) =>
  spawnSync("bash", ["-c", `ulimit -f 1; "$0" "$1" ${line}`, process.execPath, CLI], {
    cwd: root,
    env,
    encoding: "utf8",
  });

test("on a full disk the earlier page stays whole", () => {
  const project = reportedProject();
  project.write({ "out/report.html": "earlier" });
  expect(onFullDisk(project, "report --html out/report.html")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("cannot be written"),
  });
  expect(readdirSync(join(project.root, "out"))).toEqual(["report.html"]);
  expect(readFileSync(join(project.root, "out/report.html"), "utf8")).toBe("earlier");
});

test.each(["report --json", "flags --stage review"])("on a full disk, `%s > file` fails", (line) => {
  expect(onFullDisk(reportedProject(), `${line} > out`)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("cut short"),
  });
});
