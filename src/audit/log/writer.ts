import { closeSync, constants, lstatSync, openSync, readdirSync, unlinkSync, writeFileSync } from "node:fs";
import { hostname, userInfo } from "node:os";
import type { Machine } from "../../model/files";
import { resolvePath } from "../../model/path";
import type { LogSettings, Policy } from "../../policy/policy";
import { stateFolder } from "../../state/folders";
import { makePrivateFolder } from "../../system/write";
import { LOSS_MARK, logFileName, logFileNumbers } from "./files";
import { type JudgedCall, type LogRecord, recordOf } from "./record";

export const DEFAULT_MEGABYTES = 50;
const FILES_PER_LOG = 10;

export interface LoggedCall extends JudgedCall {
  readonly machine: Machine;
  readonly settings: LogSettings;
  readonly host?: string;
  /** Absent while the policy is broken. */
  readonly policy?: Policy;
  /** The code with which a person let the call through. */
  readonly allowedOnce?: string;
}

export function logFolder(machine: Machine, root: string, settings: LogSettings): string {
  const chosen = machine.env.STAGEFENCE_LOG_DIR || settings.folder;
  return chosen ? resolvePath(root, chosen) : `${stateFolder(machine, root)}/log`;
}

/** Where a lost record is marked: beside the log, or else in the log's default place. */
export function markFolders(machine: Machine, root: string, settings: LogSettings): string[] {
  return [
    ...new Set([
      logFolder(machine, root, settings),
      logFolder({ ...machine, env: { ...machine.env, STAGEFENCE_LOG_DIR: "" } }, root, {}),
    ]),
  ];
}

/**
 * Appends the call's record. It never throws, since a full disk must not change a verdict: if the record is lost, it
 * returns a sentence for the person.
 */
export function logCall(entry: LoggedCall): string | undefined {
  const { machine, root, settings, host, allowedOnce, policy } = entry;
  const folder = logFolder(machine, root, settings);
  const time = new Date().toISOString();
  try {
    const record: LogRecord = {
      ...recordOf(entry, time),
      allowedOnce,
      host,
      policy: policy?.digest,
      user: userName(),
      machine: hostname(),
    };
    makePrivateFolder(folder);
    const maxBytes = (settings.maxMegabytes ?? DEFAULT_MEGABYTES) * 1024 * 1024;
    append(currentFile(folder, maxBytes), `${JSON.stringify(record)}\n`);
    return undefined;
  } catch (error) {
    markFolders(machine, root, settings).some((place) => markLoss(place, time));
    const { code, message } = error as NodeJS.ErrnoException;
    return `stagefence: this call is missing from the audit log, as ${folder} cannot be written (${code ?? message}). Free some space, or set STAGEFENCE_LOG_DIR to a folder that can.`;
  }
}

function userName(): string {
  try {
    return userInfo().username;
  } catch {
    // A container's user may have no passwd entry.
    return `uid ${process.getuid?.()}`;
  }
}

function markLoss(folder: string, time: string): boolean {
  try {
    makePrivateFolder(folder);
    append(`${folder}/${LOSS_MARK}${time.slice(0, 10)}`, "", constants.O_TRUNC);
    return true;
  } catch {
    return false;
  }
}

function currentFile(folder: string, maxBytes: number): string {
  const pathOf = (number: number): string => `${folder}/${logFileName(number)}`;
  const numbers = logFileNumbers(readdirSync(folder));
  const newest = numbers[0] ?? 1;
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
function append(path: string, line: string, flags = 0): void {
  const { O_WRONLY, O_APPEND, O_CREAT, O_NOFOLLOW, O_NONBLOCK } = constants;
  const file = openSync(path, O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_NONBLOCK | flags, 0o600);
  try {
    writeFileSync(file, line);
  } finally {
    closeSync(file);
  }
}
