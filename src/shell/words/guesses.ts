// A hole may remember values that it has on some path through the call, as `$c` does after `[ -f x ] && c='git push'`.
// They are evidence for deny rules, and never a reason to grant anything.
import { LIMITS } from "../../model/limits";
import { flatten, type Guess, type Hole, joinAll, type Word, withoutNewline } from "../../model/word";

/** Up to this many, every combination of several holes' guesses is tried. */
const MAX_COMBINATIONS = 32;

/** What a merge of branches keeps, unless more are needed to show every word once. */
const USUAL_GUESSES = 8;

/** A longer list of guesses is a loop's items, which a merge passes on without looking at them. */
const MAX_THINNED = 64;

/** A value that a loop keeps lengthening stops being a guess at this many characters. */
const LONGEST_GUESS = 2000;

export function hasGuesses(word: Word): boolean {
  return word.some((piece) => typeof piece !== "string" && piece.guesses !== undefined && piece.guesses.length > 0);
}

/** The words as they would be for each of their holes' guesses. Nothing if no hole has any. */
export function guessesAt(words: readonly Word[], most: number = LIMITS.guesses): Guess[] {
  if (!words.some(hasGuesses)) return [];
  // `mv $f $f.bak` has the same value in both places.
  const counts = new Map<string, number>();
  for (const word of words) {
    for (const piece of word) {
      if (typeof piece === "string" || !piece.guesses?.length) continue;
      counts.set(piece.source, Math.max(counts.get(piece.source) ?? 0, piece.guesses.length));
    }
  }
  const strides = new Map<string, number>();
  let combinations = 1;
  for (const [source, count] of counts) {
    strides.set(source, combinations);
    combinations *= count;
  }
  const triesAll = combinations <= MAX_COMBINATIONS;
  return Array.from({ length: Math.min(triesAll ? combinations : Math.max(...counts.values()), most) }, (_, index) => {
    const pick = ({ source, guesses }: Hole): Guess | undefined =>
      guesses?.[Math.floor(index / (triesAll ? (strides.get(source) ?? 1) : 1)) % guesses.length];
    return words.flatMap((word) => filled(word, pick));
  });
}

function filled(word: Word, pick: (hole: Hole) => Guess | undefined): Word[] {
  const words: (Word | string)[][] = [[]];
  for (const piece of word) {
    const guess = typeof piece === "string" ? undefined : pick(piece);
    if (typeof piece === "string" || !guess) words.at(-1)?.push([piece]);
    else if (!piece.many) words.at(-1)?.push(joinAll(guess, " "));
    else if (guess.length === 0 && word.length === 1) return [];
    else {
      for (const [index, item] of guess.entries()) {
        if (index === 0) words.at(-1)?.push(item);
        else words.push([item]);
      }
    }
  }
  // A command's last newline is no part of the item that xargs makes of its output.
  const endsInHole = typeof word.at(-1) === "object";
  return words.map((parts) => (endsInHole ? withoutNewline(joinAll(parts)) : joinAll(parts)));
}

/** What a list of words may be: its guesses, or else the list itself unless nothing at all is known of it. */
export function valuesOf(words: readonly Word[], most = MAX_THINNED): readonly Guess[] {
  const [first] = words;
  const only = words.length === 1 && first?.length === 1 ? first[0] : undefined;
  if (typeof only === "object") return only.guesses ?? [];
  const guesses = guessesAt(words, most);
  return guesses.length > 0 ? guesses : [words];
}

/** Each word that the list may hold, as a guess of its own. */
export function itemsOf(words: readonly Word[]): Guess[] {
  const guesses = words.flatMap((word) => valuesOf([word], words.length === 1 ? LIMITS.guesses : MAX_THINNED));
  const items = guesses.flatMap((guess) => (guess.length === 1 ? [guess] : guess.map((item) => [item])));
  return items.length > MAX_THINNED ? items.slice(0, LIMITS.guesses) : distinct(items);
}

/** The guesses for a value that is computed from others. */
export function guessesFrom(words: readonly Word[], compute: (guess: Guess) => Guess | undefined): Guess[] {
  return guessesAt(words).flatMap((guess) => {
    const computed = compute(guess);
    return computed ? [computed] : [];
  });
}

/** Both lists, without repeats. Gives `ours` itself if it gains nothing. */
export function mergeGuesses(ours: readonly Guess[], theirs: readonly Guess[]): readonly Guess[] {
  if (ours === theirs || theirs.length === 0) return ours;
  if (theirs.length > MAX_THINNED) return ours.length > MAX_THINNED ? ours : [...ours, ...theirs];
  if (ours.length > MAX_THINNED) return ours.includes(theirs[0] ?? []) ? ours : [...theirs, ...ours];
  const all = distinct([...ours, ...theirs]);
  const kept = all.length > USUAL_GUESSES ? thinned(all) : all;
  const known = new Set(ours);
  return kept.every((guess) => known.has(guess)) ? ours : kept;
}

function distinct(guesses: readonly Guess[]): Guess[] {
  const byText = new Map<string, Guess>();
  for (const guess of guesses) {
    const key = guess.map(flatten).join("\n");
    if (!byText.has(key) && key.length <= LONGEST_GUESS) byText.set(key, guess);
  }
  return [...byText.values()];
}

/** Ten optional flags make a thousand lists. The longest, and those that bring another word, stand for them all. */
function thinned(guesses: readonly Guess[]): Guess[] {
  const seen = new Set<string>();
  const longestFirst = guesses
    .map((guess) => ({ guess, words: guess.flatMap((word) => flatten(word).split(/\s+/)) }))
    .sort((left, right) => right.words.length - left.words.length);
  return longestFirst.flatMap(({ guess, words }, rank) => {
    const before = seen.size;
    for (const word of words) seen.add(word);
    return seen.size > before || rank < USUAL_GUESSES / 2 ? [guess] : [];
  });
}
