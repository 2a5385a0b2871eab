// Looks that never follow a link: whatever a confined command left behind may be one.
import { spawnSync } from "node:child_process";
import { type Dirent, lstatSync, readdirSync, rmSync, type Stats } from "node:fs";

export function statOf(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

/** Removes a tree of our own, even one with read-only folders, as Go's module cache has. */
export function discard(path: string): void {
  try {
    rmSync(path, { recursive: true, force: true });
  } catch {
    spawnSync("/bin/sh", ["-c", 'command -p chmod -R u+rwX "$1"; command -p rm -rf "$1"', "sh", path]);
  }
}
