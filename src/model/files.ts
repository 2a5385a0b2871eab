export type FileKind = "file" | "folder" | "other";

export interface Entry {
  readonly name: string;
  readonly kind: FileKind | "link";
}

/** The read-only view of the disk that the pure core gets. Paths are absolute, and no method throws or blocks. */
export interface Files {
  /** What is at the path, through symlinks. */
  kind(path: string): FileKind | undefined;
  /** The bytes of a regular file of at most `maxBytes`. A FIFO or a device gives nothing. */
  bytes(path: string, maxBytes: number): Uint8Array | undefined;
  /** The same, read as UTF-8. */
  text(path: string, maxBytes: number): string | undefined;
  /** The names in a folder; none if it cannot be read. */
  list(path: string): readonly string[];
  /** The same with what each name is, for a walk of many. A view that is never walked may leave it out. */
  listKinds?(path: string): readonly Entry[];
  /** A symlink's target, as it is stored. */
  linkTarget(path: string): string | undefined;
}

/** Gives what `make` would make from `files`. It may give an earlier result for the same key, if nothing has changed. */
export type Reuse<Result> = (key: string, files: Files, make: (files: Files) => Result) => Result;

export type Environment = Readonly<Record<string, string | undefined>>;

/** All that the core may know about where it runs. */
export interface Machine {
  readonly files: Files;
  readonly env: Environment;
  readonly home: string;
}

/** A view that looks at each path once. It serves one request, whose parts ask about the same folders many times. */
export function withMemory(machine: Machine): Machine {
  const { files } = machine;
  return { ...machine, files: { ...files, kind: remembering(files.kind), linkTarget: remembering(files.linkTarget) } };
}

function remembering<Result>(look: (path: string) => Result): (path: string) => Result {
  const seen = new Map<string, Result>();
  return (path) => {
    if (!seen.has(path)) seen.set(path, look(path));
    return seen.get(path) as Result;
  };
}
