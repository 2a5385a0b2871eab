import type { Machine } from "./files";
import { foldersUpFrom, repositoryRoot } from "./path";

/** Where a conversation takes place. */
export interface Project {
  readonly machine: Machine;
  /** Where path rules are anchored. */
  readonly root: string;
  /** The folder that the client was started in. */
  readonly start: string;
}

/** The folders whose configuration serves the project, nearest first: from its start up to the repository's root. */
export function servingFolders({ machine, root, start }: Project): string[] {
  const chain = foldersUpFrom(start);
  const top = chain.indexOf(repositoryRoot(start, machine.files) ?? start);
  return [...new Set([...chain.slice(0, top + 1), root])];
}
