import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { describe, expect, test } from "vitest";
import { answerIn, rowsOf } from "../support/deciding";
import { CHECKOUT, scratchProject } from "../support/scratch";

const POLICY = ".claude/stagefence.json";
const project = scratchProject({
  [POLICY]: { defaultStage: "implement", stages: { implement: { ask: ["Bash(npm ci)"] } } },
});
const bash = (command, more, where = project) => where.payload("Bash", { command }, more);

const decisionOf = ({ stdout }) =>
  stdout === "" ? "silent" : JSON.parse(stdout).hookSpecificOutput.permissionDecision;
/** The hook's answer, worked out in process. */
const hookOf = (where, payload, flags) => {
  const { stdout, stderr, exitCode } = answerIn(where, payload, flags);
  return { stdout, stderr, status: exitCode };
};
const outcomeOf = (result) => `${decisionOf(result)} ${result.status}`;

test.each([
  ["git status", [], "silent 0"],
  ["git push", [], "deny 2"],
  ["npm ci", [], "ask 0"],
  ["git log", ["--stage", "review"], "allow 0"],
  ["git push", ["--stage=release"], "silent 0"],
  ["git push", ["--audit"], "silent 0"],
  ["git log", ["--stage", "review", "--audit"], "silent 0"],
  ["git push", ["--fail-open"], "deny 2"],
  ["echo 'open", ["--fail-open"], "silent 0"],
  ["git status", ["--audti"], "deny 2"],
  ["git status", ["--stage"], "deny 2"],
])("%j with %j: %s", (command, flags, outcome) => {
  expect(outcomeOf(project.hook(bash(command), flags))).toBe(outcome);
});

test("the README shows the real denial of its example payload", () => {
  const { stderr, stdout } = project.hook(readFileSync(join(CHECKOUT, "docs/example-payload.json"), "utf8"), [
    "--stage",
    "implement",
  ]);
  expect(stderr).toContain("`git -C . push origin main`, through `xargs` and `bash -c`");
  expect(`${JSON.parse(stdout).hookSpecificOutput.permissionDecisionReason}\n`).toBe(stderr);
  expect(readFileSync(join(CHECKOUT, "README.md"), "utf8")).toContain(stderr);
});

test("a denial keeps control characters from the terminal", () => {
  expect(hookOf(project, bash("git push '\x1b[2J\u202e'")).stderr).toContain("git push \\u001b[2J\\u202e");
});

test("a skill's inline command is judged, and cannot be asked about", () => {
  const inline = { hook_event_name: "PreSkillShellCommand" };
  expect(["git push", "npm ci", "ls"].map((command) => hookOf(project, bash(command, inline)).status)).toEqual([
    2, 2, 0,
  ]);
});

test("every payload captured from the real client is understood", () => {
  const env = { ...project.env, CLAUDE_PROJECT_DIR: scratchProject().root };
  const faults = rowsOf("payloads").filter((payload) =>
    answerIn(project, payload, { env }).stderr.includes("cannot be checked"),
  );
  expect(faults).toEqual([]);
});

describe("bad input", () => {
  const auditing = scratchProject({ [POLICY]: { mode: "audit" } });

  test.each([
    ["", /empty/],
    ['{"tool_name":"Bash","tool_in', /not valid JSON/],
    ["[]", /not a JSON object/],
    [{ tool_name: 7, tool_input: {} }, /"tool_name" is not a string/],
    [{ tool_name: "Bash" }, /"tool_input" is missing/],
    [{ tool_name: "Bash", tool_input: { command: ["ls"] } }, /"tool_input.command" is not a string/],
    [{ tool_name: "Bash", tool_input: { command: "ls\nif" } }, /does not parse as bash.*line 2/],
    [{ tool_name: "Bash", tool_input: { command: "echo $(fi)" } }, /does not parse as bash/],
    [{ tool_name: "Bash", tool_input: { command: "echo (" } }, /does not parse as bash/],
    [{ tool_name: "Bash", tool_input: { command: "git\0 push" } }, /NUL/],
  ])("%j is denied with the cause, and passes in audit mode", (payload, cause) => {
    const result = hookOf(project, payload);
    expect(outcomeOf(result)).toBe("deny 2");
    expect(result.stderr).toMatch(cause);
    expect(result.stderr).toMatch(/^stagefence: .*\nWhy: .*\nNext: .*\n$/);
    expect(hookOf(auditing, payload)).toMatchObject({ status: 0, stdout: "", stderr: "" });
  });

  test("an unknown stage lists the known ones, and passes in audit mode", () => {
    expect(hookOf(project, bash("ls"), { stage: "reveiw" })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("read-only"),
    });
    expect(outcomeOf(hookOf(auditing, bash("ls", {}, auditing), { stage: "reveiw" }))).toBe("silent 0");
  });

  test.each([[{ hook_event_name: "SomethingNew" }], [{ tool_name: "NewTool", tool_input: { a: 1 }, new_field: [] }]])(
    "%j is no error",
    (payload) => expect(outcomeOf(hookOf(project, payload))).toBe("silent 0"),
  );
});

describe("while the policy is broken", () => {
  const broken = scratchProject({ [POLICY]: '{\n  "mdoe": "enforce"\n}' });
  const file = join(broken.root, POLICY);

  test.each([
    ["Read", { file_path: file }, "ask 0"],
    ["Edit", { file_path: file }, "ask 0"],
    ["Bash", { command: `sed -i s/mdoe/mode/ ${POLICY}` }, "ask 0"],
    ["Bash", { command: "npm install --save-dev ./policy.tgz" }, "ask 0"],
    ["Bash", { command: "npm ci && git push" }, "deny 2"],
    ["Bash", { command: `cat ${POLICY} > copy` }, "deny 2"],
    ["Read", { file_path: join(broken.root, "a.txt") }, "deny 2"],
  ])("%s %j: %s", (tool, input, outcome) => {
    const result = hookOf(broken, broken.payload(tool, input));
    expect(outcomeOf(result)).toBe(outcome);
    expect(result.stdout).toMatch(/stagefence\.json:2.*mdoe/);
  });
});

test.each([
  ["default", "Write", { file_path: POLICY }, "ask 0"],
  ["bypassPermissions", "Write", { file_path: POLICY }, "deny 2"],
  ["bypassPermissions", "Bash", { command: `echo {} > ${POLICY}` }, "deny 2"],
  ["bypassPermissions", "Bash", { command: "npm install" }, "ask 0"],
])(
  "a repair of a broken policy is asked about only where the prompt is shown: %s, %s %j",
  (mode, tool, input, outcome) => {
    const broken = scratchProject({ [POLICY]: "{" });
    expect(outcomeOf(hookOf(broken, broken.payload(tool, input, { permission_mode: mode })))).toBe(outcome);
  },
);

test.each(["logs", "./logs/", "../repo/logs"])("the log is guarded when STAGEFENCE_LOG_DIR is %s", (folder) => {
  const env = { ...project.env, STAGEFENCE_LOG_DIR: folder.replace("repo", basename(project.root)) };
  const { output } = answerIn(project, bash("rm logs/audit-000001.jsonl"), { env });
  expect(output?.hookSpecificOutput.permissionDecisionReason).toContain("stagefence's state");
});
