import { accessSync, constants, lstatSync, mkdtempSync, rmdirSync } from "node:fs";
import type { SetupFinding } from "../../hosts/setup/setup";
import { foldersUpFrom } from "../../model/path";
import { DISK } from "../../system/disk";
import { systemCause } from "../user-file";

/** Tries what the hook would do, and leaves nothing behind. Permission bits alone miss a read-only or full disk. */
function tryWriting(folder: string): void {
  const nearest = foldersUpFrom(folder).find((path) => DISK.kind(path) ?? DISK.linkTarget(path)) ?? "/";
  if (DISK.kind(nearest) !== "folder") throw new Error(`${nearest} is not a folder`);
  rmdirSync(mkdtempSync(`${nearest}/.stagefence-`));
  const newest = DISK.list(folder)
    .filter((name) => name.endsWith(".jsonl"))
    .sort()
    .at(-1);
  if (newest === undefined) return;
  if (!lstatSync(`${folder}/${newest}`).isFile()) throw new Error(`${newest} is not a regular file`);
  accessSync(`${folder}/${newest}`, constants.W_OK);
}

export function logFindings(folder: string): SetupFinding[] {
  try {
    tryWriting(folder);
    return [];
  } catch (error) {
    const message = `The audit log cannot be written (${systemCause(error)}), so no call is recorded.`;
    const fix = "Make that folder writable, or choose another with XDG_STATE_HOME or the policy's log.folder.";
    return [{ kind: "log-unwritable", file: folder, message, fix }];
  }
}
