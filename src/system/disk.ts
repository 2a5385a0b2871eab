import { type Dirent, lstatSync, readdirSync, readFileSync, readlinkSync, statSync } from "node:fs";
import type { Entry, Environment, FileKind, Files, Machine } from "../model/files";
import { homeFolder } from "./user-folders";

const QUIET = { throwIfNoEntry: false } as const;

function orNothing<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

function kindAt(path: string): FileKind | undefined {
  const stats = orNothing(() => statSync(path, QUIET));
  return stats && (stats.isFile() ? "file" : stats.isDirectory() ? "folder" : "other");
}

/** Opening a FIFO would wait for a writer, so the kind is checked first. */
function bytesAt(path: string, maxBytes: number): Buffer | undefined {
  return orNothing(() => {
    const stats = statSync(path, QUIET);
    return stats?.isFile() && stats.size <= maxBytes ? readFileSync(path) : undefined;
  });
}

function entryOf(entry: Dirent): Entry {
  const kind = entry.isFile() ? "file" : entry.isDirectory() ? "folder" : entry.isSymbolicLink() ? "link" : "other";
  return { name: entry.name, kind };
}

export const DISK: Files = {
  kind: kindAt,
  bytes: bytesAt,
  text: (path, maxBytes) => bytesAt(path, maxBytes)?.toString(),
  list: (path) => (kindAt(path) === "folder" ? (orNothing(() => readdirSync(path)) ?? []) : []),
  listKinds: (path) => orNothing(() => readdirSync(path, { withFileTypes: true }).map(entryOf)) ?? [],
  linkTarget: (path) => orNothing(() => (lstatSync(path, QUIET)?.isSymbolicLink() ? readlinkSync(path) : undefined)),
};

export function thisMachine(env: Environment = process.env): Machine {
  return { files: DISK, env, home: homeFolder(env) };
}
