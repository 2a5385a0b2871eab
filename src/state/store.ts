// Small JSON files, each with the version of its format.
import { rmSync, statSync } from "node:fs";
import * as z from "zod/mini";
import { parseJson } from "../model/json";
import { DISK } from "../system/disk";
import { replaceFile } from "../system/write";

const VERSION = 1;
const VERSIONED = z.object({ version: z.literal(VERSION) });
const MAX_BYTES = 64 * 1024;

/** As long as Claude Code keeps a conversation that can be resumed, by default. */
const KEEP_MILLISECONDS = 30 * 24 * 60 * 60 * 1000;

/** Only "no such file" means that nothing was saved. So does a home in which our folder could never be made. */
function isAbsent(file: string): boolean {
  try {
    return statSync(file, { throwIfNoEntry: false }) === undefined && !isBlocked(file);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ENOTDIR" && !isBlocked(file);
  }
}

/** Whether a file stands in the place of one of our own folders. */
function isBlocked(file: string): boolean {
  const ours = file.lastIndexOf("/stagefence/projects/");
  const ends = [...file.matchAll(/\//g)].map(({ index }) => index).filter((index) => index > ours);
  return ends.some((end) => (DISK.kind(file.slice(0, end)) ?? "folder") !== "folder");
}

/** Nothing if the file is not there; `unreadable` if it is damaged, out of reach or from a newer release. */
export function readStored<Schema extends z.ZodMiniType>(
  file: string,
  schema: Schema,
): z.output<Schema> | "unreadable" | undefined {
  if (isAbsent(file)) return undefined;
  const value = parseJson(DISK.text(file, MAX_BYTES));
  const { success, data } = schema.safeParse(value);
  return success && VERSIONED.safeParse(value).success ? data : "unreadable";
}

/** A hook that reads meanwhile sees the old file or the new one, never half of one. */
export function writeStored(file: string, fields: object): void {
  replaceFile(file, `${JSON.stringify({ version: VERSION, ...fields })}\n`);
}

export function removeStored(file: string): void {
  if (DISK.kind(file) !== undefined) rmSync(file, { recursive: true });
}

/** Removes what has not changed for a long time. */
export function prune(folder: string, keepMilliseconds = KEEP_MILLISECONDS): void {
  for (const name of DISK.list(folder)) {
    const changed = statSync(`${folder}/${name}`, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    if (Date.now() - changed > keepMilliseconds) rmSync(`${folder}/${name}`, { force: true, recursive: true });
  }
}
