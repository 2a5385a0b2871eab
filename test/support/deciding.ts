import { readFileSync } from "node:fs";
import { effectsOf } from "../../src/effects/effects";
import { openFence } from "../../src/fence/fence";
import { handle } from "../../src/fence/handle";
import { DEFAULT_HOST } from "../../src/hosts/hosts";
import { describeEffect } from "../../src/judge/message";
import { callFor } from "../../src/rules/calls";
import { thisMachine } from "../../src/system/disk";

export function rowsOf(name) {
  const text = readFileSync(new URL(`../cases/${name}.jsonl`, import.meta.url), "utf8");
  return text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

/** `Edit(src/a.ts)` is a call of that tool; anything else is a shell command. */
export function callIn(cwd, text, more = {}) {
  const [, tool = "Bash", subject = text] = /^([A-Z]\w+|mcp__\w+)\((.*)\)$/s.exec(text) ?? [];
  return callFor(tool, subject, { cwd, ...more });
}

export function decisionIn(project, stage, text, more) {
  return openFence({ cwd: project.root, env: project.env, stage }).decide(callIn(project.root, text, more));
}

/** What the hook would answer to a payload, worked out in process. `output` is its stdout, parsed. */
export function answerIn({ root, env }, payload, { host = DEFAULT_HOST, time = Date.now(), env: more, ...flags } = {}) {
  const input = typeof payload === "string" ? payload : JSON.stringify(payload);
  const reply = handle(host, { input, env: { ...env, CLAUDE_PROJECT_DIR: root, ...more }, cwd: root, time, flags });
  return { ...reply, output: reply.stdout === "" ? undefined : JSON.parse(reply.stdout) };
}

export function effectsIn({ root, env }, command) {
  return effectsOf(callFor("Bash", command, { cwd: root }), thisMachine(env));
}

/** What a command does besides plumbing, a few words for each effect. */
export function summaryIn(project, command) {
  return effectsIn(project, command)
    .filter((effect) => !["tool", "push", "network"].includes(effect.kind) && effect.role !== "plumbing")
    .map((effect) =>
      effect.kind === "unknown" ? "unknown" : describeEffect(effect, project.root).replace(/^run /, ""),
    );
}
