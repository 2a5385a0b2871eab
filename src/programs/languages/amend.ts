import { hole, join, literal, type Word } from "../../model/word";
import type { Action, Invocation, Recogniser } from "../invocation";

type ShellAction = Extract<Action, { kind: "shell" }>;

/** Arguments that a program appends to a command of the user's. */
export const UNSEEN_ARGUMENTS: Word = hole("…", "any", true);

export function asForeign(base: Invocation): Invocation {
  return { ...base, role: "foreign", prints: undefined };
}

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
  return (base, parsed, surroundings) =>
    recognisers.reduce((invocation, recognise) => recognise(invocation, parsed, surroundings), base);
}
