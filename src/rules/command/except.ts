// Exceptions that spare one spelling of what a rule denies: `--force-with-lease`, of `git push --force`.
// Matching their words is not enough, since `--force-with-lease --force` starts with them.
import type { RunEffect } from "../../model/effect";
import { literal, prefixOf, type Word } from "../../model/word";
import { invoke, readingOf } from "../../programs/invoke";
import type { RunContext } from "../../programs/spec/invocation";
import { NOWHERE } from "../../programs/spec/nowhere";
import type { MatchContext } from "../grade";
import type { Rule } from "../rule";
import { runContextOf } from "./hints";
import { gradeWords, grantsCommand, ruleReading } from "./match";
import { type CommandPattern, withWords } from "./pattern";

interface Spelling {
  /** The command without the options that are spared, if it has any. The rule must be tried on it again. */
  readonly rest?: RunEffect;
  readonly by?: Rule;
  /** The exceptions that are of no such kind. */
  readonly others: readonly Rule[];
}

export function withoutSpelling(
  denied: CommandPattern,
  except: readonly Rule[],
  run: RunEffect,
  context: MatchContext,
): Spelling {
  const others: Rule[] = [];
  let rest: RunEffect | undefined;
  let by: Rule | undefined;
  for (const exception of except) {
    const options = exception.kind === "command" ? sparedOptions(denied, exception.pattern, run, context) : [];
    if (exception.kind !== "command" || options.length === 0) {
      others.push(exception);
      continue;
    }
    const isSpared = (word: string): boolean => options.includes(optionName(word));
    const before = rest ?? run;
    // In `-o --force-with-lease` it is a value, and without it the next word would be.
    const { options: given, positionals } = before.reading;
    const values = [...given.map(({ value }) => value ?? []), ...positionals.map(({ word }) => word)];
    if (values.some((value) => isSpared(prefixOf(value)))) continue;
    const argv = before.argv.filter((word) => !isSpared(prefixOf(word)));
    if (argv.length === before.argv.length) continue;
    const shorter = rerun(run, argv, context, runContextOf(run, context));
    const words = exception.pattern.words.filter((word) => !isSpared(word));
    const saysNoMore = exception.pattern.isPrefix && words.every((word) => denied.words.includes(word));
    if (saysNoMore || grantsCommand(withWords(exception.pattern, words), shorter, context))
      [rest, by] = [shorter, exception];
  }
  return { rest, by, others };
}

/** `--force-with-lease=main` and `--force-with-lease*` are both that option. */
function optionName(word: string): string {
  return word.replace(/[=*].*/s, "");
}

/** The options that an exception adds to the rule, if it is they that make the rule fire on it. */
function sparedOptions(
  denied: CommandPattern,
  { words }: CommandPattern,
  run: RunEffect,
  context: MatchContext,
): string[] {
  const named = ruleReading(denied, context).options.flatMap(({ names }) => names);
  const isAdded = (word: string): boolean => /^--./.test(word) && !named.includes(optionName(word));
  const added = words.filter(isAdded);
  if (named.length === 0 || added.length === 0) return [];
  const rest = rerun(run, words.filter((word) => !isAdded(word)).map(literal), context, NOWHERE);
  return gradeWords(denied, rest, context) === "never" ? added.map(optionName) : [];
}

function rerun(run: RunEffect, argv: readonly Word[], { programs }: MatchContext, runContext: RunContext): RunEffect {
  const { reading, equivalents = [], canonical } = invoke(argv, runContext, programs);
  return {
    ...run,
    argv,
    reading,
    canonical,
    hints: [],
    equivalents: equivalents.map((words) => readingOf(words, programs)),
  };
}
