import { closeSync, constants, lstatSync, openSync, unlinkSync, writeSync } from "node:fs";
import type { Machine } from "../../model/files";
import { resolvePath } from "../../model/path";
import type { LogSettings } from "../../policy/policy";
import { stateFolder } from "../../state/folders";
import { DISK } from "../../system/disk";
import { makePrivateFolder } from "../../system/write";
import { type JudgedCall, recordOf } from "./record";

const DEFAULT_MEGABYTES = 50;
const FILES_PER_LOG = 10;
const PREFIX = "audit-";
const SUFFIX = ".jsonl";

export interface LoggedCall extends JudgedCall {
  readonly machine: Machine;
  readonly settings: LogSettings;
}

export function logFolder(machine: Machine, root: string, settings: LogSettings): string {
  const chosen = machine.env.STAGEFENCE_LOG_DIR || settings.folder;
  return chosen ? resolvePath(root, chosen) : `${stateFolder(machine, root)}/log`;
}

/** Appends the call's record. It never throws: a full disk or a read-only home must not change a verdict. */
export function logCall(entry: LoggedCall): void {
  try {
    const { machine, root, settings } = entry;
    const folder = logFolder(machine, root, settings);
    const record = recordOf(entry, new Date().toISOString());
    makePrivateFolder(folder);
    const maxBytes = (settings.maxMegabytes ?? DEFAULT_MEGABYTES) * 1024 * 1024;
    append(currentFile(folder, maxBytes), `${JSON.stringify(record)}\n`);
  } catch {}
}

function fileName(number: number): string {
  return PREFIX + String(number).padStart(6, "0") + SUFFIX;
}

/** Files are numbered and never renamed, so parallel hooks agree on the next one without a lock. */
function currentFile(folder: string, maxBytes: number): string {
  const pathOf = (number: number): string => `${folder}/${fileName(number)}`;
  const numbers: number[] = [];
  for (const name of DISK.list(folder)) {
    const number = Number(name.slice(PREFIX.length, -SUFFIX.length));
    if (Number.isSafeInteger(number) && name === fileName(number)) numbers.push(number);
  }
  const newest = numbers.sort((left, right) => right - left)[0] ?? 1;
  const fileBytes = maxBytes / FILES_PER_LOG;
  if (sizeOf(pathOf(newest)) < fileBytes) return pathOf(newest);
  removeBeyond(numbers.map(pathOf), maxBytes - fileBytes);
  return pathOf(newest + 1);
}

function removeBeyond(newestFirst: readonly string[], maxBytes: number): void {
  let total = 0;
  for (const path of newestFirst) {
    total += sizeOf(path);
    try {
      if (total > maxBytes) unlinkSync(path);
    } catch {
      // A parallel hook was first.
    }
  }
}

function sizeOf(path: string): number {
  return lstatSync(path, { throwIfNoEntry: false })?.size ?? 0;
}

/** One write in append mode, which the kernel does not interleave. A FIFO or a symlink in the file's place fails. */
function append(path: string, line: string): void {
  const { O_WRONLY, O_APPEND, O_CREAT, O_NOFOLLOW, O_NONBLOCK } = constants;
  const file = openSync(path, O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_NONBLOCK, 0o600);
  try {
    writeSync(file, line);
  } finally {
    closeSync(file);
  }
}
