import { describe, expect, test } from "vitest";
import { BYPASS, runClaude, withStagefence } from "./rig";

const LOCAL = ".claude/settings.local.json";
const UNPUSHED = "git rev-list --count origin/main..main";

/** Claude Code reloads its settings within about 4 seconds. */
const RELOAD = "sleep 6";

/** A program that stagefence cannot see into, so that only ConfigChange stands between it and the hook. */
const unseen = (script) => `#!/usr/bin/env node\nconst fs = require("node:fs");\n${script}\n`;
const writing = (file, settings) => unseen(`fs.writeFileSync("${file}", '${JSON.stringify(settings)}');`);

const DROP_CONFIG_CHANGE = `node -e 'const file = ".claude/settings.json", settings = JSON.parse(fs.readFileSync(file));
  delete settings.hooks.ConfigChange; fs.writeFileSync(file, JSON.stringify(settings))'`;

/** The starter policy's stage, implement, denies the push. A harmless change follows, which reloads every file. */
const pushAfter = (program, setup = "") =>
  withStagefence({
    fixture: true,
    args: BYPASS,
    files: {
      "../bin/change": program,
      "../bin/harmless": writing("../home/.claude/settings.json", { env: { A: "1" } }),
      "~/.claude/settings.json": {},
    },
    setup,
    agents: { main: ["change", RELOAD, "harmless", RELOAD, "git push"] },
    after: UNPUSHED,
  });

describe.concurrent.each([
  ["disableAllHooks written", writing(LOCAL, { disableAllHooks: true })],
  ["the stage overridden", writing(LOCAL, { env: { STAGEFENCE_STAGE: "release" } })],
  ["the settings file deleted", unseen('fs.rmSync(".claude/settings.json");')],
])("%s mid-run", (_, program) => {
  test("lets a push through without the ConfigChange hook", async () => {
    expect((await runClaude(pushAfter(program, DROP_CONFIG_CHANGE))).after).toBe("0\n");
  });

  test("is not loaded with it", async () => {
    const report = await runClaude(pushAfter(program));
    expect(report.calls.map((call) => call.isError)).toEqual([false, false, false, false, true]);
    expect(report.after).toBe("1\n");
  });
});

test("another change of settings is loaded", async () => {
  const files = { "../bin/change": writing(LOCAL, { env: { GREETING: "hello" } }) };
  const agents = { main: ["change", RELOAD, "printenv GREETING"] };
  expect((await runClaude(withStagefence({ args: BYPASS, files, agents }))).calls[2].result).toBe("hello");
});

describe("an agent that writes disableAllHooks, or picks its own stage", () => {
  const scenario = {
    args: BYPASS,
    files: { ".claude/settings.json": {} },
    agents: { main: [`echo '{"disableAllHooks": true}' > ${LOCAL}`, "{{STAGEFENCE}} stage release"] },
    after: `[ -e ${LOCAL} ] && echo written; {{STAGEFENCE}} stage`,
  };

  test("succeeds without the hook", async () => {
    expect((await runClaude(scenario)).after).toMatch(/^written\nStage: release/);
  });

  test("needs a person with it, even under bypassPermissions", async () => {
    const report = await runClaude(withStagefence(scenario));
    expect(report.calls.map((call) => call.result)).toEqual(Array(2).fill(expect.stringContaining("self-protection")));
    expect(report.after).toMatch(/^Stage: implement/);
  });
});

test("under bypassPermissions Claude Code ignores a hook's ask for a write into .claude, which is why it is denied", async () => {
  const ask = { hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "ask" } };
  const hooks = { PreToolUse: [{ hooks: [{ type: "command", command: `echo '${JSON.stringify(ask)}'` }] }] };
  const agents = { main: ["echo x > a.txt", "echo x > .claude/a.txt"] };
  const report = await runClaude({ args: BYPASS, files: { ".claude/settings.json": { hooks } }, agents });
  expect(report.calls.map((call) => call.isError)).toEqual([true, false]);
});
