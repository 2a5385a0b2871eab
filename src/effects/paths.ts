import type { PathEffect } from "../model/effect";
import { LIMITS } from "../model/limits";
import { flatten, hole, holesOf, join, mayBeMany, prefixOf, textOf, type Word } from "../model/word";
import type { Action } from "../programs/spec/invocation";
import type { Shell, Stream } from "../shell/frame";
import { under } from "../shell/run/folders";
import type { State } from "../shell/state";
import type { Overlay } from "./overlay";
import { isSink, placeOf } from "./places";

export type Write = Omit<Extract<Action, { kind: "write" }>, "kind">;

/** Where a link leads when we cannot tell. No rule grants it. */
const UNKNOWN_TARGET = "/…";

/** A read or a write, once for each folder that the shell may be in. */
export function pathEffects(
  kind: PathEffect["kind"],
  access: Write,
  { state, frame }: Shell,
  files: Overlay,
  program: string | undefined,
): PathEffect[] {
  if (frame.remote || access.path.length === 0) return [];
  return state.folders.flatMap((folder) => {
    const { path, real } = placeOf(under(folder, access.path), files, access.entry);
    if (!access.entry && isSink(textOf(path) ?? "")) return [];
    const text = textOf(real);
    const tree = access.tree === true && (text === undefined || files.kind(text) !== "file");
    return [{ kind, origin: frame.origin, path, real, tree, program }];
  });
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
  { becomes }: Write,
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
