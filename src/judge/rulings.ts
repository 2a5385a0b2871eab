import type { Effect } from "../model/effect";
import type { Verdict } from "../model/verdict";
import { vouchesFor } from "../rules/command/match";
import { fires, type Grade, type MatchContext } from "../rules/grade";
import { gradeOf, grants } from "../rules/match";
import { mayChangeProject } from "../rules/path/project";
import type { Rule, Ruleset } from "../rules/rule";
import type { Limits, OnlyLimits, Ruling, Scope } from "./layer";
import { changeToFence } from "./protection/protection";

interface Match {
  readonly rule: Rule;
  readonly grade: Grade;
}

const FREE: Ruling = { verdict: "allow", basis: "free" };

/** All that one layer has to say of an effect. Nothing is weighed here: an `ask` stands beside a default deny. */
export function judge(limits: Limits, effect: Effect, context: MatchContext): Ruling[] {
  switch (limits.form) {
    case "stage":
      return judgeRuleset(limits.rules, effect, context);
    case "deny":
      return fired("deny", bestMatch(limits.deny, effect, limits.vouchers, context));
    case "only":
      return judgeOnly(limits, effect, context);
    case "protection": {
      const change = changeToFence(effect, limits.guarded);
      return change ? [{ verdict: "ask", basis: "rule", reason: `It ${change}. Only the user may decide that.` }] : [];
    }
  }
}

function fired(verdict: Verdict, match: Match | undefined): Ruling[] {
  return match && fires(match.grade) ? [{ verdict, basis: "rule", rule: match.rule }] : [];
}

function judgeRuleset(rules: Ruleset, effect: Effect, context: MatchContext): Ruling[] {
  const denied = bestMatch(rules.deny, effect, () => rules.allow, context);
  const asked = bestMatch(rules.ask, effect, () => rules.allow, context);
  const rulings = [...fired("deny", denied), ...fired("ask", asked)];
  if (effect.origin.denyOnly) return [...rulings, FREE];
  // An ask rule stands in for a grant only if it surely names the effect.
  const grant = asked?.grade === "always" ? undefined : grantOf(rules, effect, context);
  if (grant) rulings.push(grant);
  if (rules.opaque === "allow") return rulings;
  if (denied?.grade === "possible") rulings.push({ verdict: rules.opaque, basis: "opaque", rule: denied.rule });
  if (asked?.grade === "possible") rulings.push({ verdict: "ask", basis: "opaque", rule: asked.rule });
  if (effect.kind === "unknown" && grant?.basis === "default") rulings.push({ verdict: rules.opaque, basis: "opaque" });
  return rulings;
}

function judgeOnly({ allow, scope, reason }: OnlyLimits, effect: Effect, context: MatchContext): Ruling[] {
  if (effect.origin.denyOnly || needsNoGrant(effect) || !isInScope(scope, effect)) return [];
  return allow.some((rule) => grants(rule, effect, context)) ? [] : [{ verdict: "deny", basis: "default", reason }];
}

function isInScope({ tools, commands, shellReads, shellWrites }: Scope, effect: Effect): boolean {
  switch (effect.kind) {
    case "run":
    case "unknown":
      return commands;
    case "tool":
      return tools.includes(effect.name);
    case "read":
      return effect.tool === undefined ? shellReads : tools.includes(effect.tool);
    case "write":
      if (effect.tool !== undefined) return tools.includes(effect.tool);
      return typeof shellWrites === "boolean" ? shellWrites : mayChangeProject(effect, shellWrites);
    case "push":
    case "network":
      return false;
  }
}

function grantOf(rules: Ruleset, effect: Effect, context: MatchContext): Ruling {
  if (needsNoGrant(effect)) return FREE;
  const rule = rules.allow.find((candidate) => grants(candidate, effect, context));
  if (rule) return { verdict: "allow", basis: "rule", rule };
  return rules.readOnlyCommands && onlyReads(effect, rules)
    ? { verdict: "allow", basis: "read-only" }
    : { verdict: rules.default, basis: "default" };
}

/** A shell tool is judged by what its command does, and a subagent must always be able to hand in its report. */
function needsNoGrant(effect: Effect): boolean {
  if (effect.kind === "tool") return effect.texts !== undefined || effect.name === "SubagentHandback";
  return effect.kind === "push" || effect.kind === "network" || (effect.kind === "run" && effect.role === "plumbing");
}

/** A described program's writes are effects of their own. Its reads come with it, unless the stage scopes reading. */
function onlyReads(effect: Effect, { allow }: Ruleset): boolean {
  if (effect.kind === "run") return effect.role !== "foreign";
  const scopesReading = (rule: Rule): boolean => rule.kind === "path" && rule.access === "read";
  return effect.kind === "read" && effect.tool === undefined && !allow.some(scopesReading);
}

/** The first rule that fires, or else the first that might. */
function bestMatch(
  rules: readonly Rule[],
  effect: Effect,
  vouchers: () => readonly Rule[],
  context: MatchContext,
): Match | undefined {
  let best: Match | undefined;
  for (const rule of rules) {
    const grade = gradeOf(rule, effect, context);
    if (grade === "never" || (effect.origin.denyOnly && isVouchedFor(effect, rule, vouchers(), context))) continue;
    if (grade === "always") return { rule, grade };
    if (!best || (grade === "likely" && best.grade === "possible")) best = { rule, grade };
  }
  return best;
}

/** No allow rule of a repository lifts a deny that was shared with it. */
function isVouchedFor(effect: Effect, { source }: Rule, vouchers: readonly Rule[], context: MatchContext): boolean {
  return vouchers.some(
    (voucher) =>
      (!source.shared || source.file === voucher.source.file) &&
      voucher.kind === "command" &&
      vouchesFor(voucher.pattern, effect, context),
  );
}
