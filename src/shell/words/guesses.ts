import { holesOf, joinAll, literal, type Word } from "../../model/word";

const MAX_GUESSES = 3;

/**
 * A command as it would be if its holes held the values that they are known to have on some path, as `$c` may after
 * `[ -f x ] && c='git push'`. These are evidence for deny rules, and nothing more.
 */
export function guessesAt(argv: readonly Word[]): Word[][] {
  const count = argv.flatMap(holesOf).reduce((most, { guesses = [] }) => Math.max(most, guesses.length), 0);
  return Array.from({ length: Math.min(count, MAX_GUESSES) }, (_, index) =>
    argv.flatMap((word) => guessed(word, index)),
  );
}

function guessed(word: Word, index: number): Word[] {
  const guessFor = (piece: Word[number]): string | undefined =>
    typeof piece === "string" ? piece : (piece.guesses?.[index] ?? piece.guesses?.[0]);
  const [only] = word;
  const splits = word.length === 1 && typeof only === "object" && only.many;
  const whole = splits ? guessFor(only) : undefined;
  if (whole !== undefined) return whole.split(/\s+/).filter(Boolean).map(literal);
  return [joinAll(word.map((piece) => guessFor(piece) ?? [piece]))];
}
