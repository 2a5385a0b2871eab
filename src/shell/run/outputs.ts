// What several commands print together.
import {
  flatten,
  type Guess,
  HOLE_MARK,
  hole,
  holesOf,
  join,
  joinAll,
  literal,
  textOf,
  type Word,
  withoutNewline,
} from "../../model/word";
import { SILENCE, type Stream } from "../frame";
import { mergeGuesses, valuesOf } from "../words/guesses";
import { kindOf } from "../words/values";

/** The output of commands that each run once, in turn. */
export function concatenate(outputs: readonly (Stream | undefined)[]): Stream | undefined {
  const audible = outputs.filter((output) => output !== SILENCE);
  if (audible.length <= 1) return audible.length === 0 ? SILENCE : audible[0];
  return {
    text: joinAll(audible.map((output) => (output && "text" in output ? surelyPrinted(output.text) : hole("")))),
  };
}

/** Lines of which nothing is known may be no lines at all, and then no newline is printed either. */
function surelyPrinted(text: Word): Word {
  const [lines, end] = text;
  if (text.length !== 2 || end !== "\n" || typeof lines !== "object" || lines.shape !== "any") return text;
  return [{ ...lines, guesses: lines.guesses?.map((guess) => [join(joinAll(guess, " "), "\n")]) }];
}

/** The output of commands that may each run or not, or many times: `$(k || echo 0)`. */
export function someOutputs(outputs: readonly (Stream | undefined)[]): Stream | undefined {
  const audible = outputs.filter((output) => output !== SILENCE);
  if (audible.length === 0) return SILENCE;
  const texts: Word[] = [];
  for (const output of audible) if (output && "text" in output) texts.push(output.text);
  if (texts.length === 0) return undefined;
  const lines = texts.map(withoutNewline).filter((line) => line.length > 0);
  const guessesAmong = (words: readonly Word[]): readonly Guess[] =>
    mergeGuesses(
      [],
      words.flatMap((word) => valuesOf([word])),
    );
  const isWholeLines = texts.length === audible.length && texts.every((text) => withoutNewline(text) !== text);
  if (!isWholeLines) return { text: [{ source: "", shape: "any", many: false, guesses: guessesAmong(texts) }] };
  const guesses = guessesAmong(lines);
  // Two names may be printed, and no name holds a newline.
  const { shape } = kindOf(lines);
  return { text: join([{ source: "", shape: shape === "name" ? "operand" : shape, many: false, guesses }], "\n") };
}

/** The output of one command, which is known for each folder or branch that it may run in. */
export function oneOutput(outputs: readonly (Stream | undefined)[]): Stream | undefined {
  const [first, ...others] = outputs;
  const isSame = (other: Stream | undefined): boolean =>
    other === first || JSON.stringify(other) === JSON.stringify(first);
  return others.every(isSame) ? first : someOutputs(outputs);
}

/** An output with one hole, whose guesses are what the command printed for each guess at its arguments. */
export function withGuessedLines(output: Stream, guessed: readonly (Stream | undefined)[]): Stream {
  if (!("text" in output) || holesOf(output.text).length !== 1) return output;
  const [start = "", end = ""] = flatten(output.text).split(HOLE_MARK);
  const guesses = guessed.flatMap((one): Guess[] => {
    const text = one && "text" in one ? textOf(one.text) : undefined;
    const fits = text?.startsWith(start) && text.endsWith(end);
    return text !== undefined && fits ? [[literal(text.slice(start.length, text.length - end.length))]] : [];
  });
  return { text: output.text.map((piece) => (typeof piece === "string" ? piece : { ...piece, guesses })) };
}
