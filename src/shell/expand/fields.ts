import type { Word as WordNode } from "unbash";
import {
  flatten,
  type Guess,
  type Hole,
  hole,
  joinAll,
  literal,
  type Piece,
  textOf,
  unflatten,
  type Word,
} from "../../model/word";
import type { Shell } from "../frame";
import { isPlain } from "../words/parse";
import { isWild, protect, unprotect } from "../words/pattern";
import type { Segment } from "../words/segment";
import { expandBraces } from "./braces";
import { expandGlob, withHoles } from "./glob";
import { segmentsOf } from "./segments";
import { withTilde } from "./tilde";

/** A list of words as bash reads it, and as zsh does if that differs. */
export interface Fields {
  readonly words: readonly Word[];
  readonly inZsh?: readonly Word[];
}

/** Turns words of the source into arguments: expansions, braces, tildes, splitting, globs. */
export function expandWords(nodes: readonly WordNode[], shell: Shell): Fields {
  const expanded = nodes.map((node) => (isPlain(node) ? node.text : segmentsOf(node, shell)));
  const read = (asZsh: boolean): Word[] => {
    const words: Word[] = [];
    for (const segments of expanded) {
      if (typeof segments === "string") words.push([segments]);
      else {
        for (const choice of expandBraces(segments, shell.frame.analysis.budget))
          for (const word of fieldsOf(withTildes(withLongerNames(choice), shell), asZsh, shell)) words.push(word);
      }
    }
    return words;
  };
  const differs = (segments: string | Segment[]): boolean =>
    typeof segments !== "string" && segments.some((segment) => segment.kind !== "bare" && segment.inZsh);
  return {
    words: read(false),
    inZsh: shell.frame.dialect === "zsh" && expanded.some(differs) ? read(true) : undefined,
  };
}

/** Braces expand first, so `$x{a,b}` reads the variables `xa` and `xb`. */
function withLongerNames(segments: readonly Segment[]): readonly Segment[] {
  return segments.map((segment, index) => {
    const next = segments[index + 1];
    const isLengthened =
      segment.kind === "unquoted" && segment.openName && next?.kind === "bare" && /^\w/.test(next.text);
    return isLengthened ? { kind: "unquoted", values: [hole("$…")] } : segment;
  });
}

/** bash also expands the tilde in an argument that looks like an assignment: `dd of=~/x`. */
function withTildes(segments: readonly Segment[], shell: Shell): readonly Segment[] {
  const [first, ...rest] = segments;
  const name = first?.kind === "bare" ? /^[A-Za-z_]\w*=(?=~)/.exec(first.text)?.[0] : undefined;
  if (first?.kind !== "bare" || name === undefined) return withTilde(segments, shell);
  return [
    { kind: "bare", text: name },
    ...withTilde([{ kind: "bare", text: first.text.slice(name.length) }, ...rest], shell),
  ];
}

function fieldsOf(segments: readonly Segment[], asZsh: boolean, shell: Shell): Word[] {
  // Each field is a pattern with holes, until globbing.
  const fields: Piece[][] = [];
  let current: Piece[] | undefined;
  const add = (piece: Piece): void => {
    if (!current) {
      current = [];
      fields.push(current);
    }
    current.push(piece);
  };
  for (const segment of segments) {
    if (segment.kind === "bare") {
      if (segment.text !== "") add(segment.text.replaceAll("\\", "\\\\"));
      continue;
    }
    const zshValues = asZsh ? segment.inZsh : undefined;
    for (const [index, value] of (zshValues ?? segment.values).entries()) {
      if (index > 0) current = undefined;
      if (segment.kind === "quoted" || zshValues) {
        add("");
        for (const piece of value) add(typeof piece === "string" ? protect(piece) : piece);
        continue;
      }
      for (const piece of split(value, shell)) {
        if (piece === undefined) current = undefined;
        else add(piece);
      }
    }
  }
  shell.frame.analysis.budget.spendWords(Math.max(fields.length - 1, 0));
  return fields.flatMap((pieces) => globbed(joinAll([pieces]), shell));
}

/** The pieces of an unquoted value, with `undefined` where a field ends. */
function split(value: Word, shell: Shell): (Piece | undefined)[] {
  const custom = shell.state.variables.get("IFS")?.values[0];
  const separators = custom ? textOf(custom) : " \t\n";
  if (separators === undefined) return [{ source: "$IFS", shape: "any", many: true }];
  return value.flatMap((piece): (Piece | undefined)[] => {
    if (typeof piece !== "string") return [spread(piece, /\S/.test(separators), shell)];
    const pieces: (Piece | undefined)[] = [];
    let start = 0;
    for (let index = 0; index <= piece.length; index++) {
      const isEnd = index === piece.length;
      if (!isEnd && !separators.includes(piece.charAt(index))) continue;
      // A separator that is not white space ends a field even if that is empty.
      const keepsEmpty = !isEnd && /\S/.test(piece.charAt(index));
      if (index > start || keepsEmpty) pieces.push(piece.slice(start, index).replaceAll("\\", "\\\\"));
      if (!isEnd) pieces.push(undefined);
      start = index + 1;
    }
    return pieces;
  });
}

function spread(piece: Hole, splitsAnywhere: boolean, shell: Shell): Hole {
  const isKept = piece.shape === "number" || (piece.plain && !splitsAnywhere);
  const guesses = isKept ? piece.guesses : piece.guesses?.map((guess) => splitGuess(guess, shell));
  if (splitsAnywhere && !isKept) return { source: piece.source, shape: "any", many: true, guesses };
  // A fresh name is letters and digits, so it stays one word.
  return piece.fresh ? piece : { ...piece, many: true, guesses, numbered: undefined };
}

function splitGuess(guess: Guess, shell: Shell): Guess {
  const text = guess.map(flatten).join(" ");
  if (/[*?[]/.test(text) || shell.state.variables.get("IFS"))
    return fieldsOf([{ kind: "unquoted", values: guess }], false, shell);
  return /^\S+$/.test(text) ? guess : text.split(/\s+/).filter(Boolean).map(unflatten);
}

function globbed(field: Word, shell: Shell): Word[] {
  const pattern = textOf(field);
  if (pattern !== undefined) return isWild(pattern) ? expandGlob(pattern, shell) : [literal(unprotect(pattern))];
  const settle = (text: string): Word | string => (isWild(text) ? withHoles(text) : unprotect(text));
  return [joinAll(field.map((piece) => (typeof piece === "string" ? settle(piece) : [piece])))];
}
