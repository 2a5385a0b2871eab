import { execFileSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { openFence } from "../../src/fence/fence";
import { policyDrift } from "../../src/fence/pin/drift";
import { answerIn, callIn } from "../support/deciding";
import { scratchProject } from "../support/scratch";

const agent = (limit: string) => `---\nname: helper\ndescription: Helps.\n${limit}\n---\n`;
const STRICT = { version: 1, defaultStage: "work", stages: { work: { deny: ["Bash(make:*)"] } } };

const project = scratchProject({
  ".claude/stagefence.json": { version: 1, mode: "audit", extends: "../team/linked.json" },
  "team/strict.json": STRICT,
  "team/needs-package.json": { version: 1, extends: "rules" },
  ".claude/agents/helper.md": agent("disallowedTools: WebFetch"),
  "../ci/policy.json": STRICT,
  "../ci/agents/helper.md": agent("disallowedTools: WebFetch"),
  "~/.gitconfig": "[user]\nname = t\nemail = t@example.com\n",
});
const bash = (script: string) => execFileSync("bash", ["-ec", script], { cwd: project.root, env: project.env });
bash("git init -qb main; ln -s strict.json team/linked.json; git add -A; git commit -qm base; git switch -qc branch");
project.write({
  ".claude/stagefence.json": { version: 1 },
  "team/strict.json": { version: 1 },
  ".claude/agents/helper.md": agent(""),
  "node_modules/rules/stagefence.json": { version: 1 },
  "src/.claude/stagefence.json": { version: 1 },
});
bash("git add -A; git commit -qm loosen; git tag twice; git branch twice main");

const open = (options: object) => openFence({ cwd: project.root, env: project.env, ...options });

describe.each([
  ["a ref", { policyRef: "main" }],
  ["a file in a ref", { policyRef: "main", policy: `${project.root}/team/strict.json` }],
  ["a file", { policy: `${project.folder}/ci/policy.json` }],
])("with the policy from %s", (_, pin) => {
  test("the work tree changes no rule, no agent's limits and no root", () => {
    const fence = open({ ...pin, cwd: `${project.root}/src` });
    const calls = [
      callIn(project.root, "make"),
      callIn(project.root, "WebFetch(https://a.b)", { agentType: "helper" }),
    ];
    expect(calls.map((call) => fence.decide(call).verdict)).toEqual(["deny", "deny"]);
    expect(fence.root).toBe(project.root);
  });
});

test.each([
  [{ policyRef: "gone" }, 'no ref "gone"'],
  [{ policyRef: "--output=x" }, "no ref"],
  [{ policyRef: "twice" }, "More than one ref"],
  [{ policy: "gone.json" }, "no policy file"],
  [{ policy: "src/.claude/stagefence.json", policyRef: "main" }, "no policy file"],
  [{ policy: "team/needs-package.json" }, "not installed"],
  [{ policy: "team/needs-package.json", policyRef: "main" }, "not installed"],
])("%j is a fault", (pin, cause) => {
  expect(() => open(pin)).toThrow(cause);
});

test("enforce overrides the mode", () => {
  expect([false, true].map((enforce) => open({ policyRef: "main", enforce }).mode)).toEqual(["audit", "enforce"]);
});

test("a branch whose policy is not the default branch's is noticed", () => {
  expect(policyDrift(open({}))).toEqual({ ref: "main", files: [".claude/stagefence.json"] });
});

test("flags keep the work tree out of the client, and give the hook the commit", () => {
  const args = JSON.parse(project.cli(["flags", "--stage", "read-only", "--policy-ref", "main", "--json"]).stdout);
  expect(args.slice(0, 3)).toEqual(["--setting-sources", "user", "--strict-mcp-config"]);
  expect(args.at(-1)).toContain(`--policy-ref ${bash("git rev-parse main").toString().trim()}`);
});

test("another hook of ours judges by the launch's policy, in a client that the agent starts too", () => {
  const args = JSON.parse(
    project.cli(["flags", "--stage", "work", "--policy-ref", "main", "--enforce", "--json"]).stdout,
  );
  const { env } = JSON.parse(args.at(-1));
  const payload = project.payload("Bash", { command: "make" });
  const nested = { ...env, STAGEFENCE_LAUNCHED: undefined };
  expect([env, nested].map((each) => answerIn(project, payload, { env: each }).exitCode)).toEqual([2, 2]);
});

test("a registration that would start the work tree's own stagefence stops the launch", () => {
  const hooks = { PreToolUse: [{ hooks: [{ type: "command", command: "npx stagefence hook" }] }] };
  const files = { "~/.claude/settings.json": { hooks }, "node_modules/stagefence/a": "", "../p.json": STRICT };
  const result = scratchProject(files).cli(["flags", "--stage", "work", "--policy", "../p.json"]);
  expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining("init --user") });
});

test.each([
  [["--policy-ref", "gone", "--", "echo"], "no ref"],
  [["--policy-ref", "", "--", "echo"], "names no ref"],
  [["--policy-ref", "main", "--", "echo", "--setting-sources", "user,project"], "work tree's settings"],
])("run %j starts no client", (args, cause) => {
  const result = project.cli(["run", "--stage", "review", ...args]);
  expect(result).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining(cause) });
});
