import type { FileEdit } from "../hosts/setup/setup";
import { readUserFile, removeOldDrafts, type UserFile, writeUserFiles } from "./user-file";

export interface Change extends UserFile {
  readonly action: "created" | "updated" | "unchanged" | "removed";
  readonly purpose: string;
}

export function changeOf({ path, text, purpose }: FileEdit): Change {
  const before = readUserFile(path);
  const changed = text === undefined ? "removed" : before.text === undefined ? "created" : "updated";
  return { ...before, text, purpose, action: text === before.text ? "unchanged" : changed };
}

/** In the order given. */
export function applyChanges(changes: readonly Change[]): void {
  writeUserFiles(changes.filter(({ action }) => action !== "unchanged"));
  for (const { path } of changes) removeOldDrafts(path);
}
