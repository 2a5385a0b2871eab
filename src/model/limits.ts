import { Fault } from "./fault";

const MEGABYTE = 1024 * 1024;

/** Each is far above real use. */
export const LIMITS = {
  payloadBytes: 32 * MEGABYTE,
  commandBytes: MEGABYTE,
  /** Groups, substitutions, functions, wrappers and scripts inside one another. */
  nesting: 200,
  /** Commands walked, counting each pass of a loop and each call of a function. */
  steps: 50_000,
  /** Words made by expansion, and names that globs look at. */
  words: 100_000,
  /** Values that are remembered of one unknown word, such as the items of a long loop. A call gets five times as many. */
  guesses: 10_000,
  /** Commands that are walked again with such values. A command's first few values get three times as many. */
  guessedSteps: 500,
  /** Guessed paths that become effects. Rules compare the others as text, without following links. */
  guessedPaths: 200,
  /** Text made by expansion. */
  expandedBytes: 16 * MEGABYTE,
  followedScripts: 200,
  /** A larger script is not followed: it is a foreign program. */
  scriptBytes: 256 * 1024,
  /** After so many commands of one script its branches and loops are left foreign, and after three times as many, all of it. */
  scriptSteps: 2500,
  /** A process that a busy machine starved gets a second try, of at most `starvedMilliseconds`. */
  milliseconds: 2000,
  starvedMilliseconds: 16_000,
} as const;

export function limitFault(limit: string): Fault {
  return new Fault("limit", `The call passes the ${limit}.`, "Split it into smaller, simpler calls.");
}
