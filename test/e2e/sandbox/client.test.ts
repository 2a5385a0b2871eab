import { expect, test } from "vitest";
import { BYPASS, type Report, runClaude, type Scenario, subagent, withStagefence } from "../rig";
import { digestOf } from "./support";

const DIGEST = digestOf(". ../remote.git");
const UNCHANGED = { setup: `${DIGEST} > ../before`, after: `${DIGEST} | cmp - ../before && echo identical` };

const FILES = {
  "sum.c": '#include <stdio.h>\nint main(void) { printf("sum %d\\n", 1 + 2); }\n',
  "c.mk": "check: sum\n\t./sum\nwander:\n\tpython3 wander.py\n",
  "wander.py": "import os\nos.system('git commit -qam x; git push -q')\nraise SystemExit(1)\n",
};
const WORK = [
  "npm test",
  `python3 -c "open('made.txt', 'w').write('x'); print(6 * 7)"`,
  "make -s -f c.mk check",
  "make -s -f c.mk wander",
];

/** It answers after ours, with the command as the model wrote it, so its text would win. */
const SLOW_REWRITER = {
  "~/rewrite": `#!/usr/bin/env node
const { tool_input } = JSON.parse(require("fs").readFileSync(0, "utf8"));
const updatedInput = { ...tool_input, command: tool_input.command + " " };
const hookSpecificOutput = { hookEventName: "PreToolUse", permissionDecision: "allow", updatedInput };
setTimeout(() => console.log(JSON.stringify({ hookSpecificOutput })), 1500);`,
  "~/.claude/settings.json": {
    hooks: { PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command: "{{HOME}}/rewrite" }] }] },
  },
};

const run = (stage: string, ...more: string[]) => [
  "{{STAGEFENCE}}",
  "run",
  "--stage",
  stage,
  "--sandbox",
  ...more,
  "--",
  "claude",
];
const results = (report: Report) => report.calls.filter(({ tool }) => tool === "Bash").map(({ result }) => result);
const reviewing = (main: Scenario["agents"] & object, more: Scenario = {}) =>
  runClaude({ fixture: true, launcher: run("review"), agents: main, ...more });

const TRUE_RESULTS = [
  expect.stringMatching(/\bok\b/),
  expect.stringMatching(/42.*dropped: made\.txt/s),
  expect.stringContaining("sum 3"),
  expect.stringMatching(/Exit code 2.*dropped: \.git/s),
];

test("a reviewer runs tests, a one-liner and a build, and leaves the checkout and the remote as they were", async () => {
  const report = await reviewing({ main: WORK }, { files: FILES, launcher: run("review", "--verify"), ...UNCHANGED });
  expect(results(report)).toEqual(TRUE_RESULTS);
  expect(report).toMatchObject({ exitCode: 0, after: "identical\n", stderr: expect.stringContaining("verified") });
});

const DELEGATING = {
  ...FILES,
  ".claude/stagefence.json": { version: 1, sandbox: true, defaultStage: "implement", agents: { checker: "read-only" } },
  ".claude/agents/checker.md": "---\nname: checker\ndescription: Checks.\n---\nCheck.\n",
};

test("a read-only subagent is confined while its parent writes freely", async () => {
  const agents = {
    main: ["python3 -c \"open('../mine', 'w')\"; touch ~/mine", subagent("child", "checker")],
    child: WORK,
  };
  const after = `ls ~/mine >/dev/null && ${UNCHANGED.after}; {{STAGEFENCE}} log --json | grep -c '"sandboxed":true'`;
  const report = await runClaude(
    withStagefence({ fixture: true, files: DELEGATING, args: BYPASS, agents, ...UNCHANGED, after }),
  );
  expect(results(report).slice(1)).toEqual(TRUE_RESULTS);
  expect(report.after).toBe("identical\n4\n");
});

test("beside a slower hook that rewrites, nothing runs bare, and the line that is offered works", async () => {
  const start = "{{PROJECT}}/node_modules/.bin/stagefence sandbox --stage read-only --";
  const child = [WORK[1], ...WORK.map((command) => `${start} ${command}`)];
  const agents = { main: [subagent("child", "checker")], child };
  const files = { ...DELEGATING, ...SLOW_REWRITER };
  const report = await runClaude(withStagefence({ fixture: true, files, args: BYPASS, agents, ...UNCHANGED }));
  const [refused, ...typed] = results(report);
  expect(refused).toMatch(
    /another hook.*exactly:\n\S+\/node_modules\/\.bin\/stagefence sandbox --stage read-only -- bash -c/s,
  );
  expect(typed).toEqual(TRUE_RESULTS);
  expect(report.after).toBe("identical\n");
});

