import { readFileSync } from "node:fs";
import { effectsOf } from "../../src/effects/effects";
import { openFence } from "../../src/fence/fence";
import { callFor } from "../../src/hosts/claude-code/wire/tools";
import { describeEffect } from "../../src/judge/message";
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

export function effectsIn({ root, env }, command) {
  return effectsOf(callFor("Bash", command, { cwd: root }), thisMachine(env));
}

/** What a command does besides plumbing, a few words for each effect. */
export function summaryIn(project, command) {
  return effectsIn(project, command)
    .filter((effect) => effect.kind !== "tool" && effect.role !== "plumbing")
    .map((effect) =>
      effect.kind === "unknown" ? "unknown" : describeEffect(effect, project.root).replace(/^run /, ""),
    );
}
