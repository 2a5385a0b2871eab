// Which files beneath a folder a program reads. A pattern that is not understood must only ever widen a sweep.
import type { Sweep } from "../../model/effect";
import { type Hole, holesOf, literal, textOf, type Word } from "../../model/word";
import type { Action, RunContext } from "./invocation";
import { kindOf, pathFrom } from "./paths";

export const EVERY_FILE: Sweep = { include: [], exclude: [], skipsIgnored: false, skipsHidden: false };

/** A read of a path and, unless that is known to be a file, of the files beneath it. */
export function readTree(path: Word, runContext: RunContext, sweep: Partial<Sweep> = {}): Action {
  const isFile = kindOf(path, runContext) === "file";
  return isFile ? { kind: "read", path } : { kind: "read", path, sweep: { ...EVERY_FILE, ...sweep } };
}

/** Patterns of which a file must match one, cut down to its name. One that is not known may match any file. */
export function includedNames(patterns: readonly Word[]): string[] {
  const texts = patterns.map(textOf);
  return texts.every((text) => text !== undefined) ? texts.map(namePart) : [];
}

/** In most programs `*` also matches a slash, so `a*b` says of a name only that it ends in `b`. */
function namePart(pattern: string): string {
  const name = pattern.slice(pattern.lastIndexOf("/") + 1);
  if (name === pattern) return name;
  return name === "" || /[[\]{}]/.test(name) ? "*" : name.replace(/^.*[*?]/, "*");
}

/** The patterns that leave out a name at any depth, and that every program reads alike. */
export function excludedNames(patterns: readonly Word[]): string[] {
  return patterns.flatMap((pattern) => textOf(pattern) ?? []).filter((text) => /^[^/{}()!\\]+$/.test(text));
}

/** Whether some name may match both patterns, going by the text around their wildcards. */
export function mayOverlap(left: string, right: string): boolean {
  const [leftParts, rightParts] = [left.split(/[*?[\]{}\\]/), right.split(/[*?[\]{}\\]/)];
  if (leftParts.length === 1 && rightParts.length === 1) return left === right;
  const [leftStart = "", rightStart = ""] = [leftParts[0], rightParts[0]];
  const [leftEnd = "", rightEnd = ""] = [leftParts.at(-1), rightParts.at(-1)];
  return (
    (leftStart.startsWith(rightStart) || rightStart.startsWith(leftStart)) &&
    (leftEnd.endsWith(rightEnd) || rightEnd.endsWith(leftEnd))
  );
}

/** A path that a program matches against whole paths beneath `folder`, as a pattern from that folder. */
export function anchored(pattern: string, folder: Word): string[] {
  const start = `${textOf(folder)?.replace(/\/+$/, "")}/`;
  return pattern.startsWith(start) && !/[{}()!\\]/.test(pattern) ? [`/${pattern.slice(start.length)}`] : [];
}

export interface Search {
  readonly folder: Word;
  readonly sweep: Partial<Sweep>;
  /** Left out: both. */
  readonly finds?: "files" | "folders";
  /** The forms of the paths as they are printed, where nothing else is. */
  readonly printsAs?: readonly Word[];
}

/** A path that find or fd came up with. It keeps its searches on the way through `xargs`, `sh -c` and variables. */
interface FoundPath extends Hole {
  readonly searches: readonly Search[];
}

export function foundBy(word: Word, searches: readonly Search[], { cwd }: RunContext): Word {
  const placed = searches.map((search) => {
    const absolute = pathFrom(cwd, search.folder);
    return absolute === undefined ? search : { ...search, folder: literal(absolute) };
  });
  return word.map((piece): Hole | FoundPath | string =>
    typeof piece === "string" ? piece : { ...piece, searches: placed },
  );
}

export function isFoundPath(piece: Hole): piece is FoundPath {
  return "searches" in piece;
}

/** To read what a search found is to sweep where it searched. */
export function sweepsBehind(actions: readonly Action[], runContext: RunContext): Action[] {
  return actions.flatMap((action) => {
    if (action.kind !== "read" || textOf(action.path) !== undefined) return [];
    const searches = new Set(holesOf(action.path).flatMap((piece) => (isFoundPath(piece) ? piece.searches : [])));
    return [...searches].flatMap(({ folder, sweep, finds }): Action[] => {
      // `find . -name config -exec grep -r …` goes on into the folders that were found.
      const goesOn = action.sweep !== undefined && finds !== "files";
      const inner = goesOn && sweep.include?.length ? sweep.include.map((name) => `**/${name}/**`) : undefined;
      const own = finds === "folders" ? [] : [sweep];
      const beneath = goesOn ? [{ ...action.sweep, ...(inner && { include: inner }), narrowing: undefined }] : [];
      return [...own, ...beneath].map((each) => readTree(folder, runContext, each));
    });
  });
}
