import type { Effect } from "../model/effect";
import { isStricter, type Verdict } from "../model/verdict";
import type { Rule, Ruleset } from "../policy/policy";
import { vouchesFor } from "../rules/command/match";
import { commandPattern } from "../rules/command/pattern";
import { fires, type MatchContext } from "../rules/grade";
import { coversAccess, gradeOf, grants, isCommandRule } from "../rules/match";
import type { Grade, Layer, Ruling } from "./layer";

export type { MatchContext };
export { gradeOf, grants };

type Identity = Omit<Layer, "judge">;

interface Match {
  readonly rule: Rule;
  readonly grade: Grade;
}

/** A layer that is judged as a stage is: deny beats ask beats allow, and the default takes what is left. */
export function rulesetLayer(identity: Identity, rules: Ruleset, context: MatchContext): Layer {
  return { ...identity, judge: (effect) => judge(rules, effect, context) };
}

/** A layer that only denies, and only on evidence. `vouchers` are the allow rules that may vouch for a script. */
export function denyLayer(
  identity: Identity,
  deny: readonly Rule[],
  context: MatchContext,
  vouchers: readonly Rule[] = [],
): Layer {
  return {
    ...identity,
    judge(effect) {
      const match = bestMatch(deny, effect, vouchers, context);
      return match && fires(match.grade) ? { verdict: "deny", basis: "rule", rule: match.rule } : undefined;
    },
  };
}

function judge(rules: Ruleset, effect: Effect, context: MatchContext): Ruling {
  const denied = bestMatch(rules.deny, effect, rules.allow, context);
  if (denied && fires(denied.grade)) return { verdict: "deny", basis: "rule", rule: denied.rule };
  const asked = bestMatch(rules.ask, effect, rules.allow, context);
  const asks: Ruling | undefined =
    asked && fires(asked.grade) ? { verdict: "ask", basis: "rule", rule: asked.rule } : undefined;
  if (effect.origin.denyOnly) return asks ?? { verdict: "allow", basis: "free" };
  // An ask rule stands in for a grant only if it surely names the effect.
  const named = asks && asked?.grade === "always" ? asks : grantOf(rules, effect, context);
  if (!denied && !asked && effect.kind !== "unknown") return named;
  const doubt = (verdict: Verdict, rule?: Rule): Ruling => ({ verdict, basis: "opaque", rule });
  const rulings = [
    named,
    asks,
    denied && doubt(rules.opaque, denied.rule),
    asked && !asks && doubt(rules.opaque === "allow" ? "allow" : "ask", asked.rule),
    effect.kind === "unknown" && named.basis === "default" && doubt(rules.opaque),
  ];
  return rulings.reduce<Ruling>(
    (worst, ruling) => (ruling && isStricter(ruling.verdict, worst.verdict) ? ruling : worst),
    named,
  );
}

function grantOf(rules: Ruleset, effect: Effect, context: MatchContext): Ruling {
  if (needsNoGrant(effect)) return { verdict: "allow", basis: "free" };
  for (const rule of rules.allow) {
    if (grants(rule, effect, context)) return { verdict: "allow", basis: "rule", rule };
  }
  return rules.readOnlyCommands && onlyReads(effect, rules)
    ? { verdict: "allow", basis: "read-only" }
    : { verdict: rules.default, basis: "default" };
}

/** A shell tool is judged by what its command does, and a subagent must always be able to hand in its report. */
function needsNoGrant(effect: Effect): boolean {
  if (effect.kind === "tool") return effect.texts !== undefined || effect.name === "SubagentHandback";
  return effect.kind === "run" && effect.role === "plumbing";
}

/** A described program's writes are effects of their own. Its reads come with it, unless the stage scopes reading. */
function onlyReads(effect: Effect, { allow }: Ruleset): boolean {
  if (effect.kind === "run") return effect.role !== "foreign";
  const scopesReading = (rule: Rule): boolean => rule.specifier !== undefined && coversAccess(rule, { kind: "read" });
  return effect.kind === "read" && effect.tool === undefined && !allow.some(scopesReading);
}

/** The first rule that fires, or else the first that might. */
function bestMatch(
  rules: readonly Rule[],
  effect: Effect,
  vouchers: readonly Rule[],
  context: MatchContext,
): Match | undefined {
  let best: Match | undefined;
  for (const rule of rules) {
    const grade = gradeOf(rule, effect, context);
    if (grade === "never" || (effect.origin.denyOnly && isVouchedFor(effect, rule, vouchers, context))) continue;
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
      voucher.specifier !== undefined &&
      isCommandRule(voucher) &&
      vouchesFor(commandPattern(voucher, context), effect),
  );
}