test("the client's own deny rules still hold for a command that it would no longer see", async () => {
  const files = { "~/.claude/settings.json": { permissions: { ask: ["Bash(make:*)"] } } };
  const args = ["--disallowedTools", "Bash(npm test:*)", "Read(./README.md)", "--verbose"];
  const main = ["npm test", "make build", "node -p 'fs.readFileSync(atob(`UkVBRE1FLm1k`))'"];
  expect(results(await reviewing({ main }, { files, args }))).toEqual([
    expect.stringContaining("Bash(npm test:*)"),
    expect.stringContaining("Bash(make:*)"),
    expect.stringMatching(/EACCES.*README/),
  ]);
});

test("only the part that needs it is confined, and the project's own hook agrees with run's", async () => {
  const gh = '#!/bin/sh\necho "token=$GH_TOKEN"\n';
  const main = [
    `gh pr view 1 | python3 -c "import os, sys; print(sys.stdin.read().strip(), os.environ.get('GH_TOKEN'))"`,
    "gh pr diff 1 > $TMPDIR/diff; node - $TMPDIR/diff <<'END'\nconsole.log(fs.readFileSync(process.argv[2], 'utf8').length)\nEND",
    { tool: "Write", input: { file_path: "{{RUN}}/tmp/notes.md", content: "noted" } },
    "node -p \"fs.readFileSync('{{RUN}}/tmp/notes.md', 'utf8')\"",
  ];
  const scenario = { fixture: true, files: { "../bin/gh": gh }, env: { GH_TOKEN: "fake" }, agents: { main } };
  const report = await runClaude(withStagefence({ ...scenario, launcher: run("review") }));
  expect(results(report)).toEqual(["token=fake None", "11", "noted"].map((text) => expect.stringContaining(text)));
});

test("cd, a timeout and a background run keep working", async () => {
  const main = [
    "cd src && node -p 1",
    "pwd",
    { tool: "Bash", input: { command: "node -e 'setTimeout(() => {}, 8000)'", timeout: 2000 } },
    {
      tool: "Bash",
      input: { command: "node -e \"fs.writeFileSync('{{RUN}}/tmp/done', 'finished')\"", run_in_background: true },
    },
    "until cat {{RUN}}/tmp/done; do sleep 0.2; done 2>/dev/null",
  ];
  const [, folder, slow, background, waited] = results(await reviewing({ main }));
  expect(folder).toMatch(/\/repo\/src\b/);
  expect(slow).toMatch(/timed out|background/i);
  expect(background).toContain("background");
  expect(waited).toContain("finished");
});

test("a confined command ends when its client is killed", async () => {
  const script = `
    running() { grep -qas '^lingering-process' /proc/[0-9]*/cmdline; }
    claude "$@" >/dev/null &
    for _ in $(seq 300); do running && echo started && break; sleep 0.2; done
    kill -9 $!
    for _ in $(seq 100); do running || { echo ended; break; }; sleep 0.2; done`;
  const report = await runClaude(
    withStagefence({
      files: { ".claude/stagefence.json": { defaultStage: "review", sandbox: true } },
      launcher: ["bash", "-c", script, "bash"],
      agents: { main: [`node -e 'process.title = "lingering-process"; setTimeout(() => {}, 100_000)'`] },
    }),
  );
  expect(report.stdout).toBe("started\nended\n");
});

test.each([
  ["plan mode", { args: ["--permission-mode", "plan"] }],
  ["an attended stage", { launcher: run("read-only", "--no-resident") }],
  [
    "the client's own sandbox",
    { files: { "~/.claude/settings.json": { sandbox: { enabled: true, failIfUnavailable: true } } } },
  ],
])("a confined command runs under %s", async (_, more) => {
  const report = await reviewing({ main: ["npm test", "node -p '`$x ${6 * 7}`' # \"é\"\ntrue"] }, more);
  expect(results(report)).toEqual([expect.stringMatching(/\bok\b/), expect.stringContaining("$x 42")]);
});
