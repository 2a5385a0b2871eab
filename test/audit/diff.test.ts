import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { policyChanges } from "../../src/audit/diff/changes";
import { policyFrom } from "../../src/policy/file/load";
import { thisMachine } from "../../src/system/disk";
import { scratchProject } from "../support/scratch";
import { auditedProject, jsonl, record } from "./made-up";

const POLICY = ".claude/stagefence.json";
const own = (stage) => ({ stages: { own: { default: "deny", ...stage } } });
const PUSH = "Bash(git push:*)";

function directionOf(before, after) {
  const { root, env } = scratchProject({ "before.json": before, "after.json": after });
  const load = (name) => policyFrom(`${root}/${name}.json`, root, thisMachine(env));
  const directions = policyChanges({ before: load("before"), after: load("after") }).map(({ direction }) => direction);
  return ["looser", "stricter", "neutral"].find((direction) => directions.includes(direction)) ?? "same";
}

// Each row is judged in both directions.
test.each([
  [{}, { mode: "audit" }, "looser", "stricter"],
  [{ deny: PUSH }, {}, "looser", "stricter"],
  [{ deny: PUSH }, { ask: PUSH }, "looser", "stricter"],
  [{ deny: "Bash(git:*)" }, { deny: PUSH }, "looser", "stricter"],
  [{ deny: PUSH }, { deny: [{ rule: PUSH, except: ["Bash(git push origin a)"] }] }, "looser", "stricter"],
  [{ deny: PUSH }, { deny: [{ rule: PUSH, when: { branch: "main" } }] }, "looser", "stricter"],
  [
    { deny: ["Read(a)", PUSH] },
    { description: "Reworded.", deny: [{ rule: PUSH, reason: "No." }, "Read(a)"] },
    "same",
    "same",
  ],
  [{ extends: "stagefence/rules/git-safety.json" }, {}, "looser", "stricter"],
  [own({}), own({ allow: "Bash(make:*)" }), "looser", "stricter"],
  [own({ allow: "Bash(make test)" }), own({ allow: "Bash(make:*)" }), "looser", "stricter"],
  [own({}), own({ ask: PUSH }), "looser", "looser"],
  [own({}), own({ default: "ask" }), "looser", "stricter"],
  [own({ opaque: "deny" }), own({ opaque: "allow" }), "looser", "stricter"],
  [own({}), own({ unattended: true }), "looser", "looser"],
  [own({ only: ["Edit(a/**)"] }), own({ only: ["Edit(a/**)", "Edit(b/**)"] }), "looser", "stricter"],
  [own({ deny: PUSH }), { ...own({}), deny: PUSH }, "stricter", "looser"],
  [{}, { stages: { implement: { lift: [PUSH] } } }, "looser", "stricter"],
  [{}, own({ allow: "Bash" }), "neutral", "neutral"],
  [{ defaultStage: "read-only" }, { defaultStage: "implement" }, "looser", "stricter"],
  [{ defaultStage: "implement" }, {}, "looser", "stricter"],
  [{ agents: { a: "read-only" } }, {}, "looser", "stricter"],
  [{ agents: { a: "plan" } }, { agents: { a: { stage: "plan", delegates: ["b"] } } }, "looser", "stricter"],
  [{ modes: { plan: "plan" } }, {}, "looser", "stricter"],
  [{}, { sandbox: true }, "looser", "stricter"],
  [{ sandbox: true }, { sandbox: true, stages: { review: { sandbox: { write: ["~/a"] } } } }, "looser", "stricter"],
  [{}, { inherit: { settings: false } }, "looser", "stricter"],
  [{}, { programs: { acme: {} } }, "looser", "looser"],
  [{}, { log: { maxMegabytes: 1 } }, "looser", "stricter"],
])("%j to %j is %s, and back is %s", (before, after, there, back) => {
  expect([directionOf(before, after), directionOf(after, before)]).toEqual([there, back]);
});

/** A repository whose one commit has the first policy, and whose work tree has the second. */
function changedProject(before, after, files = {}) {
  const project = auditedProject(before, files);
  const script = "git init -qb main && git add -A && git -c user.name=a -c user.email=a@example.com commit -qm first";
  execFileSync("sh", ["-c", script], { cwd: project.root, env: project.env });
  project.write({ [POLICY]: after });
  return project;
}

test("it names the rules that changed, and the examples and logged calls whose verdict did", async () => {
  const before = { defaultStage: "own", stages: { own: { extends: "read-only", examples: { deny: "acme drop" } } } };
  const after = {
    defaultStage: "own",
    deny: "Bash(ls:*)",
    stages: { own: { extends: "read-only", allow: "Bash(acme:*)" } },
  };
  const project = changedProject(before, after);
  project.writeLog(jsonl(["acme sync", "acme sync", "pwd"].map((subject) => record({ subject }))));
  const { status, stdout } = await project.run(["diff", "main"]);
  expect(status).toBe(1);
  expect(stdout).toMatch(
    /^The policy is looser than that of main.\n\nTop level\n {2}stricter {2}deny Bash\(ls:\*\) added\n/,
  );
  expect(stdout).toContain('Stage "own"\n  looser    allow Bash(acme:*) added\n');
  expect(stdout).toMatch(
    /and 3 past calls, 3 got looser.*\n {2}deny → allow +acme sync +2 calls in own\n {2}deny → allow +acme drop +example in own\n/,
  );
  expect(await project.json("diff", "main")).toMatchObject({ loosened: true, totals: { logged: 3, looser: 3 } });
});

test.each([
  [{}, 0, /means the same as/],
  [{ deny: PUSH }, 0, /is no looser than/],
  ["{", 2, /stagefence.json/],
])("from {} to %j it exits %i", async (after, status, message) => {
  const result = await changedProject({}, after).run(["diff", "main"]);
  expect([result.status, result.stdout + result.stderr]).toEqual([status, expect.stringMatching(message)]);
});

test("a file that the policy extends is read from the commit too", async () => {
  const policy = { extends: "./base.json" };
  const project = changedProject(policy, policy, { ".claude/base.json": { deny: PUSH } });
  project.write({ ".claude/base.json": {} });
  expect((await project.json("diff", "HEAD")).changes).toEqual([
    { direction: "looser", text: `deny ${PUSH} dropped`, stages: [] },
  ]);
});

test("a policy that is deleted is looser", async () => {
  const project = changedProject({ deny: PUSH }, {});
  execFileSync("rm", ["-r", ".claude"], { cwd: project.root });
  expect((await project.run(["diff", "main"])).status).toBe(1);
});

test("a ref that does not exist is an error, and no clean result", async () => {
  expect(await changedProject({}, {}).run(["diff", "nowhere"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("nowhere"),
  });
});

test.each([
  [[], 1],
  [["--policy-ref", "main"], 0],
  [["--policy", "other.json"], 0],
  [["--policy", "missing.json"], 2],
  [["--policy-ref", "nowhere"], 2],
])("test %j exits %i", async (flags, status) => {
  const sound = { deny: "Bash(acme:*)", examples: { deny: "acme sync" } };
  const project = changedProject(sound, { examples: sound.examples }, { "other.json": sound });
  expect((await project.run(["test", ...flags])).status).toBe(status);
});

test("an example may search a folder, under a deny of some of its files", async () => {
  const project = auditedProject(
    { deny: "Read(*.key)", examples: { allow: "grep -rn a src", deny: "grep -rn a keys" } },
    { "src/a.ts": "", "keys/a.key": "" },
  );
  expect(await project.json("test")).toMatchObject({ failed: 0 });
});
