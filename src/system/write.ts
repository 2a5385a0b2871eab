import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

/** What stagefence keeps is one user's own. */
export const PRIVATE_FILE = { mode: 0o600 } as const;

/**
 * Makes a folder, and those above it, for this user alone. A failure shows when a file in it is opened. Not
 * `recursive: true`, which spins for ever where mkdir keeps answering ENOENT, as it does under /proc.
 */
export function makePrivateFolder(folder: string): void {
  if (existsSync(folder) || dirname(folder) === folder) return;
  makePrivateFolder(dirname(folder));
  try {
    mkdirSync(folder, 0o700);
  } catch {
    // A parallel hook may have been first.
  }
}

/** A file's next content. `write` makes it at another path, which then takes the file's place. */
export interface Replacement {
  readonly path: string;
  write(draft: string): void;
}

/** Replaces each file in one step, and none until all are ready. A reader sees the old file or the new one, whole. */
export function replaceFiles(replacements: readonly Replacement[]): void {
  // The server's threads share one process id.
  const mark = `${process.pid}-${Math.random().toString(36).slice(2)}`;
  const draftOf = (path: string): string => `${path}.${mark}.tmp`;
  try {
    for (const { path, write } of replacements) write(draftOf(path));
    for (const { path } of replacements) renameSync(draftOf(path), path);
  } catch (error) {
    for (const { path } of replacements) if (existsSync(draftOf(path))) rmSync(draftOf(path));
    throw error;
  }
}

/** The same for one private file, whose folder is made if need be. */
export function replaceFile(path: string, content: string | Uint8Array): void {
  makePrivateFolder(dirname(path));
  replaceFiles([{ path, write: (draft) => writeFileSync(draft, content, { ...PRIVATE_FILE, flag: "wx" }) }]);
}
