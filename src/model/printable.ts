/** Controls, line separators, and the marks that reorder the text around them. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what must not reach a terminal
const UNPRINTABLE = /[\0-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g;

/** Text that a terminal shows and does not obey. A character with no entry in `spellings` becomes `\uXXXX`. */
export function printable(text: string, spellings: Readonly<Record<string, string>> = {}): string {
  return text.replace(
    UNPRINTABLE,
    (character) => spellings[character] ?? `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
