// Where a repository keeps its data, found from its files. git itself is never run.
import type { Files } from "../model/files";
import { foldersUpFrom, parentOf, repositoryRoot, resolvePath } from "../model/path";

/** A `.git` file and a `commondir` file each hold one path. */
export const MAX_POINTER_BYTES = 8192;

export interface GitDirectories {
  /** This work tree's own. */
  readonly own: string;
  /** The one that all work trees share. */
  readonly common: string;
}

/** The nearest `.git`, or bare repository, at or above a folder. */
export function findGitEntry(start: string, files: Files): string | undefined {
  for (const folder of foldersUpFrom(start)) {
    const entry = resolvePath(folder, ".git");
    if (files.kind(entry)) return entry;
    const has = (name: string): boolean => files.kind(resolvePath(folder, name)) !== undefined;
    if (has("HEAD") && (has("objects") || has("commondir"))) return folder;
  }
  return undefined;
}

/** `entry` is a git directory, or the `.git` file by which a linked worktree or a submodule names one. */
export function gitDirectories(entry: string, files: Files): GitDirectories {
  const link = /^gitdir: (.+)/.exec(files.text(entry, MAX_POINTER_BYTES) ?? "")?.[1];
  const own = link ? resolvePath(parentOf(entry), link.trim()) : entry;
  return { own, common: resolvePath(own, files.text(`${own}/commondir`, MAX_POINTER_BYTES)?.trim() ?? ".") };
}

/** The root of the main checkout, if the folder lies in a linked worktree. */
export function mainCheckout(folder: string, files: Files): string | undefined {
  const root = repositoryRoot(folder, files);
  if (root === undefined) return undefined;
  const { own, common } = gitDirectories(resolvePath(root, ".git"), files);
  return own === common ? undefined : parentOf(common);
}
