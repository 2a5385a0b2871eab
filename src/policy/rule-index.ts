import type { Effect, PathEffect, RunEffect } from "../model/effect";
import { baseName } from "../model/path";
import { textOf } from "../model/word";
import { coversAccess, isCommandRule } from "./match";
import { programOf } from "./match-pattern";
import type { Rule } from "./policy";

const indexes = new WeakMap<readonly Rule[], Map<string, readonly Rule[]>>();

/** Bounds the index of a long replay, in which any word may be a program. */
const MAX_KEYS = 2000;

/** No word holds a NUL, so no program has such a key. */
const PATH_KEYS = { read: "\0read", write: "\0write" } as const;

/** The rules that could bear on an effect, in their order. Most name another program, or another kind of effect. */
export function rulesFor(effect: Effect, rules: readonly Rule[]): readonly Rule[] {
  if (rules.length === 0 || effect.kind === "tool" || effect.kind === "unknown") return rules;
  const key = keyOf(effect);
  return key === undefined ? select(effect, rules) : remembered(rules, key, () => select(effect, rules));
}

/** Those of the rules that a key stands for, which are picked when it is first met. */
export function remembered(rules: readonly Rule[], key: string, pick: () => readonly Rule[]): readonly Rule[] {
  let index = indexes.get(rules);
  if (!index || index.size > MAX_KEYS) {
    index = new Map();
    indexes.set(rules, index);
  }
  let found = index.get(key);
  if (!found) {
    found = pick();
    index.set(key, found);
  }
  return found;
}

/** Effects with one key have the same rules. Hints vary too much to be worth one. */
function keyOf(effect: RunEffect | PathEffect): string | undefined {
  if (effect.kind !== "run") return effect.tool === undefined ? PATH_KEYS[effect.kind] : undefined;
  const program = textOf(effect.reading.program);
  if (program === undefined || effect.hints.length > 0) return undefined;
  return effect.equivalents.length + effect.origin.via.length === 0 ? program : programsIn(effect).join("/");
}

/** Its own, and those of what it amounts to and of what started it. */
function programsIn({ reading, equivalents, origin }: RunEffect): string[] {
  const readings = [reading, ...equivalents, ...origin.via.map(({ run }) => run?.reading)];
  return readings.map((each) => textOf(each?.program) ?? "");
}

function select(effect: RunEffect | PathEffect, rules: readonly Rule[]): readonly Rule[] {
  if (effect.kind !== "run") return rules.filter((rule) => coversAccess(rule, effect));
  const program = textOf(effect.reading.program);
  if (program === undefined) return rules;
  const names = programsIn(effect).concat(effect.hints.flat().map(baseName));
  return rules.filter((rule) => isCommandRule(rule) && names.includes(programOf(rule) ?? program));
}
