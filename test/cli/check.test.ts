import { spawnSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { plain } from "../../src/cli/output";
import { cliProject, POLICY, snapshot } from "../setup/support";
import { CHECKOUT, CLI, scratchFolder } from "../support/scratch";

const project = cliProject({
  [POLICY]: { defaultStage: "implement", deny: ["Read(.env)"], agents: { reviewer: "review" } },
  "src/a.ts": "",
});
const check = (args, options) => project.cli(["check", ...args], options);

describe("check", () => {
  test("says that a settings file, and so its deny rule, is skipped", () => {
    const { cli } = cliProject({ ".claude/settings.json": '{ "permissions": { "deny": ["Bash(ls:*)",] } }' });
    expect(cli(["check", "ls"])).toMatchObject({ status: 0, stderr: expect.stringContaining("trailing comma") });
  });

  test.each([
    [["git status"], "allow"],
    [["git -C . push"], "deny"],
    [["--stage", "release", "git push"], "allow"],
    [["--agent", "reviewer", "touch a"], "deny"],
    [["--tool", "read", ".env"], "deny"],
    [["--tool", "Edit", ".claude/stagefence.json"], "ask"],
    [["--stage", "read-only", "--tool", "WebSearch"], "deny"],
    [["--stage", "read-only", "--tool", "mcp__db__drop"], "deny"],
    [["echo 'unclosed"], "deny"],
    [[""], "allow"],
  ])("%j is %s", (args, verdict) => {
    const result = check(["--json", ...args]);
    expect(JSON.parse(result.stdout).verdict).toBe(verdict);
    expect(result).toMatchObject({ status: verdict === "allow" ? 0 : 1, stderr: "" });
  });

  test("prints a line for each clause, with its effects, rule and layer, and no colour", () => {
    const { stdout } = check(["echo hi > out.txt && bash -c 'git push'"]);
    expect(stdout).toMatch(/^allow +echo hi.*writ.*out\.txt/m);
    expect(stdout).toMatch(/^deny +git push .*Bash\(git push:\*\), by stage "implement"$/m);
    expect(stdout).toMatch(/^Verdict: deny$/m);
    expect(stdout).not.toContain("\u001b");
  });

  test("gives each clause as JSON", () => {
    const { clauses, ...decision } = JSON.parse(check(["--json", "ls; env git push"]).stdout);
    expect(decision).toMatchObject({ stage: "implement", mode: "enforce", rule: "Bash(git push:*)", fault: null });
    expect(clauses[0]).toMatchObject({ clause: "ls", via: [], verdict: "allow" });
    expect(clauses.at(-1)).toMatchObject({ via: ["env"], verdict: "deny", effects: [{ kind: "run", basis: "rule" }] });
  });

  test("reads a command from stdin, and a path from the current folder", () => {
    expect(check(["-"], { input: "true\ngit push\n" }).status).toBe(1);
    expect(check(["cat ../.env"], { cwd: join(project.root, "src") }).status).toBe(1);
  });

  test("in audit mode, gives what enforcing would", () => {
    const result = cliProject({ [POLICY]: { mode: "audit", defaultStage: "implement" } }).cli(["check", "git push"]);
    expect(result).toMatchObject({ status: 1, stdout: expect.stringContaining("only logged") });
  });

  test("runs nothing and logs nothing", () => {
    const before = snapshot(project.folder);
    expect(check(["--agent", "reviewer", "--tool", "Agent", "Explore"]).status).toBe(0);
    expect(check(["touch made"]).status).toBe(0);
    expect(snapshot(project.folder)).toEqual(before);
  });

  test("shows control characters as text", () => {
    expect(check(["git push '\u001b[2J\u009b'"]).stdout).not.toMatch(/[^\P{Cc}\n]/u);
    expect(check(["--json", "git push '\u001b[2J\u009b'"]).stdout).not.toMatch(/[^\P{Cc}\n]/u);
  });
});

describe("the executable", () => {
  test.each([
    [[], /Usage:/],
    [["chek"], /Did you mean check/],
    [["check"], /Say what Bash is called with/],
    [["check", "--tool", "Read"], /For example: stagefence check --tool Read \.env/],
    [["check", "git", "push"], /Quote the whole command/],
    [["check", "--nope", "ls"], /unknown option/],
    [["check", "--stage", "nope", "ls"], /"nope".*implement/s],
  ])("%j exits 2, with no stack trace", (args, message) => {
    const result = project.cli(args);
    expect(result).toMatchObject({ status: 2, stdout: "", stderr: expect.stringMatching(message) });
    expect(result.stderr).not.toMatch(/\n\s+at /);
  });

  test("prints its version", () => {
    const { version } = JSON.parse(readFileSync(join(CHECKOUT, "package.json"), "utf8"));
    expect(project.cli(["--version"])).toMatchObject({ status: 0, stdout: `${version}\n` });
  });

  test("is quiet when its reader has gone", () => {
    const many = Array.from({ length: 1500 }, (_, index) => `ls ${index}`).join(";");
    const script = '"$0" "$1" check --json "$2" | { read -r first; echo "$first"; }';
    const options = { cwd: project.root, env: project.env, encoding: "utf8" };
    const result = spawnSync("/bin/sh", ["-c", script, process.execPath, CLI, many], options);
    expect(result).toMatchObject({ stdout: "{\n", stderr: "" });
  });
});

describe("stagefence hook", () => {
  test.each([
    [[], "git push", 2],
    [[], "ls", 0],
    [["--stage", "release"], "git push", 0],
    [["--audit"], "git push", 0],
    [["--stage"], "ls", 2],
  ])("%j answers %j as the hook's own file does", (args, command, status) => {
    const payload = project.payload("Bash", { command });
    const { stdout, stderr } = project.hook(payload, args);
    expect(project.cli(["hook", ...args], { input: JSON.stringify(payload) })).toMatchObject({
      status,
      stdout,
      stderr,
    });
  });

  test.each([
    [[], 2],
    [["--fail-open"], 0],
  ])("%j exits %i when the hook's file is gone", (args, status) => {
    const dist = scratchFolder();
    cpSync(CLI, join(dist, "cli.cjs"));
    const result = spawnSync(process.execPath, [join(dist, "cli.cjs"), "hook", ...args], { encoding: "utf8" });
    expect(result).toMatchObject({ status, stderr: expect.stringContaining("Install stagefence again") });
  });
});

test.each([
  ["a\nb\t", "a\\nb\\t"],
  ["\u001b]0;title\u0007", "\\u001b]0;title\\u0007"],
  ["a\u202eb", "a\\u202eb"],
  ["café 日本", "café 日本"],
])("plain(%j) is %j", (text, expected) => expect(plain(text)).toBe(expected));
