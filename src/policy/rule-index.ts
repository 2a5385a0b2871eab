import type { Effect } from "../model/effect";
import { baseName } from "../model/path";
import { textOf } from "../model/word";
import { coversAccess, isCommandRule } from "./match";
import { programOf } from "./match-pattern";
import type { Rule } from "./policy";

const indexes = new WeakMap<readonly Rule[], Map<string, readonly Rule[]>>();

/** Bounds the index of a long replay, in which any word may be a program. */
const MAX_KEYS = 2000;

/** The rules that could bear on an effect, in their order. Most name another program, or another kind of effect. */
export function rulesFor(effect: Effect, rules: readonly Rule[]): readonly Rule[] {
  if (rules.length === 0 || effect.kind === "tool" || effect.kind === "unknown") return rules;
  if (effect.kind !== "run")
    return remembered(rules, `${effect.kind} ${effect.tool}`, (rule) => coversAccess(rule, effect));
  const program = textOf(effect.reading.program);
  if (program === undefined) return rules;
  const programs = [program];
  for (const reading of effect.equivalents) programs.push(textOf(reading.program) ?? "");
  for (const { run } of effect.origin.via) programs.push(textOf(run?.reading.program) ?? "");
  const namesOneOf =
    (names: readonly string[]) =>
    (rule: Rule): boolean =>
      isCommandRule(rule) && names.includes(programOf(rule) ?? program);
  if (effect.hints.length === 0) return remembered(rules, `run ${programs.join("/")}`, namesOneOf(programs));
  const named = remembered(rules, "run", isCommandRule);
  return named.filter(namesOneOf(programs.concat(effect.hints.flat().map(baseName))));
}

function remembered(rules: readonly Rule[], key: string, bears: (rule: Rule) => boolean): readonly Rule[] {
  let index = indexes.get(rules);
  if (!index || index.size > MAX_KEYS) {
    index = new Map();
    indexes.set(rules, index);
  }
  let found = index.get(key);
  if (!found) {
    found = rules.filter(bears);
    index.set(key, found);
  }
  return found;
}
