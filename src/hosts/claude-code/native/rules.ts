// What an agent file's `tools` and `disallowedTools`, and native deny rules, mean to us. They were not written for
// stagefence, so they are read modestly, and only ever deny.

import type { OnlyLimits } from "../../../judge/layer";
import type { Rule } from "../../../rules/rule";
import { WRITE_TOOLS } from "../../../rules/tools";

const CLOSED = "The project's files may not be changed by any route. A temporary folder outside it may be used.";

function isBareWriteRule(rule: Rule): boolean {
  return rule.kind === "tool" && WRITE_TOOLS.includes(rule.tool);
}

/**
 * A bare write rule binds the tool that it names. `Edit` in the settings binds every file tool, and closes the project
 * to every other route too; in an agent's file that takes both `Edit` and `Write`.
 */
export function nativeDenyRules(rules: readonly Rule[], from: "settings" | "agent", project: () => string[]): Rule[] {
  const bare = rules.filter(isBareWriteRule);
  const naming = (tool: string): Rule | undefined => bare.find((rule) => rule.tool === tool);
  const forTool = (rule: Rule, tool = rule.tool): Rule => ({ ...rule, kind: "tool", covers: [], tool });
  const closing = from === "settings" || naming("Write") ? naming("Edit") : undefined;
  return [
    ...bare.map((rule) => forTool(rule)),
    ...(closing && from === "settings" ? WRITE_TOOLS.map((tool) => forTool(closing, tool)) : []),
    ...(closing ? [{ ...closing, kind: "project", folders: project(), reason: CLOSED } as const] : []),
    ...rules.filter((rule) => !isBareWriteRule(rule)),
  ];
}

/** The limits from the scoped entries of `tools`, if there are any. Which tools the agent has is left to the host. */
export function scopedTools(rules: readonly Rule[], project: () => string[]): OnlyLimits | undefined {
  // One bare entry frees its tool.
  const allow = rules.filter(({ tool }) => !rules.some((rule) => rule.tool === tool && rule.kind === "tool"));
  if (allow.length === 0) return undefined;
  const tools = allow.map(({ tool }) => tool);
  const commands = tools.includes("Bash");
  const writers = ["Edit", "Write"].filter((tool) => rules.some((rule) => rule.tool === tool));
  const isWritingScoped = writers.every((tool) => tools.includes(tool));
  const shellWrites = isWritingScoped && (commands || (writers.length > 0 && project()));
  return {
    form: "only",
    allow,
    scope: { tools, commands, shellReads: tools.includes("Read"), shellWrites },
    reason: `The agent's file allows only ${allow.map((rule) => rule.text).join(", ")}.`,
  };
}
