// A list of rules against one effect, with their exceptions and conditions.
import type { Effect, PathEffect, RunEffect } from "../model/effect";
import { literal } from "../model/word";
import { withoutSpelling } from "./command/except";
import { hintedActs } from "./command/hints";
import { gradeWords } from "./command/match";
import { surestWeighing, weighConditions } from "./condition";
import { fires, type Grade, type MatchContext, weaker } from "./grade";
import { gradeOf, grants } from "./match";
import { type Swept, sweep } from "./path/sweep";
import type { Rule } from "./rule";
import { ACTS } from "./tools";

export interface Match {
  readonly rule: Rule;
  readonly grade: Grade;
  /** Set when the rule matched a file beneath the folder that is read. */
  readonly swept?: Swept;
}

/** The first allow rule that grants an effect. Several may share a command that is only pushes or plain fetches. */
export function grantOf(rules: readonly Rule[], effect: Effect, context: MatchContext): Rule | undefined {
  const own = rules.find((rule) => grants(rule, effect, context) && surelyHolds(rule, effect, context));
  if (own || effect.kind !== "run") return own;
  const each = (effect.amountsTo ?? []).map((part) => {
    if (part.kind === "push" || part.plain) return grantOf(rules, part, context);
    // What is sent to a host needs more than a `Network` rule, unless it is a push that is granted.
    return effect.amountsTo?.some(({ kind }) => kind === "push") ? null : undefined;
  });
  return each.includes(undefined) ? undefined : (each.find(Boolean) ?? undefined);
}

export function surelyHolds(rule: Rule, effect: Effect, context: MatchContext): boolean {
  if (!rule.when) return true;
  const weighings = weighConditions(rule, effect, context);
  const failing = weighings.find(({ grade }) => grade !== "always");
  context.note?.(`${rule.text} ${failing ? "does not apply" : "applies"}: ${(failing ?? weighings[0])?.fact}.`);
  return !failing;
}

/** The first deny or ask rule that fires, or else the first that might. */
export function matchOf(rules: readonly Rule[], effect: Effect, context: MatchContext): Match | undefined {
  let best: Match | undefined;
  for (const rule of rules) {
    const matched = gradeOf(rule, effect, context);
    if (matched === "never") continue;
    const grade = qualified(rule, matched, effect, context);
    if (grade === "always") return { rule, grade };
    if (grade !== "never" && (!best || (grade === "likely" && best.grade === "possible"))) best = { rule, grade };
  }
  if (best && fires(best.grade)) return best;
  if (effect.kind === "run") return matchHinted(rules, effect, context) ?? best;
  return (effect.kind === "read" && effect.sweep && matchSwept(rules, effect, context)) || best;
}

function matchHinted(rules: readonly Rule[], run: RunEffect, context: MatchContext): Match | undefined {
  if (run.hints.length === 0) return undefined;
  const acts = rules.filter(({ tool }) => ACTS.includes(tool));
  for (const effect of acts.length > 0 ? hintedActs(run, context) : []) {
    const match = matchOf(acts, effect, context);
    if (match && fires(match.grade)) return { ...match, grade: "likely" };
  }
  return undefined;
}

function matchSwept(rules: readonly Rule[], effect: PathEffect, context: MatchContext): Match | undefined {
  const isDenied = (rule: Rule, path: string): boolean => {
    const file: PathEffect = { ...effect, path: literal(path), real: literal(path), sweep: undefined };
    return fires(qualified(rule, "always", file, { ...context, note: undefined }));
  };
  const swept = sweep(rules, effect, isDenied, context);
  return swept && { rule: swept.rule, grade: "likely", swept };
}

/** What is left of a match once the rule's conditions and exceptions have had their say. */
function qualified(rule: Rule, matched: Grade, effect: Effect, context: MatchContext): Grade {
  let grade = matched;
  const say = fires(matched) ? context.note : undefined;
  if (rule.when) {
    const { grade: holds, fact } = surestWeighing(rule, effect, context);
    say?.(`${rule.text} ${holds === "never" ? "does not apply" : "applies"}: ${fact}.`);
    grade = weaker(grade, holds);
  }
  if (grade === "never" || !rule.except) return grade;
  const { left, by } = afterExceptions(rule, rule.except, effect, context);
  if (rule.isOnly)
    say?.(by && left === "never" ? `It is on the "only" list, as ${by.text}.` : 'It is not on the "only" list.');
  else if (by && !fires(left)) say?.(`${rule.text} spares it, by the exception ${by.text}.`);
  else
    say?.(
      by ? `${rule.text} would fire even without what ${by.text} spares.` : `No exception to ${rule.text} spares it.`,
    );
  return weaker(grade, left);
}

function afterExceptions(
  rule: Rule,
  except: readonly Rule[],
  effect: Effect,
  context: MatchContext,
): { left: Grade; by?: Rule } {
  let plain = except;
  let outcome: { left: Grade; by?: Rule } = { left: "always" };
  if (rule.kind === "command" && effect.kind === "run") {
    const { rest, by, others } = withoutSpelling(rule.pattern, except, effect, context);
    if (rest) outcome = { left: gradeWords(rule.pattern, rest, context), by };
    plain = others;
  }
  const by = grantOf(plain, effect, context);
  return by ? { left: "never", by } : outcome;
}
