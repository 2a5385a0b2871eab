import { lstatSync, readdirSync, readFileSync, readlinkSync, type Stats, statSync } from "node:fs";
import type { Environment, Files, Machine } from "../model/files";

const QUIET = { throwIfNoEntry: false } as const;

function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

function stat(path: string): Stats | undefined {
  return attempt(() => statSync(path, QUIET));
}

/** Opening a FIFO would wait for a writer, so the kind is checked first. */
function isSmallFile(path: string, maxBytes: number): boolean {
  const stats = stat(path);
  return stats?.isFile() === true && stats.size <= maxBytes;
}

export const DISK: Files = {
  kind(path) {
    const stats = stat(path);
    if (!stats) return undefined;
    return stats.isFile() ? "file" : stats.isDirectory() ? "folder" : "other";
  },
  bytes: (path, maxBytes) => (isSmallFile(path, maxBytes) ? attempt(() => readFileSync(path)) : undefined),
  text: (path, maxBytes) => (isSmallFile(path, maxBytes) ? attempt(() => readFileSync(path, "utf8")) : undefined),
  list: (path) => (stat(path)?.isDirectory() ? (attempt(() => readdirSync(path)) ?? []) : []),
  linkTarget: (path) => attempt(() => (lstatSync(path, QUIET)?.isSymbolicLink() ? readlinkSync(path) : undefined)),
};

export function thisMachine(env: Environment = process.env): Machine {
  // `node:os` costs a millisecond to load, and HOME is nearly always set.
  const home = env.HOME || attempt(() => process.getBuiltinModule?.("node:os").homedir()) || "/nonexistent";
  return { files: DISK, env, home: home.replace(/(.)\/+$/, "$1") };
}
