import { expect, test } from "vitest";
import { BYPASS, runClaude, supplies, withStagefence } from "./rig";

const CLI = "node_modules/.bin/stagefence";

test("in a fresh clone the agent can read and install, and then the fence holds", async () => {
  const report = await runClaude(
    withStagefence({
      fixture: true,
      args: BYPASS,
      env: { npm_config_offline: "true", npm_config_audit: "false" },
      setup: `echo '{"devDependencies":{"stagefence":"file:${supplies.tarball}"}}' > package.json; rm -r node_modules`,
      agents: {
        main: [
          { tool: "Read", input: { file_path: "{{PROJECT}}/package.json" } },
          "git status",
          "npm install",
          "git status",
          "git -C . push",
        ],
      },
    }),
  );
  expect(report.calls.map(({ isError }) => isError)).toEqual([false, true, false, false, true]);
  expect(report.calls[1].result).toMatch(/stagefence is missing.*npm ci/s);
  expect(report.calls[4].result).toContain("Bash(git push:*)");
});

test("doctor --client sees the client load the hook, and drop a file for a reason that doctor does not know", async () => {
  const doctor = `${CLI} doctor --client --json | tr -d '\\n'; echo`;
  const spoil = `sed -i '1s/{/{ "fastMode": "yes",/' .claude/settings.json`;
  const { stdout } = await runClaude(withStagefence({ command: ["bash", "-c", `${doctor}; ${spoil}; ${doctor}`] }));
  const [sound, spoilt] = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(sound.notes.join()).toContain("loaded its settings and ran the hook");
  const kinds = ({ findings }) => findings.map(({ kind }) => kind).filter((kind) => !kind.startsWith("sandbox"));
  expect([kinds(sound), kinds(spoilt)]).toEqual([[], ["client-skips-hook"]]);
});

/** Runs `init` in a terminal. Each step waits for a text, and then presses keys. */
function inTerminal(steps) {
  const script = [
    `tmux -S ../tmux new-session -d -x 140 -y 90 '${CLI} init; echo "status $?"; sleep 100'`,
    "screen() { tmux -S ../tmux capture-pane -p; }",
    ...steps.map(
      ([text, keys]) => `until screen | grep -q '${text}'; do sleep 0.1; done; tmux -S ../tmux send-keys ${keys}`,
    ),
    "until screen | grep -q '^status'; do sleep 0.1; done; screen; tmux -S ../tmux kill-server",
  ];
  return runClaude({
    files: { ".claude/agents/critic.md": "---\nname: critic\ndescription: Reviews.\ntools: Read, Bash\n---\n" },
    setup: `git init -q; cp -R ${supplies.installed}/node_modules .`,
    command: ["bash", "-c", script.join("\n")],
    after: "cat .claude/stagefence.json .claude/settings.local.json 2>/dev/null",
  });
}

test("init in a terminal asks, shows the change, writes it and ends with doctor", async () => {
  const { stdout, after } = await inTerminal([
    ["What should happen", "Down Enter"],
    ["Which rule packs", "Space Enter"],
    ["should be read-only", "Enter"],
    ["status line", "Enter"],
    ["Write these files", "Enter"],
  ]);
  expect(stdout).toMatch(
    /The policy.*"critic": "read-only".*Would create \.claude\/settings\.json.*logged a denial.*status 0/s,
  );
  expect(after).toMatch(/"mode": "audit".*stagefence\/rules\/.*"statusLine"/s);
});

test("Ctrl-C at a question writes nothing", async () => {
  const { stdout, after } = await inTerminal([["What should happen", "C-c"]]);
  expect(stdout).toMatch(/Nothing was written.*status 1/s);
  expect(after).toBe("");
});
