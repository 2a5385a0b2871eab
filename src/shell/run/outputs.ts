// What several commands print together.
import { hole, join, joinAll, type Word } from "../../model/word";
import { SILENCE, type Stream } from "../frame";
import { mergeGuesses, valuesOf } from "../words/guesses";
import { kindOf } from "../words/values";

/** The output of commands that each run once, in turn. */
export function concatenate(outputs: readonly (Stream | undefined)[]): Stream | undefined {
  const audible = outputs.filter((output) => output !== SILENCE);
  if (audible.length <= 1) return audible.length === 0 ? SILENCE : audible[0];
  return { text: joinAll(audible.map((output) => (output && "text" in output ? output.text : hole("")))) };
}

/** The output of commands that may each run or not, or many times: `$(k || echo 0)`. */
export function someOutputs(outputs: readonly (Stream | undefined)[]): Stream | undefined {
  const audible = outputs.filter((output) => output !== SILENCE);
  if (audible.length === 0) return SILENCE;
  const texts = audible.flatMap((output) => (output && "text" in output ? [output.text] : []));
  if (texts.length === 0) return undefined;
  const lines = texts.map(withoutNewline).filter((line) => line.length > 0);
  const guesses = mergeGuesses(
    [],
    lines.flatMap((line) => valuesOf([line])),
  );
  const isWholeLines = texts.length === audible.length && texts.every((text) => withoutNewline(text) !== text);
  if (!isWholeLines) return { text: [{ source: "", shape: "any", many: false, guesses }] };
  // Two names may be printed, and no name holds a newline.
  const { shape } = kindOf(lines);
  return { text: join([{ source: "", shape: shape === "name" ? "operand" : shape, many: false, guesses }], "\n") };
}

export function withoutNewline(text: Word): Word {
  const last = text.at(-1);
  return typeof last === "string" && last.endsWith("\n") ? join(text.slice(0, -1), last.slice(0, -1)) : text;
}

/** The output of one command, which is known for each folder or branch that it may run in. */
export function oneOutput(outputs: readonly (Stream | undefined)[]): Stream | undefined {
  const [first, ...others] = outputs;
  const isSame = (other: Stream | undefined): boolean =>
    other === first || JSON.stringify(other) === JSON.stringify(first);
  return others.every(isSame) ? first : someOutputs(outputs);
}

/** An output that is one hole, with what the command printed for each guess at its arguments. */
export function withGuessedLines(output: Stream, guessed: readonly (Stream | undefined)[]): Stream {
  const [only, ...rest] = "text" in output ? withoutNewline(output.text) : [];
  if (typeof only !== "object" || rest.length > 0) return output;
  const guesses = guessed.flatMap((one) => (one && "text" in one ? valuesOf([withoutNewline(one.text)]) : []));
  return { text: join([{ ...only, guesses }], "\n") };
}
