import type { PathEffect } from "../model/effect";
import { LIMITS } from "../model/limits";
import { resolvePath } from "../model/path";
import { flatten, HOLE_MARK, hole, holesOf, join, mayBeMany, prefixOf, textOf, type Word } from "../model/word";
import type { Action } from "../programs/spec/invocation";
import { denyOnly, type Shell, type Stream } from "../shell/frame";
import { under } from "../shell/run/folders";
import type { State } from "../shell/state";
import { guessesAt } from "../shell/words/guesses";
import type { Overlay } from "./overlay";
import { isSink, placeOf } from "./places";
import { isTemporary, makesNoLinks } from "./temporary";

/** A read or a write of a path as it was given. */
export type Access = Omit<Extract<Action, { kind: "write" }>, "kind"> &
  Pick<PathEffect, "program" | "sweep" | "mentioned" | "isPlainChange">;

/** Where a link leads when we cannot tell. No rule grants it. */
const UNKNOWN_TARGET = "/…";

/** A read or a write in one folder, and the same for each guess at its path. */
export function pathEffects(kind: PathEffect["kind"], access: Access, shell: Shell, files: Overlay): PathEffect[] {
  const { state, frame } = shell;
  const { program, sweep, mentioned, isPlainChange, entry } = access;
  const [folder] = state.folders;
  if (frame.remote || !folder || access.path.length === 0) return [];
  const effectAt = (given: Word, isGuess: boolean): PathEffect | undefined => {
    const { path, real } = placeOf(under(folder, given), files, entry);
    if (given.length === 0 || (!entry && isSink(textOf(path) ?? ""))) return undefined;
    const text = textOf(real);
    const tree = access.tree === true && (text === undefined || files.kind(text) !== "file");
    const temporary =
      (isTemporary(path, frame.analysis) && (kind === "read" || plantsNoLink(access, shell, files))) || undefined;
    const { origin } = isGuess || mentioned || temporary ? denyOnly(frame) : frame;
    return { kind, origin, path, real, tree, program, sweep, mentioned, isPlainChange, temporary };
  };
  const effects: PathEffect[] = [];
  for (const path of formsOf(access.path)) {
    const effect = effectAt(path, false);
    if (effect) effects.push(effect);
  }
  if (textOf(access.path) !== undefined && textOf(folder) !== undefined) return effects;
  const guesses = frame.analysis.budget.remember((most) => guessesAt([under(folder, access.path)], most).flat());
  const count = frame.analysis.budget.allowPaths(guesses.length);
  const more = guesses.slice(count).map((path) => flatten(under(folder, path)));
  const [only] = kind === "write" && access.path.length === 1 ? holesOf(access.path) : [];
  const rest = [
    ...more.flatMap((path) => (path[0] === "/" ? resolvePath("/", path) : [])),
    ...(only?.listed?.() ?? []),
  ];
  return [
    ...(rest.length > 0 ? effects.map((effect) => ({ ...effect, guesses: rest })) : effects),
    ...guesses.slice(0, count).flatMap((path) => effectAt(path, true) ?? []),
  ];
}

/** The forms that a path may have, with no promise that its holes cannot keep. */
function formsOf(path: Word): readonly Word[] {
  const [only] = path;
  if (path.length === 1) return (typeof only === "object" && only.within) || [path];
  // Any value may be empty, which makes `..$n` the parent folder.
  const mayClimb = flatten(path)
    .split("/")
    .some((part) => part !== ".." && part.replaceAll(HOLE_MARK, "") === "..");
  return [mayClimb ? path.map((piece) => (typeof piece === "string" ? piece : { ...piece, shape: "any" })) : path];
}

/** A link in a temporary folder would let a later write reach any file. */
function plantsNoLink({ program, becomes }: Access, { state, frame }: Shell, files: Overlay): boolean {
  if (!becomes || !("copyOf" in becomes)) return makesNoLinks(program) || (program === "mv" && !becomes);
  const [folder = []] = state.folders;
  if (isTemporary(placeOf(under(folder, becomes.copyOf), files).path, frame.analysis)) return true;
  const [source] = locate(becomes.copyOf, state, files, true);
  return source !== undefined && files.linkTarget(source) === undefined && files.kind(source) === "file";
}

/** The real paths that a path may mean, where later clauses could name them again. */
export function locate(path: Word, { folders }: State, files: Overlay, entry = false): string[] {
  return folders.flatMap((folder) => keyOf(placeOf(under(folder, path), files, entry).real) ?? []);
}

/** A path's key in the overlay, if it names one file: `"$tmp"` from mktemp does, and a glob does not. */
function keyOf(path: Word): string | undefined {
  const isOne = !mayBeMany(path) && !holesOf(path).some(({ oneLevel }) => oneLevel);
  return isOne && prefixOf(path).startsWith("/") ? flatten(path) : undefined;
}

/** Records what a written path then holds, for the clauses after it. */
export function rememberWrite(
  real: Word,
  { becomes }: Access,
  input: Stream | undefined,
  state: State,
  files: Overlay,
): void {
  const path = keyOf(real);
  if (path === undefined || !becomes) return;
  if ("linkTo" in becomes) rememberLink(path, textOf(becomes.linkTo), files);
  else if ("copyOf" in becomes) rememberCopy(path, becomes.copyOf, state, files);
  else if (becomes.input === "append") {
    const before = files.content(path, LIMITS.scriptBytes) ?? [];
    files.put(path, { text: join(before, textIn(input, state, files) ?? join(hole("…"), "\n")) });
  } else if (input && "file" in input) rememberCopy(path, input.file, state, files);
  else if (input) files.put(path, input);
}

/** `ln` may fail to replace a link that is there, so then either target may hold. */
function rememberLink(path: string, target: string | undefined, files: Overlay): void {
  const isSure = target !== undefined && (files.linkTarget(path) ?? target) === target;
  files.put(path, { linkTo: isSure ? target : UNKNOWN_TARGET });
}

function rememberCopy(path: string, source: Word, state: State, files: Overlay): void {
  // `mv link new` makes `new` the link.
  const [entry] = locate(source, state, files, true);
  const target = entry === undefined || entry === path ? undefined : files.linkTarget(entry);
  const [copyOf] = locate(source, state, files);
  if (target !== undefined) rememberLink(path, target, files);
  else if (copyOf !== undefined) files.put(path, { copyOf });
}

function textIn(stream: Stream | undefined, state: State, files: Overlay): Word | undefined {
  if (!stream || "text" in stream) return stream?.text;
  const [file] = locate(stream.file, state, files);
  return file === undefined ? undefined : files.content(file, LIMITS.scriptBytes);
}
