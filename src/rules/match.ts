import type { Effect, PathEffect, ToolEffect } from "../model/effect";
import { gradeCommand, grantsCommand, grantsThroughWrapper } from "./command/match";
import { matchesStem } from "./command/pattern";
import type { Grade, MatchContext } from "./grade";
import { gradePath, grantsPath } from "./path/match";
import { mayChangeProject } from "./path/project";
import { coversAll, isAbout, type Rule } from "./rule";
import { gradeDomain, matchesSubject, namesTool } from "./tool/match";

function surely(matches: boolean): Grade {
  return matches ? "always" : "never";
}

/** How surely a deny or ask rule matches an effect. */
export function gradeOf(rule: Rule, effect: Effect, context: MatchContext): Grade {
  switch (effect.kind) {
    case "run":
      return rule.kind === "command" ? gradeCommand(rule.pattern, effect, context) : surely(coversAll(rule, "run"));
    case "read":
    case "write":
      if (rule.kind === "path") return rule.access === effect.kind ? gradePath(rule, effect, context) : "never";
      if (rule.kind === "project") return surely(effect.kind === "write" && mayChangeProject(effect, rule.folders));
      return surely(coversAccess(rule, effect));
    case "tool":
      return effect.texts ? surely(matchesShellTool(rule, effect.name, effect.texts)) : gradeTool(rule, effect);
    case "push":
    case "network":
      return "never";
    case "unknown":
      return isAbout(rule, "run") || isAbout(rule, "read") || isAbout(rule, "write") ? "possible" : "never";
  }
}

/** Whether an allow rule grants an effect, whatever its holes turn out to be. */
export function grants(rule: Rule, effect: Effect, context: MatchContext): boolean {
  switch (effect.kind) {
    case "run":
      if (rule.kind !== "command") return coversAll(rule, "run");
      return grantsCommand(rule.pattern, effect, context) || grantsThroughWrapper(rule.pattern, effect, context);
    case "read":
    case "write":
      if (rule.kind !== "path") return coversAccess(rule, effect);
      return rule.access === effect.kind && grantsPath(rule, effect, context);
    case "tool":
      return gradeTool(rule, effect) === "always";
    case "push":
    case "network":
      return false;
    case "unknown":
      return coversAll(rule, "run") || (rule.kind === "tool" && rule.tool === effect.origin.via[0]?.name);
  }
}

function coversAccess(rule: Rule, { kind, tool }: PathEffect): boolean {
  return coversAll(rule, kind) || (rule.kind === "tool" && tool !== undefined && namesTool(rule, tool));
}

function matchesShellTool(rule: Rule, name: string, texts: readonly string[]): boolean {
  if (rule.kind === "tool") return coversAll(rule, "run") || namesTool(rule, name);
  if (rule.kind !== "command" || !rule.pattern.matchesCallText) return false;
  return texts.some((text) => matchesStem(rule.pattern, text.trim()));
}

/** A rule against a tool that is neither a shell nor a file tool. */
function gradeTool(rule: Rule, { name, subject = "" }: ToolEffect): Grade {
  if (!namesTool(rule, name)) return "never";
  switch (rule.kind) {
    case "tool":
      return "always";
    case "domain":
      return gradeDomain(rule.host, subject);
    case "subject":
      return surely(matchesSubject(rule.pattern, subject));
    case "command":
      return surely(matchesStem(rule.pattern, subject.trim()));
    case "path":
    case "project":
      return "never";
  }
}
