// Looks that never follow a link: whatever a confined command left behind may be one.
import { spawn, spawnSync } from "node:child_process";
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

/** A tree may have read-only folders, as Go's module cache does. */
const REMOVE = 'PATH=/usr/bin:/bin; rm -rf "$1" || { chmod -R u+rwX "$1"; rm -rf "$1"; }';

/** Removes a tree of our own. */
export function discard(path: string): void {
  try {
    rmSync(path, { recursive: true, force: true });
  } catch {
    spawnSync("/bin/sh", ["-c", REMOVE, "sh", path]);
  }
}

/** The same, with nobody waiting for the disk. If it fails, a later call clears the tree away. */
export function discardLater(path: string): void {
  const remover = spawn("/bin/sh", ["-c", REMOVE, "sh", path], { cwd: "/", detached: true, stdio: "ignore" });
  remover.on("error", () => {}).unref();
}
