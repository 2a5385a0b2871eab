import { resolve } from "node:path/posix";
import type { Files } from "./files";

const MAX_LINKS = 40;

/** An absolute path with no `.`, `..` or doubled slash. Purely textual. */
export function resolvePath(base: string, path: string): string {
  return resolve("/", base, path);
}

/** The path with a leading `~` spelled out. */
export function withHome(path: string, home: string): string {
  return path.replace(/^~(?=\/|$)/, () => home);
}

/** The reverse: a path in the home folder, from `~`. */
export function withTilde(path: string, home: string): string {
  return home !== "/" && isWithin(path, home) ? `~${path.slice(home.length)}` : path;
}

export function parentOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/")) || "/";
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** Whether `path` is `folder` or lies beneath it. */
export function isWithin(path: string, folder: string): boolean {
  return folder === "/" || path === folder || (path[folder.length] === "/" && path.startsWith(folder));
}

/** A path as it is shown: from `root` if it lies there. */
export function shownFrom(root: string | undefined, path: string): string {
  return root !== undefined && root !== "/" && isWithin(path, root) ? path.slice(root.length + 1) || "." : path;
}

/** The folder itself, then each one above it. */
export function foldersUpFrom(folder: string): string[] {
  const folders = [folder];
  for (let current = folder; current !== "/"; current = parentOf(current)) folders.push(parentOf(current));
  return folders;
}

/** The nearest folder at or above `folder` that has a `.git`. */
export function repositoryRoot(folder: string, files: Files): string | undefined {
  return foldersUpFrom(folder).find((candidate) => files.kind(resolvePath(candidate, ".git")) !== undefined);
}

/**
 * Resolves an absolute path as the kernel would, whether or not it exists: `link/..` is the parent of the link's
 * target. A symlink loop gives nothing.
 */
export function realPath(path: string, files: Pick<Files, "linkTarget">): string | undefined {
  let pending = path;
  let resolved = "";
  let links = 0;
  for (let start = 0; start < pending.length; ) {
    const slash = pending.indexOf("/", start);
    const segment = pending.slice(start, slash < 0 ? pending.length : slash);
    start += segment.length + 1;
    if (segment === "" || segment === ".") continue;
    if (segment === "..") {
      resolved = resolved.slice(0, Math.max(resolved.lastIndexOf("/"), 0));
      continue;
    }
    const next = `${resolved}/${segment}`;
    const target = files.linkTarget(next);
    if (target === undefined) {
      resolved = next;
      continue;
    }
    if (++links > MAX_LINKS) return undefined;
    if (target.startsWith("/")) resolved = "";
    pending = `${target}/${pending.slice(start)}`;
    start = 0;
  }
  return resolved || "/";
}

/** A path under both its spellings: as given, and with its symlinks resolved. */
export function bothSpellings(path: string, files: Files): string[] {
  return [...new Set([path, realPath(path, files) ?? path])];
}

/** A program from anywhere else is not the one that its name suggests: `./git` is not git. */
export function isSystemProgram(path: string): boolean {
  return /^(\/usr(\/local)?|\/opt\/homebrew)?\/s?bin\/[^/]+$/.test(path);
}

export function isStandardInput(path: string | undefined): boolean {
  return path === "/dev/stdin" || path === "/dev/fd/0" || path === "/proc/self/fd/0";
}

/** `C:\repo`, or a share. */
export function isWindowsPath(path: string): boolean {
  return /^(?:[A-Za-z]:[\\/]|\\\\)/.test(path);
}
