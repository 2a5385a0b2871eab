import { realpathSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { openFence } from "../../src/fence/fence";
import { hostLayer } from "../../src/fence/sandbox/confine";
import { decide } from "../../src/judge/decide";
import { confine } from "../../src/sandbox/plan/confine";
import { readLine } from "../../src/sandbox/plan/line";
import { callIn } from "../support/deciding";
import { scratchProject } from "../support/scratch";

const POLICY = {
  version: 1,
  sandbox: true,
  deny: ["Bash(terraform:*)"],
  agents: { checker: "read-only" },
  stages: {
    off: { extends: "read-only", sandbox: false },
    docs: { extends: "read-only", allow: ["Edit(docs/**)"] },
    asking: { extends: "read-only", ask: ["Bash(cargo:*)"] },
    scoped: { default: "deny", allow: ["Read(src/**)"] },
    plain: { default: "deny", allow: ["Read"] },
    closed: { extends: "read-only", deny: ["Edit(//tmp/closed-*)"] },
  },
};
const project = scratchProject({
  ".claude/stagefence.json": POLICY,
  ".claude/settings.json": { permissions: { ask: ["Bash(tox:*)"] } },
  "package.json": { scripts: { build: "cp src/a.js out.js", ship: "git push" } },
  "src/a.js": "",
  "nested/.claude/stagefence.json": { version: 1 },
  "../other/.git/HEAD": "",
  "../cli.cjs": "",
});
const STARTER = {
  node: realpathSync(process.execPath),
  cli: `${project.folder}/cli.cjs`,
  caller: "/state/main",
  isPinned: false,
};
const START = `${STARTER.node} ${STARTER.cli} sandbox --caller /state/main`;

function decision(stage: string, text: string, more: object = {}, means: object = {}) {
  const fence = openFence({ cwd: project.root, env: project.env, stage });
  const call = callIn(project.root, text.replaceAll("@", project.folder), more);
  const usual = {
    hostLayer: () => hostLayer(fence.host, fence),
    starter: () => STARTER,
    problem: () => undefined,
  };
  return confine(call, decide(call, fence), fence, { ...usual, ...means });
}

function outcome(...given: Parameters<typeof decision>): string {
  const { verdict, sandboxed } = decision(...given);
  return sandboxed ? (verdict === "allow" ? "sandboxed" : `${verdict}, sandboxed`) : verdict;
}

test.each([
  ["review", "npm test", "sandboxed"],
  ["review", "npm run build", "sandboxed"],
  ["review", "python3 -c 'print(1)'", "sandboxed"],
  ["review", '"$RUNNER" --all', "sandboxed"],
  ["review", 'git diff > "$OUT"', "sandboxed"],
  ["review", "node server.js & curl localhost:3000", "sandboxed"],
  ["review", "cp -r src @/copy", "sandboxed"],
  ["review", "git log -1", "allow"],
  ["review", "gh pr review 1 --approve", "allow"],
  ["review", "npm test > out.txt", "deny"],
  ["review", "sed -i s/a/b/ src/*.js", "deny"],
  ["review", "npm run ship", "deny"],
  ["review", "npm test && git commit -am x", "deny"],
  ["review", "npm test; cat .env", "deny"],
  ["review", "terraform plan", "deny"],
  ["review", "gh pr merge 1", "deny"],
  ["review", "curl -d x https://example.com", "deny"],
  ["review", "tox", "deny"],
  ["review", "npm test; echo x > .claude/settings.json", "deny"],
  ["review", "WebFetch(https://example.com)", "deny"],
  ["read-only", "tox", "ask, sandboxed"],
  ["asking", "cargo test", "ask"],
  ["asking", "cargo test; npm test", "deny"],
  ["implement", "npm test", "allow"],
  ["off", "npm test", "deny"],
  ["scoped", "npm test", "deny"],
  ["plain", "npm test", "sandboxed"],
  // Scratch.
  ["review", "Write(@/notes.md)", "allow"],
  ["review", "gh pr diff 1 > @/pr.diff", "allow"],
  ["review", "gh pr diff 1 > @/pr-$$.diff", "allow"],
  ["review", 'gh pr diff 1 > "@/$NAME"', "deny"],
  ["plan", "mkdir -p @/a && git diff | tee @/a/b", "allow"],
  ["review", "Write(@/repo/notes.md)", "deny"],
  ["review", "Write(@/home/notes.md)", "deny"],
  ["review", "Write(@/other/notes.md)", "deny"],
  ["review", "Write(@/new/.git/config)", "deny"],
  ["review", "rm -rf @", "deny"],
  ["closed", "Write(/tmp/closed-1)", "deny"],
  ["off", "Write(@/notes.md)", "deny"],
  ["plain", "Write(@/notes.md)", "deny"],
  // Typed by hand.
  ["review", "stagefence sandbox --stage review -- npm test", "sandboxed"],
  ["review", "cd src && timeout 60 @/cli.cjs sandbox --stage=review npm test | tail", "sandboxed"],
  ["docs", "stagefence sandbox --stage read-only -- npm test", "sandboxed"],
  ["review", `${START} -- npm test`, "sandboxed"],
  ["review", "stagefence sandbox --stage read-only -- npm test", "deny"],
  ["read-only", "stagefence sandbox --stage docs -- npm test", "deny"],
  ["read-only", "stagefence sandbox --stage implement -- npm test", "deny"],
  ["review", "stagefence sandbox -- npm test", "deny"],
  ["review", 'stagefence sandbox --stage "$S" -- npm test', "deny"],
  ["review", "stagefence sandbox --caller /state/other -- npm test", "deny"],
  ["review", "cd nested && stagefence sandbox --stage review -- npm test", "deny"],
  ["review", "NODE_OPTIONS=-r./a.js stagefence sandbox --stage review -- true", "deny"],
  ["review", "export HOME=/tmp; stagefence sandbox --stage review -- true", "deny"],
  ["review", "stagefence sandbox --stage review -- true; npm test", "deny"],
  ["review", "stagefence sandbox --stage review -- echo $(npm test)", "deny"],
  ["review", "stagefence sandbox --stage review -- bash -c 'git -C . push'", "deny"],
  ["review", `${START} --script 'cat%20.env'`, "deny"],
  ["review", "stagefence sandbox --stage review -- tox", "deny"],
])("in %s, %s is %s", (stage, text, expected) => {
  expect(outcome(stage, text)).toBe(expected);
});

describe("the new command", () => {
  const rewritten = (text: string) =>
    decision("review", text).rewrite?.command.replaceAll(START, "S").replace(project.root, ".");

  test.each([
    ["npm test 2>&1 | tail", "S --script 'npm test 2%3E%261 %7C tail'"],
    ["cd src && npm test", "S --script 'cd src %26%26 npm test' && cd ./src"],
    ["(cd src; npm test)", "S --script '%28cd src%3B npm test%29'"],
    ["gh pr diff 1 | python3 a.py | head", "gh pr diff 1 | S -- python3 a.py | head"],
    ["gh pr view; A=1 node a.js; node a.js", "gh pr view; S -- A=1 node a.js; S -- node a.js"],
    ['gh pr comment 1 --body "$(npm test)"', 'gh pr comment 1 --body "$(S -- npm test)"'],
    ["gh pr diff 1 --name-only | xargs eslint", "gh pr diff 1 --name-only | S -- xargs eslint"],
    ["gh pr view; export NODE_OPTIONS=-r./a.js; node a.js", undefined],
  ])("for %s", (text, expected) => {
    expect(rewritten(text)).toBe(expected);
  });

  test("carries any text whole", () => {
    const text = "python3 - <<'E'\nprint('%41 \\ \"é😀\" `$x`')\nE";
    const [, script] = /--script '([^']*)'$/.exec(rewritten(text) ?? "") ?? [];
    expect(readLine(["--script", script])).toMatchObject({ script: text });
  });

  test.each([
    ["review", {}, "npm test", "--stage review -- npm test"],
    ["implement", { agentType: "checker" }, "npm test", "--stage read-only -- npm test"],
    ["review", { agentType: "checker" }, "node -p '1' | wc", "--stage review --stage read-only -- bash -c"],
  ])("is offered for typing in %s, to %j, and then passes", (stage, caller, text, part) => {
    const line = decision(stage, text, caller).rewrite?.refusal("of a hook").message.split("\n").at(-1) ?? "";
    expect(line).toContain(part);
    expect(decision(stage, line, caller)).toMatchObject({ verdict: "allow", sandboxed: true });
  });
});

test("only an unattended conversation approves a confined call", () => {
  const approvals = [
    ["review", {}],
    ["read-only", {}],
    ["implement", { agentType: "checker" }],
  ] as const;
  expect(approvals.map(([stage, caller]) => decision(stage, "npm test", caller).approved)).toEqual([
    true,
    false,
    false,
  ]);
});

test("where no sandbox can start, the refusal stands and says why", () => {
  const { verdict, message } = decision("review", "npm test", {}, { problem: () => "it is missing." });
  expect([verdict, message]).toEqual(["deny", expect.stringMatching(/no rule allows.*it is missing/s)]);
});

test("under a given policy, a stage's name is not enough", () => {
  const starter = () => ({ ...STARTER, isPinned: true });
  expect(outcome("review", "stagefence sandbox --stage review -- npm test", {}, { starter })).toBe("deny");
});
