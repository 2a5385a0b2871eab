import type { CallContext } from "../model/call";
import { printable } from "../model/printable";
import { type Rule, showRule } from "../rules/rule";
import { modeOf } from "./conclude";
import type { Layer } from "./layer";
import { isScratchRule, probeFor } from "./probe";
import type { Setting } from "./setting";

const MAX_WORDS = 145;
const MAX_ITEMS = 16;
const MAX_ITEM_LENGTH = 120;

const SANDBOXED = "Tests, builds and scripts work too: they run offline in a sandbox, which drops their changes.";

/** Of the tools that a stage allows by name, those that an agent plans around. */
const NOTABLE_TOOL = /^(?:\*|Bash|Read|Edit|Write|WebFetch|WebSearch|Agent|Skill)$/;

/** A list of rules under a heading, which is cut to fit. */
interface Section {
  readonly heading: string;
  readonly items: readonly string[];
}

/** A rule as an agent would say it: `git push` for `Bash(git push:*)`. */
export function plainly(rule: Rule): string {
  if (rule.kind === "project") return "changing the project's files by any route";
  if (rule.kind === "publish") return "publishing by any tool";
  const except = rule.except?.filter((spared) => !isScratchRule(spared));
  const shown = showRule({ ...rule, except: except?.length ? except : undefined });
  return rule.kind === "command" ? shown.replace(rule.text, () => `\`${rule.pattern.stem}\``) : shown;
}

/** One of each kind before the second of any, so that a long list of secrets does not crowd out `git push`. */
function listed(rules: readonly Rule[]): string[] {
  const counts = new Map<string, number>();
  const ranked = rules.map((rule) => {
    const group = `${rule.kind} ${rule.reason}`;
    counts.set(group, (counts.get(group) ?? 0) + 1);
    // Most agents do not have the server that a bundled rule names.
    const isRemote = rule.tool.startsWith("mcp__") && rule.source.dialect === "bundled";
    return { rule, rank: (counts.get(group) ?? 0) + (isRemote ? rules.length : 0) };
  });
  const items = ranked.sort((left, right) => left.rank - right.rank).map(({ rule }) => plainly(rule));
  return [...new Set(items)].filter((item) => item.length <= MAX_ITEM_LENGTH);
}

function rulesOf(list: "deny" | "ask", layers: readonly Layer[]): Rule[] {
  // The nearest layer and its last rules are the most particular to this agent.
  return layers.toReversed().flatMap(({ limits }) => {
    if (limits.form === "stage") return limits.rules[list];
    return limits.form === "deny" ? (limits[list] ?? []) : [];
  });
}

function allowedBy({ limits }: Layer): Section[] {
  if (limits.form === "only") return [{ heading: "Those tools are limited to", items: listed(limits.allow) }];
  if (limits.form !== "stage" || limits.rules.default === "allow") return [];
  const { allow, readOnlyCommands } = limits.rules;
  const notable = allow.filter((rule) => (rule.kind === "tool" ? NOTABLE_TOOL.test(rule.tool) : !isScratchRule(rule)));
  const heading = limits.rules.default === "deny" ? "Allowed, and little else" : "Allowed without asking";
  return [{ heading, items: [...(readOnlyCommands ? ["commands that only read"] : []), ...listed(notable)] }];
}

function wordsIn(text: string): number {
  return text.split(/\s+/).length;
}

/** Shortens the longest list until the whole fits. */
function fitted(head: readonly string[], sections: readonly Section[], tail: readonly string[]): string {
  const counts = sections.map(({ items }) => Math.min(items.length, MAX_ITEMS));
  for (;;) {
    const lines = sections.map(({ heading, items }, at) => {
      const left = items.length - (counts[at] ?? 0);
      return `${heading}: ${[...items.slice(0, counts[at]), ...(left > 0 ? [`${left} more`] : [])].join(", ")}.`;
    });
    const text = [...head, ...lines, ...tail].map((line) => printable(line.replace(/\s+/g, " "))).join("\n");
    const lengths = lines.map((line, at) => (counts[at] ? wordsIn(line) : 0));
    const longest = Math.max(0, ...lengths);
    if (wordsIn(text) <= MAX_WORDS || longest === 0) return text;
    const at = lengths.indexOf(longest);
    counts[at] = (counts[at] ?? 0) - 1;
  }
}

/** What an agent may and may not do, from the layers that are enforced on it. Empty if they hold no limits. */
export function briefingFor(all: readonly Layer[], caller: CallContext, setting: Setting): string {
  const layers = all.filter((layer) => modeOf(layer, setting) === "enforce" && layer.limits.form !== "protection");
  // The client tells of its own deny rules itself, so they are no reason for a briefing.
  if (layers.every(({ kind }) => kind === "settings")) return "";
  const stages = [...new Set(layers.flatMap(({ name }) => /^stage ("[^"]{1,40}")/.exec(name)?.[1] ?? []))].slice(0, 4);
  const allowed = layers.flatMap(allowedBy).slice(-2);
  const sections = [
    ...allowed,
    { heading: "Forbidden", items: listed(rulesOf("deny", layers)) },
    { heading: "Needs the user's approval", items: listed(rulesOf("ask", layers)) },
  ];
  const scratch = probeFor(layers, caller, setting).scratchPlace();
  return fitted(
    [
      `stagefence checks your tool calls.${stages.length > 0 ? ` You are in stage ${stages.join(" and ")}.` : ""}`,
      ...(allowed.length === 0 ? ["What is not listed here is allowed."] : []),
    ],
    sections.filter(({ items }) => items.length > 0),
    [
      ...(layers.some((layer) => setting.sandbox?.serves(layer)) ? [SANDBOXED] : []),
      scratch ? `Put scratch files in ${scratch}.` : "There is no place for scratch files: use pipes and heredocs.",
      ...(layers.some(({ unattended }) => unattended) ? ["Nobody is there to answer questions."] : []),
      "A limit holds by every route, in scripts and subagents too.",
    ],
  );
}
