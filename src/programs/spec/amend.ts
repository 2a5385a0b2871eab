import { hole, join, literal, mayHideOption, prefixOf, type Word } from "../../model/word";
import { compiled } from "./compile";
import type { Action, Invocation, Recogniser } from "./invocation";

type ShellAction = Extract<Action, { kind: "shell" }>;

/** Arguments that a program appends to a command of the user's. */
export const UNSEEN_ARGUMENTS: Word = hole("…", "any", true);

export function asForeign(base: Invocation): Invocation {
  return { ...base, role: "foreign", prints: undefined };
}

/**
 * For a reader that may see an option where we see a value. npm gives `--tag` none if an option follows, and under `*`
 * an unlisted option may itself take the word that we took for an option, or for `--`.
 */
export const distrustsDashes: Recogniser = (base, { options, operands, specs }) => {
  const values = options.flatMap(({ value }) => (value ? [value] : []));
  const isDashed = [...values, ...operands].some((word) => /^-\D/.test(prefixOf(word)));
  const mayBeDashed = !compiled(specs.at(-1) ?? {}).open && values.some(mayHideOption);
  return isDashed || mayBeDashed ? asForeign(base) : base;
};

/** Adds a command line that this one amounts to: plain words apart by spaces, then `rest`. */
export function amountsTo(base: Invocation, command: string, rest: readonly Word[] = []): Invocation {
  return { ...base, equivalents: [...(base.equivalents ?? []), [...command.split(" ").map(literal), ...rest]] };
}

/** A line of shell with arguments appended to it, as git and npm run an alias or a script. */
export function shellWith(text: Word, args: readonly Word[]): ShellAction {
  if (args.length === 0) return { kind: "shell", text, word: text };
  return { kind: "shell", text: join(text, ' "$@"'), args: [literal("sh"), ...args], word: text };
}

/** One recogniser that applies several, in order. */
export function inTurn(...recognisers: readonly Recogniser[]): Recogniser {
  return (base, parsed, runContext) =>
    recognisers.reduce((invocation, recognise) => recognise(invocation, parsed, runContext), base);
}
