import type { PathEffect } from "../../model/effect";
import { isWithin } from "../../model/path";
import { prefixOf, showWord, textOf } from "../../model/word";

const IN_TEMPORARY_FOLDER = /^\$(?:TMPDIR|\{TMPDIR(?::?-\/tmp)?\})\/(?!.*\.\.)/s;

/** A write whose folder is unknown may be anywhere, so it counts, unless a script makes it: few have no such write. */
export function mayChangeProject({ path, real, tree, origin }: PathEffect, folders: readonly string[]): boolean {
  if (prefixOf(path) === "" && (origin.script || IN_TEMPORARY_FOLDER.test(showWord(path)))) return false;
  return [path, real].some((word) => {
    const start = prefixOf(word);
    const isAbove = (folder: string): boolean =>
      textOf(word) === undefined ? folder.startsWith(start) : tree && isWithin(folder, start);
    return folders.some((folder) => isWithin(start, folder) || isAbove(folder));
  });
}
