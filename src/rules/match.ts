// One rule against one effect, by the rule's text alone. Exceptions and conditions are in weigh.ts.
import type { Effect, PathEffect, RunEffect, ToolEffect } from "../model/effect";
import { gradeCommand, grantsCommand, grantsThroughWrapper, grantsVariable } from "./command/match";
import { matchesStem } from "./command/pattern";
import { gradeValue } from "./glob";
import type { Grade, MatchContext } from "./grade";
import { gradePath, grantsPath } from "./path/match";
import { mayChangeProject } from "./path/project";
import { coversAll, isAbout, type Rule, type RuleOf } from "./rule";
import { fetchedHost, gradeHost, isHost, matchesSubject, namesTool } from "./tool/match";

function surely(matches: boolean): Grade {
  return matches ? "always" : "never";
}

/** How surely a deny or ask rule matches an effect. */
export function gradeOf(rule: Rule, effect: Effect, context: MatchContext): Grade {
  switch (effect.kind) {
    case "run":
      return gradeRun(rule, effect, context);
    case "read":
    case "write":
      return gradeAccess(rule, effect, context);
    case "push":
      return rule.kind === "push" ? gradeValue(rule.branch, effect.branch) : "never";
    case "network":
      return rule.kind === "network" ? gradeHost(rule.host, effect.host) : "never";
    case "tool":
      return effect.texts ? surely(matchesShellTool(rule, effect.name, effect.texts)) : gradeTool(rule, effect);
    case "unknown": {
      // A bare `Bash` with exceptions passes the shell tool, so it must stop here what it cannot look into.
      if (coversAll(rule, "run") && rule.except && !effect.origin.denyOnly) return "likely";
      const isAboutShell = isAbout(rule, "run") || isAbout(rule, "read") || isAbout(rule, "write");
      return isAboutShell || rule.kind === "push" || rule.kind === "network" ? "possible" : "never";
    }
  }
}

function gradeRun(rule: Rule, run: RunEffect, context: MatchContext): Grade {
  if (rule.kind === "publish") return surely(run.publishes === true && !run.rehearses);
  if (rule.kind === "command") {
    return run.rehearses && rule.source.dialect === "bundled" ? "never" : gradeCommand(rule.pattern, run, context);
  }
  // Its exceptions are a list of grants, and these two need none.
  const needsNoGrant = run.role === "plumbing" || run.origin.denyOnly === true;
  return surely(coversAll(rule, "run") && !(rule.except && needsNoGrant));
}

function gradeAccess(rule: Rule, effect: PathEffect, context: MatchContext): Grade {
  if (rule.kind === "path") {
    // As in the client, a file that may not be read may not be changed by a file tool, which would show its text.
    const applies = rule.access === effect.kind || (rule.access === "read" && effect.tool !== undefined);
    return applies ? gradePath(rule, effect, context) : "never";
  }
  // A name in inline code, or the call's own mktemp file, is evidence only for a rule that names it. A plain
  // `open("a", "w")` is enough for an `only` list too.
  if (effect.temporary || (effect.mentioned && !(rule.isOnly && effect.isPlainChange))) return "never";
  if (rule.kind === "project") return surely(effect.kind === "write" && mayChangeProject(effect, rule.folders));
  return surely(coversAccess(rule, effect));
}

/** Whether an allow rule's text grants an effect, whatever its holes turn out to be. */
export function grants(rule: Rule, effect: Effect, context: MatchContext): boolean {
  switch (effect.kind) {
    case "run":
      if (rule.kind !== "command")
        return coversAll(rule, "run") || (rule.kind === "publish" && effect.publishes === true);
      return grantsCommand(rule.pattern, effect, context) || grantsThroughWrapper(rule.pattern, effect, context);
    case "read":
    case "write":
      if (rule.kind !== "path") return coversAccess(rule, effect);
      return rule.access === effect.kind && grantsPath(rule, effect, context);
    case "push":
      return rule.kind === "push" && gradeValue(rule.branch, effect.branch) === "always";
    case "network":
      return rule.kind === "network" && isHost(rule.host, effect.host);
    case "tool":
      if (rule.kind !== "domain" && rule.kind !== "network") return gradeTool(rule, effect) === "always";
      return effect.name === "WebFetch" && isHost(rule.host, fetchedHost(effect.subject ?? ""));
    case "unknown":
      if (rule.kind === "command" && effect.variable) return grantsVariable(rule.pattern, effect.variable, context);
      return coversAll(rule, "run") || (rule.kind === "tool" && rule.tool === effect.origin.via[0]?.name);
  }
}

function coversAccess(rule: Rule, { kind, tool }: PathEffect): boolean {
  return coversAll(rule, kind) || (rule.kind === "tool" && tool !== undefined && namesTool(rule, tool));
}

function matchesShellTool(rule: Rule, name: string, texts: readonly string[]): boolean {
  // With an exception, it is each command that counts.
  if (rule.kind === "tool") return coversAll(rule, "run") ? rule.except === undefined : namesTool(rule, name);
  if (rule.kind !== "command" || !rule.pattern.matchesCallText) return false;
  return texts.some((text) => matchesStem(rule.pattern, text.trim()));
}

/** A rule against a tool that is neither a shell nor a file tool. */
function gradeTool(rule: Rule, { name, subject = "" }: ToolEffect): Grade {
  if (rule.kind === "network" ? name !== "WebFetch" : !namesTool(rule, name)) return "never";
  switch (rule.kind) {
    case "tool":
      return "always";
    case "domain":
    case "network":
      return gradeFetch(rule, subject);
    case "subject":
      return surely(matchesSubject(rule.pattern, subject, name));
    case "command":
      return surely(matchesStem(rule.pattern, subject.trim()));
    case "path":
    case "project":
    case "push":
    case "publish":
      return "never";
  }
}

function gradeFetch(rule: RuleOf<"domain" | "network">, url: string): Grade {
  const host = fetchedHost(url);
  const grade = gradeHost(rule.host, host);
  return grade === "always" && rule.source.dialect === "native" ? surely(isHost(rule.host, host)) : grade;
}
