import { existsSync, mkdirSync } from "node:fs";

/**
 * Makes a folder, and those above it, for this user alone. A failure shows when a file in it is opened. Not
 * `recursive: true`, which spins for ever where mkdir keeps answering ENOENT, as it does under /proc.
 */
export function makePrivateFolder(folder: string): void {
  if (folder === "" || existsSync(folder)) return;
  makePrivateFolder(folder.slice(0, Math.max(folder.lastIndexOf("/"), 0)));
  try {
    mkdirSync(folder, 0o700);
  } catch {
    // A parallel hook may have been first.
  }
}
