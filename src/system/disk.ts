import { lstatSync, readdirSync, readFileSync, readlinkSync, statSync } from "node:fs";
import type { Environment, FileKind, Files, Machine } from "../model/files";

const QUIET = { throwIfNoEntry: false } as const;

function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

interface Entry {
  readonly kind: FileKind | "link";
  readonly size: number;
}

/** While one call is judged, what stands at each path. Its parts ask about the same folders again and again. */
let remembered: Map<string, Entry | undefined> | undefined;

/** Runs work that takes the disk as it first finds it. */
export function withSteadyDisk<Result>(work: () => Result): Result {
  const outer = remembered;
  remembered ??= new Map();
  try {
    return work();
  } finally {
    remembered = outer;
  }
}

function look(stat: typeof statSync, path: string): Entry | undefined {
  const stats = attempt(() => stat(path, QUIET));
  if (!stats) return undefined;
  const kind = stats.isFile() ? "file" : stats.isDirectory() ? "folder" : stats.isSymbolicLink() ? "link" : "other";
  return { kind, size: stats.size };
}

function entryAt(path: string): Entry | undefined {
  const known = remembered?.get(path);
  if (known || remembered?.has(path)) return known;
  const entry = look(lstatSync, path);
  remembered?.set(path, entry);
  return entry;
}

function targetAt(path: string): Entry | undefined {
  const entry = entryAt(path);
  return entry?.kind === "link" ? look(statSync, path) : entry;
}

/** Opening a FIFO would wait for a writer, so the kind is checked first. */
function isSmallFile(path: string, maxBytes: number): boolean {
  const target = targetAt(path);
  return target?.kind === "file" && target.size <= maxBytes;
}

export const DISK: Files = {
  kind: (path) => targetAt(path)?.kind as FileKind | undefined,
  bytes: (path, maxBytes) => (isSmallFile(path, maxBytes) ? attempt(() => readFileSync(path)) : undefined),
  text: (path, maxBytes) => (isSmallFile(path, maxBytes) ? attempt(() => readFileSync(path, "utf8")) : undefined),
  list: (path) => (targetAt(path)?.kind === "folder" ? (attempt(() => readdirSync(path)) ?? []) : []),
  linkTarget: (path) => (entryAt(path)?.kind === "link" ? attempt(() => readlinkSync(path)) : undefined),
};

export function thisMachine(env: Environment = process.env): Machine {
  // `node:os` costs a millisecond to load, and HOME is nearly always set.
  const home = env.HOME || attempt(() => process.getBuiltinModule?.("node:os").homedir()) || "/nonexistent";
  return { files: DISK, env, home: home.replace(/(.)\/+$/, "$1") };
}
