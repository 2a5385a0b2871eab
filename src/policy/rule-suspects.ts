import type { Effect, PathEffect, Reading, RunEffect } from "../model/effect";
import { literal, maySpill, textOf } from "../model/word";
import { readingOf } from "../programs/invoke";
import type { MatchContext } from "./match-context";
import { mayMatchPath, plainPathOf } from "./match-path";
import type { Rule } from "./policy";
import { remembered, rulesFor } from "./rule-index";

/** A rule's program, and a plain word after it. */
const FIRST_WORDS = /^([\w./+@-]+) ([a-z][\w-]*)(?= |:\*$|$)/;

/** The deny or ask rules that are worth grading against an effect. Each of the others would be graded `never`. */
export function suspectsFor(effect: Effect, rules: readonly Rule[], context: MatchContext): readonly Rule[] {
  const found = rulesFor(effect, rules);
  if (found.length === 0 || effect.kind === "tool" || effect.kind === "unknown") return found;
  return effect.kind === "run" ? forSubcommand(effect, found, context) : forPath(effect, found, context);
}

function forPath(effect: PathEffect, rules: readonly Rule[], context: MatchContext): readonly Rule[] {
  const path = plainPathOf(effect);
  if (path === undefined) return rules;
  return rules.filter((rule) => rule.specifier === undefined || mayMatchPath(rule, path, context));
}

/** `git log` has nothing to fear from the rules for `git push`, and reading each of them takes time. */
function forSubcommand(run: RunEffect, rules: readonly Rule[], context: MatchContext): readonly Rule[] {
  const program = textOf(run.reading.program);
  const subcommand = program === undefined ? undefined : sureSubcommandOf(run, program);
  if (subcommand === undefined) return rules;
  return remembered(rules, `${program}/${subcommand}`, () => {
    const read = new Map<string, string | undefined>();
    return rules.filter(({ specifier = "" }) => {
      const words = FIRST_WORDS.exec(specifier);
      if (!words || words[1] !== program) return true;
      if (!read.has(words[0]))
        read.set(words[0], subcommandIn(readingOf(words.slice(1).map(literal), context.programs)));
      return (read.get(words[0]) ?? subcommand) === subcommand;
    });
  });
}

/** Nothing if the run may also be another subcommand, or lies in a clause that is one: `git bisect run git log`. */
function sureSubcommandOf({ reading, equivalents, hints, origin }: RunEffect, program: string): string | undefined {
  const mayBeOther =
    equivalents.length + hints.length > 0 ||
    reading.options.some(({ global, value }) => global && value && maySpill(value)) ||
    origin.via.some(({ run }) => run && (textOf(run.reading.program) ?? program) === program);
  return mayBeOther ? undefined : subcommandIn(reading);
}

function subcommandIn({ positionals }: Reading): string | undefined {
  const first = positionals[0];
  return first?.place === "subcommand" ? textOf(first.word) : undefined;
}
