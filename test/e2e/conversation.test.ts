import { readFileSync, rmSync } from "node:fs";
import { afterAll, beforeAll, expect, test } from "vitest";
import { type Report, runClaude, subagent, withStagefence } from "./rig";

/** A person at two terminals. Each screen is printed under a label, once the text that is waited for is on it. */
const DAY = String.raw`
  start() { pids="$pids $(tmux new-session -d -s "$1" -x 120 -y 150 -P -F '#{pane_pid}' claude --allowedTools Bash --permission-mode default $2)"; }
  screen() { tmux capture-pane -p -J -t "$1"; }
  see() { for _ in $(seq 240); do screen "$1" | grep -qF -- "$2" && return; sleep 0.25; done; echo "NEVER SEEN: $2"; }
  say() { tmux send-keys -t "$1" -l "$2"; sleep 0.7; tmux send-keys -t "$1" Enter; see "$1" "$3"; }
  show() { echo "=== $2"; screen "$1" | grep .; }
  start one; start two
  see one 'stagefence: implement'; see two 'stagefence: implement'

  say one '/stage read-only' 'this conversation alone'
  show one set
  say one '[[rig:reader]]' 'Script reader is done'
  see one '1 refusal'
  show one refused
  say two '[[rig:writer]]' 'Script writer is done'
  show two other

  code=$(screen one | sed -n 's/.*stage allow \([0-9a-f]\{6\}\).*/\1/p' | tail -1)
  say one "/stage allow $code" 'Allowed once'
  say one '[[rig:again]]' 'Script again is done'
  show one allowed

  say one '/compact' 'Compacted'
  say one '[[rig:parent]]' 'Script parent is done'
  for _ in $(seq 120); do [ -e {{RUN}}/finished-child ] && break; sleep 0.25; done

  say two '/stage release 30m' 'for 30m'
  say two '/plan' 'plan mode on'
  say two '[[rig:planner]]' 'Script planner is done'
  see two 'stagefence: plan'
  show two planning
  kill $pids
  for _ in $(seq 80); do tmux has-session 2>/dev/null || exit 0; sleep 0.25; done
  tmux kill-server`;

const firstRun = {
  hasCompletedOnboarding: true,
  customApiKeyResponses: { approved: ["dummy"] },
  projects: { "{{PROJECT}}": { hasTrustDialogAccepted: true } },
};

let report: Report;
let requests: string[];

const screen = (label) => report.stdout.split(/^=== /m).find((part) => part.startsWith(`${label}\n`));
const errorsOf = (agent) => report.calls.filter((call) => call.agent === agent).map(({ isError }) => isError);
const firstRequestOf = (script) =>
  requests.find((body) => body.includes(`[[rig:${script}]]`) && body.includes('"tools":[{'));

beforeAll(async () => {
  report = await runClaude(
    withStagefence(
      {
        files: {
          ".claude/stagefence.json": { defaultStage: "implement", modes: { plan: "plan" } },
          "~/.claude.json": firstRun,
        },
        agents: {
          reader: ["ls", "touch notes.txt"],
          writer: ["touch other.txt"],
          again: ["touch notes.txt", "touch notes.txt"],
          parent: [subagent("child", "general-purpose")],
          child: ["touch child.txt"],
          planner: ["git commit --allow-empty -m early"],
        },
        command: ["bash", "-c", DAY],
        after: "ls *.txt",
        timeoutSeconds: 280,
        keep: true,
      },
      ["--status-line"],
    ),
  );
  requests = readFileSync(`${report.run}/requests.jsonl`, "utf8")
    .split("\n")
    .map((line) => JSON.parse(line).body);
});

afterAll(() => rmSync(report.run, { recursive: true, force: true, maxRetries: 5 }));

test("the person sees all that they wait for", () => expect(report.stdout).not.toContain("NEVER SEEN"));

test("/stage answers with no turn of the model", () => {
  expect(screen("set")).toContain("Stage: read-only (set by /stage)");
  expect(requests.filter((body) => body.includes("/stage read-only"))).toEqual([]);
});

test("two conversations in one project are in different stages", () => {
  expect([errorsOf("reader"), errorsOf("writer")]).toEqual([[false, true], [false]]);
  expect(screen("refused")).toContain("stagefence: read-only · enforce · 1 refusal");
  expect(screen("other")).toContain("stagefence: implement · enforce · 0 refusals");
});

test("the person is shown a code that the model is not, and it lets the call through once", () => {
  const [, code] = /\/stage allow ([\da-f]{6})/.exec(screen("refused"));
  expect(requests.filter((body) => body.includes(`allow ${code}`))).toEqual([]);
  expect(errorsOf("again")).toEqual([false, true]);
  expect(report.after).toBe("notes.txt\nother.txt\n");
});

test.each([
  ["writer", "implement"],
  ["reader", "read-only"],
  ["parent", "read-only"],
  ["planner", "plan"],
])("before script %s, the agent is told of stage %s", (script, stage) => {
  expect(firstRequestOf(script)).toContain(`You are in stage \\"${stage}\\"`);
});

test("a subagent is briefed and bound", () => {
  const own = requests.find((body) => body.includes("[[rig:child]]") && !body.includes("[[rig:parent]]"));
  expect(own).toContain('You are in stage \\"read-only\\"');
  expect(errorsOf("child")).toEqual([true]);
});

test("plan mode brings its stage", () => {
  expect(report.calls.find(({ agent }) => agent === "planner").result).toContain('stage "plan"');
});

test("a conversation in a worktree keeps the saved stage, and writes to the same log", async () => {
  const { calls, after } = await runClaude(
    withStagefence({
      fixture: true,
      setup:
        "git add -f .claude && git commit -qm fence && git push -q origin HEAD:main && {{STAGEFENCE}} stage read-only",
      args: ["--worktree", "side", "--permission-mode", "bypassPermissions"],
      agents: { main: ["pwd", "touch there.txt"] },
      after: "{{STAGEFENCE}} log",
    }),
  );
  expect(calls.map(({ result }) => result)).toEqual([
    expect.stringContaining("worktrees/side"),
    expect.stringContaining('stage "read-only"'),
  ]);
  expect(after).toContain("touch there.txt");
});
