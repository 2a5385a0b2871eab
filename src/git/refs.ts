// A repository's branches, from its files.
import type { Files } from "../model/files";
import { hole, literal, type Word } from "../model/word";
import { findGitEntry, type GitDirectories, gitDirectories, MAX_POINTER_BYTES } from "./repository";

const MAX_PACKED_BYTES = 32 * 1024 * 1024;
const MAX_LOOSE_REFS = 5000;

export const UNKNOWN_BRANCH: Word = hole("<branch>", "operand");

/** The full name that a symbolic ref such as `HEAD` points to. */
export function symbolicTarget(path: string, files: Files): string | undefined {
  return /^ref:\s*(\S+)/.exec(files.text(path, MAX_POINTER_BYTES) ?? "")?.[1];
}

/** Refs in the reftable format are binary, and `HEAD` is then only a stub. */
function hasReftable({ common }: GitDirectories, files: Files): boolean {
  return files.kind(`${common}/reftable`) === "folder";
}

/** The branch that is checked out. Nothing when HEAD is detached, and a hole when it cannot be read. */
function currentBranch(directories: GitDirectories, files: Files): Word | undefined {
  const head = `${directories.own}/HEAD`;
  if (/^[\da-f]{40,64}\s*$/.test(files.text(head, MAX_POINTER_BYTES) ?? "")) return undefined;
  const name = /^refs\/heads\/(.+)/.exec(symbolicTarget(head, files) ?? "")?.[1];
  return name === undefined || hasReftable(directories, files) ? UNKNOWN_BRANCH : literal(name);
}

/** The same for the repository that holds a folder. Nothing outside one, and a hole when the folder is not known. */
export function branchAt(folder: string | undefined, files: Files): Word | undefined {
  if (folder === undefined) return UNKNOWN_BRANCH;
  const entry = findGitEntry(folder, files);
  return entry === undefined ? undefined : currentBranch(gitDirectories(entry, files), files);
}

/** The branch that `git switch -` returns to, by HEAD's log. */
export function previousBranch({ own }: GitDirectories, files: Files): string | undefined {
  const log = files.text(`${own}/logs/HEAD`, MAX_PACKED_BYTES) ?? "";
  return /^\tcheckout: moving from (\S+)/.exec(log.slice(log.lastIndexOf("\tcheckout: moving from ")))?.[1];
}

/** The names beneath a prefix such as `refs/heads/`, without it. Nothing when they cannot all be read. */
export function refsUnder(prefix: string, directories: GitDirectories, files: Files): string[] | undefined {
  const packedFile = `${directories.common}/packed-refs`;
  const packed = files.kind(packedFile) ? files.text(packedFile, MAX_PACKED_BYTES) : "";
  if (packed === undefined || hasReftable(directories, files)) return undefined;
  const names = new Set<string>();
  for (const line of packed.split("\n")) {
    const start = line.indexOf(" ") + 1;
    if (line.startsWith(prefix, start)) names.add(line.slice(start + prefix.length).trim());
  }
  const top = `${directories.common}/${prefix}`;
  const pending = [...files.list(top)];
  for (const name of pending) {
    if (pending.length > MAX_LOOSE_REFS) return undefined;
    if (files.kind(top + name) === "file") names.add(name);
    else pending.push(...files.list(top + name).map((child) => `${name}/${child}`));
  }
  return [...names].sort();
}

/** Whether a ref of this full name exists. Nothing when that cannot be read. */
export function hasRef(name: string, directories: GitDirectories, files: Files): boolean | undefined {
  if (!name.startsWith("refs/") || name.includes("..")) return false;
  if (files.kind(`${directories.common}/${name}`) === "file") return true;
  if (hasReftable(directories, files)) return undefined;
  const packedFile = `${directories.common}/packed-refs`;
  return files.kind(packedFile) ? files.text(packedFile, MAX_PACKED_BYTES)?.includes(` ${name}\n`) : false;
}

/** A remote's default branch, as it was when the repository was cloned. */
export function defaultBranch({ common }: GitDirectories, files: Files, remote = "origin"): string | undefined {
  const prefix = `refs/remotes/${remote}/`;
  const target = symbolicTarget(`${common}/${prefix}HEAD`, files);
  return target?.startsWith(prefix) ? target.slice(prefix.length) : undefined;
}
