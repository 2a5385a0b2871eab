import { findGitEntry } from "../../git/repository";
import type { Files, Machine } from "../../model/files";
import { foldersUpFrom, isWithin, parentOf, realPath } from "../../model/path";
import type { Places } from "./plan";

export function isRepository(folder: string, files: Files): boolean {
  const entry = findGitEntry(folder, files);
  return entry === folder || entry === `${folder}/.git`;
}

/** A repository's configuration can make `git status` run a program, so no confined command may leave one behind. */
export function isGitData(path: string): boolean {
  return /\/\.git(?:\/|$)/i.test(path);
}

/** Whether a real path lies in a temp folder, and neither in nor above a checkout, HOME or our own files. */
export function isScratch(path: string, places: Places, files: Files): boolean {
  const top = places.temporary.findLast((folder) => path !== folder && isWithin(path, folder));
  if (top === undefined || isGitData(path)) return false;
  // A temp folder may itself lie in HOME, as `~/tmp` does.
  const homes = isWithin(top, places.home) && top !== places.home ? [] : [places.home];
  const spared = [...places.checkouts, ...homes, ...places.spared];
  if (spared.some((place) => isWithin(path, place) || isWithin(place, path))) return false;
  const folders = foldersUpFrom(files.kind(path) === "folder" ? path : parentOf(path));
  return !folders.some((folder) => isWithin(folder, top) && isRepository(folder, files));
}

/** By their real paths, outermost first. */
export function temporaryFolders({ env, files }: Machine): string[] {
  const named = ["/tmp", env.TMPDIR ?? ""].filter(
    (folder) => folder.startsWith("/") && files.kind(folder) === "folder",
  );
  return [...new Set(named.flatMap((folder) => realPath(folder, files) ?? []))]
    .filter((folder) => folder !== "/")
    .sort();
}
