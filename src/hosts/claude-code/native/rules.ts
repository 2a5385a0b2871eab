// Turns an agent file's `tools` and `disallowedTools`, and native deny rules, into layers. They were not written for
// us, so they are read modestly, and only ever deny.

import type { Layer } from "../../../judge/layer";
import { denyLayer, type MatchContext, rulesetLayer } from "../../../judge/rulings";
import type { Effect, PathEffect } from "../../../model/effect";
import { isWithin, realPath } from "../../../model/path";
import { prefixOf, showWord, textOf } from "../../../model/word";
import type { Rule } from "../../../policy/policy";
import { takesPath, WRITE_TOOLS } from "../../../rules/tools";
import { projectFolders } from "./settings";

type Heading = Pick<Layer, "kind" | "name">;

const IN_TEMPORARY_FOLDER = /^\$(?:TMPDIR|\{TMPDIR(?::?-\/tmp)?\})\/(?!.*\.\.)/s;

const CLOSED = "The project's files may not be changed by any route. A temporary folder outside it may be used.";

/** A stage reads `Write` as `Edit`. Here the tool that was named matters. */
function toolNamedBy(rule: Rule): string {
  const written = rule.text.replace(/\(.*/s, "").toLowerCase();
  return WRITE_TOOLS.find((tool) => tool.toLowerCase() === written) ?? rule.tool;
}

function isBareWriteRule(rule: Rule): boolean {
  return rule.specifier === undefined && WRITE_TOOLS.includes(toolNamedBy(rule));
}

/** Claude Code fires a deny of `secrets/**` on a folder of that name at any depth, though gitignore would anchor it. */
function asTheHostMatches(rule: Rule): Rule {
  const folder = takesPath(rule.tool)
    ? /^(?:\.\/)?(?!~\/|\.\.?\/)([^/]+\/\*\*)$/.exec(rule.specifier ?? "")?.[1]
    : undefined;
  return folder === undefined ? rule : { ...rule, specifier: `**/${folder}` };
}

/** A write whose folder is unknown may be anywhere, so it counts, unless a script makes it: few have no such write. */
function mayChangeProject({ path, real, tree, origin }: PathEffect, { root, machine }: MatchContext): boolean {
  if (prefixOf(path) === "" && (origin.script || IN_TEMPORARY_FOLDER.test(showWord(path)))) return false;
  const top = projectFolders(machine, root).at(-1) ?? root;
  const projects = [root, top].flatMap((folder) => [folder, realPath(folder, machine.files) ?? folder]);
  return [path, real].some((word) => {
    const start = prefixOf(word);
    const isAbove = (project: string): boolean =>
      textOf(word) === undefined ? project.startsWith(start) : tree && isWithin(project, start);
    return projects.some((project) => isWithin(start, project) || isAbove(project));
  });
}

/** A bare write rule binds the tool that it names. Where it closes the project, it binds every other route there too. */
function bareRuleAgainst(
  effect: PathEffect,
  heading: Heading,
  rules: readonly Rule[],
  context: MatchContext,
): Rule | undefined {
  const naming = (tool: string | undefined): Rule | undefined => rules.find((rule) => toolNamedBy(rule) === tool);
  const named = naming(effect.tool);
  const closing = heading.kind === "settings" || naming("Write") ? naming("Edit") : undefined;
  if (named || !closing) return named;
  if (heading.kind === "settings" && effect.tool !== undefined) return closing;
  return mayChangeProject(effect, context) ? { ...closing, reason: CLOSED } : undefined;
}

/** The layer for `permissions.deny` or `disallowedTools`. */
export function nativeDenyLayer(
  heading: Heading,
  rules: readonly Rule[],
  context: MatchContext,
  vouchers: () => readonly Rule[],
): Layer {
  const bare = rules.filter(isBareWriteRule);
  const others = rules.filter((rule) => !isBareWriteRule(rule)).map(asTheHostMatches);
  const plain = denyLayer(heading, others, context);
  return {
    ...heading,
    judge(effect) {
      const closing = effect.kind === "write" ? bareRuleAgainst(effect, heading, bare, context) : undefined;
      if (!closing && !effect.origin.denyOnly) return plain.judge(effect);
      // Allow lists grow long, and only a script's effects can be vouched for.
      const allow = effect.origin.denyOnly ? vouchers() : [];
      return denyLayer(heading, closing ? [closing, ...others] : others, context, allow).judge(effect);
    },
  };
}

/** The tools whose entries all have a scope. One bare entry frees its tool. */
function scopedTools(rules: readonly Rule[]): Set<string> {
  const scoped = new Set(rules.map(toolNamedBy));
  for (const rule of rules) if (rule.specifier === undefined) scoped.delete(toolNamedBy(rule));
  return scoped;
}

function isShellWriteBound(effect: PathEffect, rules: readonly Rule[], context: MatchContext): boolean {
  const scoped = scopedTools(rules);
  const listed = ["Edit", "Write"].filter((tool) => rules.some((rule) => toolNamedBy(rule) === tool));
  if (listed.length === 0) return scoped.has("Bash");
  return listed.every((tool) => scoped.has(tool)) && (scoped.has("Bash") || mayChangeProject(effect, context));
}

/** The layer for the scoped entries of `tools`, if there are any. Which tools the agent has is left to the host. */
export function scopedToolsLayer(heading: Heading, rules: readonly Rule[], context: MatchContext): Layer | undefined {
  const scoped = scopedTools(rules);
  if (scoped.size === 0) return undefined;
  const isBound = (effect: Effect): boolean => {
    switch (effect.kind) {
      case "run":
      case "unknown":
        return scoped.has("Bash");
      case "tool":
        return scoped.has(effect.name) && effect.texts === undefined;
      case "read":
        return scoped.has(effect.tool ?? "Read");
      case "write":
        return effect.tool === undefined ? isShellWriteBound(effect, rules, context) : scoped.has(effect.tool);
    }
  };
  const allow = rules.filter((rule) => scoped.has(toolNamedBy(rule)));
  const ruleset = { allow, ask: [], deny: [], default: "deny", opaque: "deny", readOnlyCommands: false } as const;
  const granting = rulesetLayer(heading, ruleset, context);
  const reason = `The agent's file allows only ${allow.map((rule) => rule.text).join(", ")}.`;
  return {
    ...heading,
    judge(effect) {
      const ruling = isBound(effect) ? granting.judge(effect) : undefined;
      return ruling?.verdict === "deny" ? { ...ruling, reason: ruling.reason ?? reason } : undefined;
    },
  };
}
