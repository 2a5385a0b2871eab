// Commands that may stand among a foreign program's arguments, or in inline code that starts processes.
import { branchAt } from "../../git/refs";
import type { Effect, RunEffect } from "../../model/effect";
import { literal, textOf, unflatten, type Word } from "../../model/word";
import { invoke, specFor } from "../../programs/invoke";
import type { RunContext } from "../../programs/spec/invocation";
import { NOWHERE } from "../../programs/spec/nowhere";
import type { MatchContext } from "../grade";

/** How many words after a hinted program are read as its arguments. */
const HINT_LENGTH = 24;

export function hintedCommand(words: readonly string[], index: number): Word[] {
  return words.slice(index, index + HINT_LENGTH).map(unflatten);
}

/** One word is weak evidence: `brew install curl` runs no curl, and `vim deploy.sh` no script. */
export function startsCommand(words: readonly string[], index: number): boolean {
  return (index === 0 && !words[0]?.includes(".")) || /^(--|run|exec)$/.test(words[index - 1] ?? "");
}

/** The pushes, connections and publishing of the commands in a run's hints. */
export function* hintedActs(run: RunEffect, context: MatchContext): Generator<Effect> {
  const { origin } = run;
  const runContext = runContextOf(run, context);
  for (const words of run.hints) {
    for (const [index, word] of words.entries()) {
      const isStart = startsCommand(words, index);
      if (!specFor(literal(word), context.programs)) continue;
      const argv = hintedCommand(words, index);
      const { actions, reading, publishes, rehearses } = invoke(argv, runContext, context.programs);
      // With its subcommand, a program is two words of evidence.
      const isVerb = reading.positionals[0]?.place === "subcommand" || (publishes && reading.positionals.length > 0);
      if (rehearses || !(isStart || isVerb)) continue;
      if (publishes) yield { ...run, argv, reading, publishes, rehearses, hints: [], equivalents: [] };
      for (const action of actions)
        if (action.kind === "push" || action.kind === "network") yield { ...action, origin };
    }
  }
}

/** For reading another command line where this one runs. */
export function runContextOf({ origin }: RunEffect, { machine }: MatchContext): RunContext {
  const [state] = origin.states ?? [];
  const cwd = textOf(state?.cwd);
  return {
    ...NOWHERE,
    files: machine.files,
    home: machine.home,
    cwd,
    variable: (name) => state?.variable(name),
    branch: (folder) => (folder === cwd ? state?.branch() : branchAt(folder, machine.files)),
  };
}
