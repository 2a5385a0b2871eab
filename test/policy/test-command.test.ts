import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { POLICY, policyProject } from "./project";

const docs = (examples) => ({ stages: { docs: { extends: "read-only", allow: "Edit(docs/**)", examples } } });

function tested(files, ...args) {
  const { status, stdout, stderr } = policyProject(files).cli(["test", ...args]);
  return { status, stdout, stderr };
}

test("with no policy it runs the built-in examples", () => {
  const { status, stdout } = tested({});
  expect(status).toBe(0);
  for (const stage of ["read-only", "plan", "review", "implement", "release"])
    expect(stdout).toContain(`ok   ${stage} (`);
});

test("a failing example exits 1, with the clause and what decided it", () => {
  const policy = { ...docs({ allow: ["ls && echo x > docs/old/a.md"] }), deny: "Edit(docs/old/**)" };
  const { status, stdout } = tested({ [POLICY]: policy });
  expect(status).toBe(1);
  expect(stdout).toContain("FAIL docs (1 example)");
  expect(stdout).toContain(".claude/stagefence.json expects allow, but got deny");
  expect(stdout).toMatch(/deny .*docs\/old\/a\.md.*Edit\(docs\/old\/\*\*\)/);
});

test("--stage and --json give one stage's results, in audit mode too", () => {
  const policy = { ...docs({ deny: ["Edit(src/a.ts)", "Edit(docs/a.md)"] }), mode: "audit" };
  const { status, stdout } = tested({ [POLICY]: policy }, "--stage", "docs", "--json");
  expect(status).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({
    passed: 1,
    failed: 1,
    overridden: 0,
    examples: [
      { status: "passed", stage: "docs", tool: "Edit", subject: "src/a.ts", agent: null, expect: "deny" },
      { status: "failed", decision: { verdict: "allow" } },
    ],
  });
});

test("a lone argument may be a stage, even beside a folder of that name", () => {
  const { stdout } = tested({ [POLICY]: docs({ allow: "ls" }), "docs/a.md": "" }, "docs");
  expect(stdout).toContain("1 passed, 0 failed.");
});

test("a rule that does nothing gets a warning", () => {
  const { status, stderr } = tested({ "stagefence.json": { deny: "Bsah(ls)" } });
  expect([status, stderr]).toEqual([0, expect.stringContaining("Did you mean Bash(ls)?")]);
});

test("a deny example that does not parse fails", () => {
  const { status, stdout } = tested({ [POLICY]: docs({ deny: "echo 'x" }) });
  expect([status, stdout]).toEqual([1, expect.stringContaining("cannot be judged")]);
});

test("an agent file binds an example's agent, and personal files play no part", () => {
  const { status, stdout } = tested({
    [POLICY]: { examples: { allow: "date", deny: { agent: "scout", command: "bash -c 'git commit'" } } },
    ".claude/agents/scout.md": "---\nname: scout\ndescription: Looks.\ndisallowedTools: Bash(git commit:*)\n---\n",
    ".claude/settings.local.json": { permissions: { deny: ["Bash(date)"] } },
    "~/.claude/settings.json": { permissions: { deny: ["Bash(date)"] } },
    [`~/${POLICY}`]: { deny: "Bash(date)" },
  });
  expect([status, stdout]).toEqual([0, expect.stringContaining("ok   with no stage (2 examples)")]);
});

test.each([
  ["overridden", 0, { allow: "date" }],
  ["failed", 1, { ask: "date" }],
])("a package's example that does not hold here is %s", (word, exit, examples) => {
  const files = { [POLICY]: { extends: "p", deny: "Bash(date)" }, "node_modules/p/stagefence.json": { examples } };
  const { status, stdout } = tested(files);
  expect([status, stdout]).toEqual([exit, expect.stringContaining(`${word}: date`)]);
});

test.each(["team/strict.json", "team", "other"])("it tests the policy at %s", (path) => {
  const policy = { deny: "Edit(/a)", examples: { deny: "touch a" } };
  const files = { "team/strict.json": policy, "team/stagefence.json": policy, [`other/${POLICY}`]: policy };
  const { status, stdout } = tested({ ...files, [POLICY]: "{" }, path);
  expect([status, stdout]).toEqual([0, expect.stringContaining("with no stage (1 example)")]);
});

test.each([
  [{ [POLICY]: { stage: {} } }, [], "stagefence.json:2"],
  [{}, ["none.json"], "There is no policy at"],
  [{}, ["--stage", "reveiw"], 'Did you mean "review"?'],
])("bad input exits 2: %j %j", (files, args, text) => {
  expect(tested(files, ...args)).toEqual({ status: 2, stdout: "", stderr: expect.stringContaining(text) });
});

test("it runs nothing, logs nothing, and prints an example as text", () => {
  const { cli, root, home } = policyProject({ [POLICY]: { examples: { deny: "touch made # \u001b[2J" } } });
  expect(cli(["test"]).stdout).toContain("touch made # \\u001b[2J");
  expect([existsSync(join(root, "made")), readdirSync(home)]).toEqual([false, []]);
});
