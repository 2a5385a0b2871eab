// What can be said of values whose text is not known, and how two such values are merged.
import {
  flatten,
  type Guess,
  HOLE_MARK,
  type Hole,
  holesOf,
  holesStayBeneath,
  join,
  mayBeMany,
  mayHideOption,
  maySpill,
  type Shape,
  sameWord,
  textOf,
  type Word,
} from "../../model/word";
import { itemsOf, mergeGuesses, valuesOf } from "./guesses";

/** All that a hole promises of its value. */
type Kind = Pick<Hole, "shape" | "plain" | "oneLevel">;

export function isNumeric(word: Word): boolean {
  const isDigits = (piece: Word[number]): boolean =>
    typeof piece === "string" ? /^-?\d+$/.test(piece) : piece.shape === "number";
  return word.length > 0 && word.every(isDigits);
}

/** The most that can be said of a word without its text. */
export function shapeOf(word: Word): Shape {
  if (isNumeric(word)) return "number";
  const splitsWildly = word.some((piece) => (typeof piece === "string" ? /\s/.test(piece) : piece.shape === "any"));
  // Unquoted, a `*` may match a file named `-i`.
  const mayStartWithDash = typeof word[0] === "string" && /^[-*?[]/.test(word[0]);
  return splitsWildly || mayStartWithDash || mayHideOption(word) ? "any" : "operand";
}

/** What holds for every one of the words. */
export function kindOf(words: readonly Word[]): Kind {
  const shapes = new Set(words.map(shapeOf));
  if (shapes.has("any")) return { shape: "any" };
  if (!shapes.has("operand")) return { shape: "number" };
  const holes = words.flatMap(holesOf).filter(({ shape }) => shape !== "number");
  const texts = words.map((word) => flatten(word).replaceAll(HOLE_MARK, "x"));
  const isPlain = (text: string): boolean => /^\.?\w[\w./-]*$/.test(text) && !/\.\.|\.$/.test(text);
  if (!texts.every(isPlain) || !holes.every(({ plain }) => plain)) return { shape: "operand" };
  const isOneLevel = holes.every(({ oneLevel }) => oneLevel) && !texts.some((text) => text.includes("/"));
  return { shape: "name", plain: true, oneLevel: isOneLevel || undefined };
}

/** A hole for one of several lists of words. Gives `ours` itself if it already is such a hole. */
function merged(
  ours: readonly Word[],
  theirs: readonly Word[],
  source: string,
  many: boolean,
  guessing: boolean,
): Word {
  const kind = kindOf([...ours, ...theirs]);
  const guesses = guessing ? mergeGuesses(valuesOf(ours), valuesOf(theirs)) : undefined;
  const [word = []] = ours;
  const only = ours.length === 1 && word.length === 1 ? word[0] : undefined;
  const covers =
    typeof only === "object" &&
    only.shape === kind.shape &&
    only.plain === kind.plain &&
    only.oneLevel === kind.oneLevel &&
    only.many === many &&
    !(only.within || only.numbered || only.fresh) &&
    (!guesses?.length || guesses === only.guesses);
  return covers ? word : [{ source, ...kind, many, guesses }];
}

/**
 * One list that stands for both: the same length with holes, or a single hole for any number of words. Gives `ours`
 * itself if it already does. Without `guessing`, new guesses alone make no difference.
 */
export function mergeLists(
  ours: readonly Word[],
  theirs: readonly Word[],
  source: string,
  guessing = true,
): readonly Word[] {
  if (ours === theirs) return ours;
  const isAligned = ours.length === theirs.length && !ours.some(mayBeMany) && !theirs.some(mayBeMany);
  const mergeAt = (word: Word, index: number): Word => {
    const other = theirs[index] ?? [];
    return sameWord(word, other) ? word : merged([word], [other], source, false, guessing);
  };
  const list = isAligned ? ours.map(mergeAt) : [merged(ours, theirs, source, true, guessing)];
  return list.length === ours.length && list.every((word, index) => word === ours[index]) ? ours : list;
}

/** A hole for words that may be any of those in a list, or none. */
export function someOf(words: readonly Word[], source: string, many: boolean, guesses: readonly Guess[]): Word {
  return [{ source, ...kindOf(words), many, guesses }];
}

/** One word that stands for each of a long list, such as a glob's matches. It keeps their folder and extension. */
export function anyOf(words: readonly Word[], source: string): Word {
  const guesses = itemsOf(words);
  const texts = words.map(flatten);
  const [first = ""] = texts;
  let folder = first.slice(0, first.split(HOLE_MARK, 1)[0]?.lastIndexOf("/") ?? 0);
  for (const text of texts) while (folder !== "" && !text.startsWith(`${folder}/`)) folder = parent(folder);
  const staysBeneath = (word: Word): boolean =>
    !/\.\.|\/\//.test(flatten(word).slice(folder.length)) && holesStayBeneath(word);
  if (!first.startsWith(`${folder}/`) || folder === "" || kindOf(words).shape === "any" || !words.every(staysBeneath))
    return someOf(words, source, false, guesses);
  const extension = /\.\w+$/.exec(first)?.[0] ?? "";
  const end = texts.every((text) => text.endsWith(extension)) ? extension : "";
  const middles = guesses.flatMap(([item]): Guess[] => {
    const text = textOf(item);
    return text === undefined ? [] : [[join(text.slice(folder.length + 1, text.length - end.length))]];
  });
  return join(`${folder}/`, [{ source, shape: "name", many: false, guesses: middles }], end);
}

function parent(folder: string): string {
  return folder.slice(0, Math.max(folder.lastIndexOf("/"), 0));
}

/** The word as a single value: what a variable holds, or what quotes make of it. */
export function asOne(word: Word): Word {
  if (!mayBeMany(word)) return word;
  return word.map((piece) => (typeof piece === "string" ? piece : { ...piece, many: false }));
}

/** Any one of the words that this one may become. After the first, a split word keeps none of its text. */
export function oneOf(word: Word, source: string): Word {
  if (!mayBeMany(word)) return word;
  if (maySpill(word) && word.length > 1) return [{ source, shape: "any", many: false, guesses: itemsOf([word]) }];
  return word.map((piece) =>
    typeof piece === "string" ? piece : { ...piece, many: false, guesses: itemsOf([[piece]]) },
  );
}
