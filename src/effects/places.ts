import { baseName, parentOf, resolvePath } from "../model/path";
import { join, literal, prefixOf, textOf, type Word } from "../model/word";
import type { Overlay } from "./overlay";

interface Place {
  readonly path: Word;
  readonly real: Word;
}

/** Tidies an absolute path and resolves its symlinks, as far as its first hole. With `entry`, not the last one. */
export function placeOf(absolute: Word, files: Overlay, entry = false): Place {
  const prefix = prefixOf(absolute);
  if (!prefix.startsWith("/")) return { path: absolute, real: absolute };
  const isWhole = textOf(absolute) !== undefined;
  const known = isWhole ? prefix : prefix.slice(0, prefix.lastIndexOf("/") + 1);
  const rest = isWhole ? [] : join(prefix.slice(known.length - 1), absolute.slice(1));
  const tidy = resolvePath("/", known);
  // `rm link` removes the link, but `rm -r link/` empties its target.
  const keepsLast = entry && isWhole && !/\/\.{0,2}$/.test(known);
  const resolved = files.real(keepsLast ? parentOf(known) : known);
  const real = resolved === undefined ? tidy : keepsLast ? resolvePath(resolved, baseName(known)) : resolved;
  const complete = (start: string): Word => (isWhole ? literal(start) : join(start === "/" ? "" : start, rest));
  const path = complete(tidy);
  return { path, real: real === tidy ? path : complete(real) };
}

/** Writing to these changes no file. */
export function isSink(path: string): boolean {
  return /^\/dev\/(null|zero|tty|stdout|stderr|fd\/[12])$/.test(path);
}
