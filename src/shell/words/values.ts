import {
  hole,
  join,
  mayBeMany,
  mayHideOption,
  maySpill,
  type Shape,
  sameWord,
  textOf,
  type Word,
} from "../../model/word";

export function isNumeric(word: Word): boolean {
  const isDigits = (piece: Word[number]): boolean =>
    typeof piece === "string" ? /^-?\d+$/.test(piece) : piece.shape === "number";
  return word.length > 0 && word.every(isDigits);
}

/** The most that can be said of a word without its text. */
export function shapeOf(word: Word): Shape {
  if (isNumeric(word)) return "number";
  const splitsWildly = word.some((piece) => (typeof piece === "string" ? /\s/.test(piece) : piece.shape === "any"));
  const startsWithDash = typeof word[0] === "string" && word[0].startsWith("-");
  return splitsWildly || startsWithDash || mayHideOption(word) ? "any" : "operand";
}

function commonShape(words: readonly Word[]): Shape {
  const shapes = new Set(words.map(shapeOf));
  return shapes.has("any") ? "any" : shapes.has("operand") ? "operand" : "number";
}

/** One word that stands for both. Gives `ours` itself if it already does. */
function mergeWords(ours: Word, theirs: Word, source: string, many = false): Word {
  if (sameWord(ours, theirs) && !many) return ours;
  const shape = commonShape([ours, theirs]);
  const [only] = ours;
  const covers = ours.length === 1 && typeof only === "object" && only.shape === shape && only.many === many;
  return covers ? ours : [{ source, shape, many, guesses: many ? undefined : [ours, theirs].flatMap(guessesOf) }];
}

function guessesOf(word: Word): readonly string[] {
  const [only] = word;
  return word.length !== 1 || only === undefined
    ? []
    : typeof only === "string"
      ? [only]
      : (only.guesses ?? []).slice(0, 2);
}

/** One list that stands for both: the same length with holes, or a single hole for any number of words. */
export function mergeLists(ours: readonly Word[], theirs: readonly Word[], source: string): readonly Word[] {
  if (ours === theirs) return ours;
  const isOpen = (list: readonly Word[]): boolean => list.some(mayBeMany);
  const merged =
    ours.length === theirs.length && !isOpen(ours) && !isOpen(theirs)
      ? ours.map((word, index) => mergeWords(word, theirs[index] ?? [], source))
      : [[...ours, ...theirs].reduce((all, word) => mergeWords(all, word, source, true), ours[0] ?? theirs[0] ?? [])];
  return merged.length === ours.length && merged.every((word, index) => word === ours[index]) ? ours : merged;
}

/** One word that stands for each of a long list, such as a glob's matches. It keeps a folder that they share. */
export function anyOf(words: readonly Word[], source: string): Word {
  const texts = words.map((word) => textOf(word) ?? "");
  const folder = (texts[0] ?? "").slice(0, (texts[0] ?? "").indexOf("/") + 1);
  const isBeneath = (text: string): boolean => text.startsWith(folder) && !text.includes("..");
  const shape = commonShape(words);
  return folder !== "" && shape === "operand" && texts.every(isBeneath)
    ? join(folder, hole(source, "name"))
    : hole(source, shape);
}

/** The word as a single value: what a variable holds, or what quotes make of it. */
export function asOne(word: Word): Word {
  if (!mayBeMany(word)) return word;
  return word.map((piece) => (typeof piece === "string" ? piece : { ...piece, many: false }));
}

/** Any one of the words that this one may become. After the first, a split word keeps none of its text. */
export function oneOf(word: Word, source: string): Word {
  return maySpill(word) ? hole(source) : asOne(word);
}
