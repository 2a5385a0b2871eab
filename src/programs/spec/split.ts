// Words cut up and put together as programs do it, which is not as the shell does.
import { flatten, HOLE_MARK, holesOf, joinAll, type Word } from "../../model/word";

/**
 * Splits at `separators` and drops empty items. With `quoting`, quotes and backslashes protect text, as in the input
 * of xargs and in `env -S`. Gives the items of each line apart.
 */
export function splitLines(word: Word, separators: string, quoting: boolean): Word[][] {
  const text = flatten(word);
  const holes = holesOf(word).reverse();
  const lines: Word[][] = [[]];
  let item: (Word | string)[] | undefined;
  let quote = "";
  const endItem = (): void => {
    if (item) lines.at(-1)?.push(joinAll(item));
    item = undefined;
  };
  for (let index = 0; index < text.length; index++) {
    const isEscaped = quoting && quote === "" && text[index] === "\\";
    const char = text.charAt(isEscaped ? ++index : index);
    if (!isEscaped && quote === "" && separators.includes(char)) {
      endItem();
      if (char === "\n") lines.push([]);
      continue;
    }
    item ??= [];
    const isQuote = quoting && !isEscaped && (quote === "" ? char === '"' || char === "'" : char === quote);
    if (isQuote) quote = quote === "" ? char : "";
    else item.push(char === HOLE_MARK ? holes.splice(-1) : char);
  }
  endItem();
  return lines.filter((line) => line.length > 0);
}

export function splitAtBlanks(word: Word): Word[] {
  return splitLines(word, " \t\n", true).flat();
}

/** Puts `value` wherever `placeholder` stands. A word without it is returned as the very same word. */
export function substitute(word: Word, placeholder: string | RegExp, value: Word): Word {
  const parts = word.map((piece) => (typeof piece === "string" ? piece.split(placeholder) : undefined));
  if (parts.every((texts) => texts === undefined || texts.length === 1)) return word;
  return joinAll(
    parts.flatMap<Word | string>(
      (texts, index) =>
        texts?.flatMap((text, at) => (at > 0 ? [value, text] : [text])) ?? [word.slice(index, index + 1)],
    ),
  );
}

/** The same word, with holes that may each become several words. */
export function asMany(word: Word): Word {
  return word.map((piece) => (typeof piece === "string" ? piece : { ...piece, many: true }));
}
