import type { Effect } from "../model/effect";
import type { Verdict } from "../model/verdict";
import { vouchesFor } from "../rules/command/match";
import { surestWeighing } from "../rules/condition";
import { fires, type MatchContext } from "../rules/grade";
import { describeSweep } from "../rules/path/narrowing";
import { mayChangeProject } from "../rules/path/project";
import type { Rule, Ruleset } from "../rules/rule";
import { grantOf, type Match, matchOf, surelyHolds } from "../rules/weigh";
import type { Limits, OnlyLimits, Ruling, Scope } from "./layer";
import { changeToFence } from "./protection/protection";

const FREE: Ruling = { verdict: "allow", basis: "free" };

/** All that one layer has to say of an effect. Nothing is weighed here: an `ask` stands beside a default deny. */
export function judgeIn(context: MatchContext): (limits: Limits, effect: Effect) => Ruling[] {
  const heard = new Set<string>();
  const listening: MatchContext = { ...context, note: (sentence) => heard.add(sentence) };
  return (limits, effect) => {
    const rulings = judgeLimits(limits, effect, listening);
    if (heard.size === 0) return rulings;
    const notes = [...heard];
    heard.clear();
    return (rulings.length > 0 ? rulings : [FREE]).map((ruling) => ({ ...ruling, notes }));
  };
}

function judgeLimits(limits: Limits, effect: Effect, context: MatchContext): Ruling[] {
  switch (limits.form) {
    case "stage":
      return judgeRuleset(limits.rules, effect, context);
    case "deny": {
      const { deny, ask = [], vouchers } = limits;
      return fired("deny", bestMatch(deny, effect, vouchers, context), effect, context).concat(
        fired("ask", bestMatch(ask, effect, vouchers, context), effect, context),
      );
    }
    case "only":
      return judgeOnly(limits, effect, context);
    case "protection": {
      const change = changeToFence(effect, limits.guarded);
      return change ? [{ verdict: "ask", basis: "rule", reason: `It ${change}. Only the user may decide that.` }] : [];
    }
  }
}

function fired(verdict: Verdict, match: Match | undefined, effect: Effect, context: MatchContext): Ruling[] {
  if (!match || !fires(match.grade)) return [];
  const { rule, swept } = match;
  const fact = rule.when && surestWeighing(rule, effect, context).fact;
  return [
    {
      verdict,
      basis: "rule",
      rule,
      fact,
      ...(swept && effect.kind === "read" && describeSweep(swept, effect, context.root)),
    },
  ];
}

function judgeRuleset(rules: Ruleset, effect: Effect, context: MatchContext): Ruling[] {
  const denied = bestMatch(rules.deny, effect, () => rules.allow, context);
  const asked = bestMatch(rules.ask, effect, () => rules.allow, context);
  const rulings = [...fired("deny", denied, effect, context), ...fired("ask", asked, effect, context)];
  if (effect.origin.denyOnly) return [...rulings, FREE];
  // An ask rule stands in for a grant only if it surely names the effect.
  const grant = asked?.grade === "always" ? undefined : grantRuling(rules, effect, context);
  if (grant) rulings.push(grant);
  // A variable that a rule vouches for leaves nothing in doubt.
  const isVouched = effect.kind === "unknown" && effect.variable && grant?.rule?.kind === "command";
  if (rules.opaque === "allow" || isVouched) return rulings;
  if (denied?.grade === "possible") rulings.push({ verdict: rules.opaque, basis: "opaque", rule: denied.rule });
  if (asked?.grade === "possible") rulings.push({ verdict: "ask", basis: "opaque", rule: asked.rule });
  if (effect.kind === "unknown" && grant?.basis === "default") rulings.push({ verdict: rules.opaque, basis: "opaque" });
  return rulings;
}

function judgeOnly({ allow, scope, reason }: OnlyLimits, effect: Effect, context: MatchContext): Ruling[] {
  if (effect.origin.denyOnly || needsNoGrant(effect) || !isInScope(scope, effect)) return [];
  return grantOf(allow, effect, context) ? [] : [{ verdict: "deny", basis: "default", reason }];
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

function grantRuling(rules: Ruleset, effect: Effect, context: MatchContext): Ruling {
  if (needsNoGrant(effect)) return FREE;
  const rule = grantOf(rules.allow, effect, context);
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

/** The match among the rules that no allow rule vouches against. */
function bestMatch(
  rules: readonly Rule[],
  effect: Effect,
  vouchers: () => readonly Rule[],
  context: MatchContext,
): Match | undefined {
  const match = rules.length > 0 ? matchOf(rules, effect, context) : undefined;
  return match && effect.origin.denyOnly ? unvouched(match, rules, effect, vouchers(), context) : match;
}

function unvouched(
  match: Match,
  rules: readonly Rule[],
  effect: Effect,
  vouchers: readonly Rule[],
  context: MatchContext,
): Match | undefined {
  const vouching = vouchers.filter(
    (rule) =>
      rule.kind === "command" && vouchesFor(rule.pattern, effect, context) && surelyHolds(rule, effect, context),
  );
  if (vouching.length === 0) return match;
  // No allow rule of a repository lifts a deny that was shared with it.
  const isLifted = ({ source }: Rule): boolean =>
    vouching.some((voucher) => !source.shared || source.file === voucher.source.file);
  return matchOf(
    rules.filter((rule) => !isLifted(rule)),
    effect,
    context,
  );
}
