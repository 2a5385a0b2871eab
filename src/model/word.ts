/** What is known of a value that only exists at run time. */
export type Shape =
  | "any"
  /** Never starts with a dash: a revision or an absolute path. */
  | "operand"
  | "number"
  /** Part of a path that stays beneath the text before it: what a glob or `find` fills in. */
  | "name";

export interface Hole {
  /** How it was written, for messages: `$BRANCH`. */
  readonly source: string;
  readonly shape: Shape;
  /** It may become no word or several, as an unquoted `$x` does. */
  readonly many: boolean;
  /** It holds no slash, as a glob's `*` does not. */
  readonly oneLevel?: boolean;
  /** A `name` that never starts with a dash and holds no blank. With `oneLevel` it is a token: see `token`. */
  readonly plain?: boolean;
  /** Values that it has on some path through the call. */
  readonly guesses?: readonly Guess[];
  /** It is a path of one of these forms, or empty: what `grep -l` found. */
  readonly within?: readonly Word[];
  /** With `within`: the absolute paths that it stands for today, as far as the disk tells. */
  readonly listed?: () => readonly string[];
  /** Each of its lines starts with a number and then this character, as those of `grep -n` do. */
  readonly numbered?: string;
  /** It is the random part of a name that mktemp has just made in the system's temp folder. */
  readonly fresh?: boolean;
  /** It is the text of this file: `$(cat script.sh)`. */
  readonly file?: Word;
}

/** One value of a hole: a word, or several for an array or a value that was split. */
export type Guess = readonly Word[];

export type Piece = string | Hole;

/** Text and holes. Built by `join`, so no piece is empty and no two strings are neighbours. */
export type Word = readonly Piece[];

/** Stands for a hole when a word is flattened. No argument or path can contain it. */
export const HOLE_MARK = "\0";

export function literal(text: string): Word {
  return text === "" ? [] : [text];
}

export function hole(source: string, shape: Shape = "any", many = false): Word {
  return [{ source, shape, many }];
}

/** Letters, digits, `_`, `.` and `-`, and neither an option nor `..`: a date, a commit's id, a repository's name. */
export function token(source: string): Word {
  return [{ source, shape: "name", many: false, plain: true, oneLevel: true }];
}

/** Whether a hole stays within one part of a path or a URL. */
export function isToken({ shape, plain, oneLevel }: Hole): boolean {
  return shape === "number" || (shape === "name" && plain === true && oneLevel === true);
}

export function join(...parts: readonly (Word | string)[]): Word {
  return joinAll(parts);
}

export function joinAll(parts: readonly (Word | string)[], separator = ""): Word {
  const pieces: Piece[] = [];
  let text = "";
  for (const [index, part] of parts.entries()) {
    if (index > 0) text += separator;
    if (typeof part === "string") text += part;
    else {
      for (const piece of part) {
        if (typeof piece === "string") text += piece;
        else {
          if (text !== "") pieces.push(text);
          pieces.push(piece);
          text = "";
        }
      }
    }
  }
  if (pieces.length === 0) return literal(text);
  return text === "" ? pieces : [...pieces, text];
}

/** The word's text, if it has no hole. */
export function textOf(word: Word | undefined): string | undefined {
  const length = word?.length;
  if (length !== 1) return length === 0 ? "" : undefined;
  const piece = word?.[0];
  return typeof piece === "string" ? piece : undefined;
}

/** The text before the first hole. */
export function prefixOf(word: Word): string {
  return typeof word[0] === "string" ? word[0] : "";
}

/** The word without its first `count` characters, which must lie in its prefix. */
export function dropPrefix(word: Word, count: number): Word {
  return count === 0 ? word : join(prefixOf(word).slice(count), word.slice(1));
}

export function holesOf(word: Word): Hole[] {
  return word.filter((piece): piece is Hole => typeof piece !== "string");
}

/** Whether each hole is a name or a number, and so stays beneath the text before it. */
export function holesStayBeneath(word: Word): boolean {
  return holesOf(word).every(({ shape }) => shape === "name" || shape === "number");
}

export function flatten(word: Word): string {
  return textOf(word) ?? word.map((piece) => (typeof piece === "string" ? piece : HOLE_MARK)).join("");
}

/** Text cut from a flattened word, with holes again where its marks are. */
export function unflatten(text: string): Word {
  return joinAll(text.split(HOLE_MARK).flatMap((piece, index) => (index === 0 ? [piece] : [hole("…"), piece])));
}

export function showWord(word: Word): string {
  return textOf(word) ?? word.map((piece) => (typeof piece === "string" ? piece : piece.source)).join("");
}

export function mayBeMany(word: Word): boolean {
  return word.some((piece) => typeof piece !== "string" && piece.many);
}

/** Whether splitting may add arbitrary words after this one: `src/$x` with `x='a -i'`. */
export function maySpill(word: Word): boolean {
  return word.some((piece) => typeof piece !== "string" && piece.many && piece.shape === "any");
}

/** Whether a hole may turn this word into an option. */
export function mayHideOption(word: Word): boolean {
  const first = word[0];
  if (maySpill(word)) return true;
  if (typeof first !== "object") return false;
  // Any value may be empty, which makes an option of `"$n-i"`.
  const isOptionIfEmpty = /^\0+--?[a-zA-Z]/.test(flatten(word));
  return first.shape === "any" || (first.shape === "name" && !first.plain) || isOptionIfEmpty;
}

export function sameWord(left: Word, right: Word): boolean {
  return left === right || (left.length === right.length && left.every((piece, index) => piece === right[index]));
}

/** Arguments without the `--` that may lead them. */
export function withoutDashes(args: readonly Word[]): readonly Word[] {
  return textOf(args[0]) === "--" ? args.slice(1) : args;
}

export function withoutNewline(text: Word): Word {
  const last = text.at(-1);
  return typeof last === "string" && last.endsWith("\n") ? join(text.slice(0, -1), last.slice(0, -1)) : text;
}
