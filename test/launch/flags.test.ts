import { spawnSync } from "node:child_process";
import { existsSync, openSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { scratchProject } from "../support/scratch";

const ALLOW =
  "Read,Grep,Glob,Bash(gh:*),Bash(git diff:*),Bash(git log:*),Bash(git show:*),Bash(git status:*),Bash(ao review submit:*)";
const DENY = "Edit,Write,NotebookEdit,Bash(git push:*),Bash(git commit:*)";
const SETTINGS = ["--settings", expect.stringMatching(/^\{/)];

const stages = {
  pasted: { allow: ALLOW, deny: DENY, unattended: true },
  attended: { allow: ["Read", "Bash(git diff:*)"] },
  denying: { deny: ["Bash(git push:*)", "WebFetch"] },
  asking: { ask: ["Bash(git push:*)"] },
  closed: { default: "deny" },
  child: { extends: "denying", deny: ["WebFetch", "WebSearch"] },
  worker: {},
  generous: { default: "allow", allow: ["Read"] },
  quoting: { deny: [`Bash(echo "it's" $HOME!)`] },
  qualified: {
    deny: [
      { rule: "Bash(git push:*)", except: "Bash(git push origin wip)" },
      { rule: "Bash(git commit:*)", when: { branch: "main" } },
      "WebFetch",
    ],
    only: ["Edit(src/**)"],
  },
  "odd\u009b\u202e": { deny: ["WebFetch", "Bash(echo \u202e)"] },
  paths: { deny: ["Edit(/docs/**)", "Read(.env)"] },
};
const project = scratchProject({ ".claude/stagefence.json": { stages }, "src/a.js": "" });
const flags = (stage: string, where = project, options = {}) =>
  JSON.parse(where.cli(["flags", "--stage", stage, "--json"], options).stdout);

test.each([
  ["pasted", ["--allowedTools", ALLOW, "--disallowedTools", DENY, "--permission-mode", "dontAsk", ...SETTINGS]],
  ["attended", ["--allowedTools", "Read,Bash(git diff:*)", "--permission-mode", "default", ...SETTINGS]],
  ["denying", ["--disallowedTools", "Bash(git push:*),WebFetch", ...SETTINGS]],
  ["child", ["--disallowedTools", "Bash(git push:*),WebFetch,WebSearch", ...SETTINGS]],
  ["qualified", ["--disallowedTools", "WebFetch", ...SETTINGS]],
  ["asking", SETTINGS],
  ["closed", ["--permission-mode", "default", ...SETTINGS]],
  ["worker", []],
  ["generous", []],
])("stage %s gives its flags", (stage, expected) => {
  expect(flags(stage)).toEqual(expected);
});

test.each(["review", "quoting", "worker"])("a shell reads the printed flags of %s as the JSON has them", (stage) => {
  const printed = project.cli(["flags", "--stage", stage]).stdout;
  const script = 'eval "set -- $0"; for word; do printf "%s\\0" "$word"; done';
  const words = spawnSync("sh", ["-c", script, printed], { encoding: "utf8" }).stdout.split("\0").slice(0, -1);
  expect(words).toEqual(flags(stage));
});

test("a stage's name or rule puts no control character in the output", () => {
  const { stdout, status } = project.cli(["flags", "--stage", "odd\u009b\u202e"]);
  expect([status, /[\u009b\u202e]/.test(stdout)]).toEqual([0, false]);
});

test.skipIf(!existsSync("/dev/full"))("output that cannot be written is a failure", () => {
  const stdio = ["ignore", openSync("/dev/full", "w"), "pipe"];
  expect(project.cli(["flags", "--stage", "review"], { stdio }).status).toBe(2);
});

test("a bundled ban that lets --dry-run pass stays with the hook, where all else is allowed", () => {
  expect(flags("implement").join()).not.toContain("git push");
  expect(flags("review").join()).toContain("Bash(git push:*)");
});

test("from a subdirectory, a rule anchored at the root stays with the hook", () => {
  expect(flags("paths")[1]).toBe("Edit(/docs/**),Read(.env)");
  expect(flags("paths", project, { cwd: join(project.root, "src") })[1]).toBe("Read(.env)");
});

test("the policy is the current folder's, not that of a client that runs the command", () => {
  expect(flags("worker", project, { env: { CLAUDE_PROJECT_DIR: scratchProject().root } })).toEqual([]);
});

test("a stage that adds no hook warns that the top-level deny then needs init", () => {
  const denying = scratchProject({ ".claude/stagefence.json": { deny: ["Read(.env)"], stages: { worker: {} } } });
  const result = denying.cli(["flags", "--stage", "worker"]);
  expect(result).toMatchObject({ status: 0, stdout: "", stderr: expect.stringContaining("stagefence init") });
});

test.each([[["--stage", "nope"]], [["--stage", ""]]])("%j exits 2 and lists the known stages", (args) => {
  const result = project.cli(["flags", ...args]);
  expect(result).toMatchObject({ status: 2, stdout: "" });
  expect(result.stderr).toMatch(/pasted/);
  expect(result.stderr).toMatch(/read-only/);
});

describe("the registered hook", () => {
  function callHook(where: typeof project, settings: string, command: string) {
    const { hooks } = JSON.parse(settings);
    return spawnSync("/bin/sh", ["-c", hooks.PreToolUse[0].hooks[0].command], {
      input: JSON.stringify(where.payload("Bash", { command })),
      env: { HOME: where.home, PATH: "/nonexistent", STAGEFENCE_STAGE: "release" },
      encoding: "utf8",
    });
  }

  test("needs no PATH, and keeps to its stage", () => {
    const settings = flags("pasted").at(-1);
    expect(callHook(project, settings, "git diff --output=x").status).toBe(2);
    expect(callHook(project, settings, "git diff").stdout).toContain('"allow"');
  });

  test("fails closed, on every event that runs a command, whatever other settings say", () => {
    const closed = [{ hooks: [{ onFailure: "block" }] }];
    expect(JSON.parse(flags("review").at(-1))).toMatchObject({
      disableAllHooks: false,
      env: { STAGEFENCE_STAGE: "review" },
      hooks: { PreToolUse: closed, PreSkillShellCommand: closed },
    });
  });

  test("comes with a refusal of every prompt, but only where nobody attends", () => {
    const refusal = (stage: string) => JSON.parse(flags(stage).at(-1)).hooks.PermissionRequest?.[0].hooks[0].command;
    const { stdout } = spawnSync("/bin/sh", ["-c", refusal("pasted")], { encoding: "utf8" });
    expect(JSON.parse(stdout).hookSpecificOutput.decision.behavior).toBe("deny");
    expect(refusal("attended")).toBeUndefined();
  });

  test("is all that audit mode adds, and blocks nothing even once the policy breaks", () => {
    const audited = scratchProject({ ".claude/stagefence.json": { mode: "audit" } });
    const args = flags("review", audited);
    expect(args).toEqual(SETTINGS);
    expect(callHook(audited, args[1], "git push")).toMatchObject({ status: 0, stdout: "" });
    audited.write({ ".claude/stagefence.json": "{" });
    expect(callHook(audited, args[1], "git push")).toMatchObject({ status: 0, stdout: "" });
  });
});
