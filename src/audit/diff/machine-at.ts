import type { Machine } from "../../model/files";
import { filesAtRef, filesWith } from "../../system/git-files";

export function isInPackage(path: string): boolean {
  return /\/node_modules(?:\/|$)/.test(path);
}

/** The machine with a commit checked out. A commit seldom holds its packages, so those installed now stand in. */
export function machineAt(ref: string, folder: string, machine: Machine): Machine {
  const committed = filesAtRef(ref, folder, machine);
  const isCommitted = (path: string): boolean => !isInPackage(path) || committed.kind(path) !== undefined;
  return { ...machine, files: filesWith(committed, isCommitted, machine.files) };
}
