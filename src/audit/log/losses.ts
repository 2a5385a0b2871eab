// What a log lacks: records that could not be written, and files that rotation has dropped.

import { accessSync, constants, lstatSync } from "node:fs";
import type { Machine } from "../../model/files";
import { foldersUpFrom } from "../../model/path";
import type { LogSettings } from "../../policy/policy";
import { stateFolders } from "../../state/folders";
import { LOSS_MARK, logFileName, logFileNumbers } from "./files";
import type { Filter } from "./filter";
import { logFilesIn } from "./reader";
import { logFolder, markFolders } from "./writer";

const DAY = 86_400_000;

export interface LogSource {
  readonly files: readonly string[];
  /** The folders that are read whole, and so can tell what is missing. */
  readonly folders: readonly string[];
  /** For this project's own log: where the hook writes. */
  readonly live?: string;
}

export const NO_LOG: LogSource = { files: [], folders: [] };

export interface Losses {
  /** A file for each day on which a record could not be written. */
  readonly lossMarks: readonly string[];
  /** The log's folder, if no record can be written there now. */
  readonly unwritable?: string;
  /** How many files rotation has removed. */
  readonly droppedFiles: number;
}

export function projectLog(machine: Machine, root: string, settings: LogSettings): LogSource {
  const live = logFolder(machine, root, settings);
  // A worktree may have a log of its own, from before the worktrees of a repository shared one.
  const defaults = stateFolders(machine, root).map((folder) => `${folder}/log`);
  const read = defaults.includes(live) ? defaults : [live];
  const folders = [...new Set([...markFolders(machine, root, settings), ...read])];
  return { files: read.flatMap((folder) => logFilesIn(folder, machine)), folders, live };
}

export function lossesOf({ files, folders, live }: LogSource, { since, until }: Filter, machine: Machine): Losses {
  const marks = folders.flatMap((folder) =>
    machine.files.list(folder).flatMap((name) => {
      const day = name.startsWith(LOSS_MARK) ? Date.parse(name.slice(LOSS_MARK.length)) : Number.NaN;
      const path = `${folder}/${name}`;
      const latest = (): number => Math.min(lstatSync(path).mtimeMs, day + DAY);
      return day <= (until ?? Infinity) && latest() >= (since ?? 0) ? [path] : [];
    }),
  );
  const dropped = folders
    .filter((folder) => files.some((file) => file.startsWith(`${folder}/`)))
    .map((folder) => (logFileNumbers(machine.files.list(folder)).at(-1) ?? 1) - 1);
  return {
    lossMarks: marks.sort(),
    unwritable: live === undefined || isWritable(live, machine) ? undefined : live,
    droppedFiles: dropped.reduce((sum, count) => sum + count, 0),
  };
}

/** Whether the hook could append to the newest file, or make it. */
function isWritable(folder: string, { files }: Machine): boolean {
  const newest = `${folder}/${logFileName(logFileNumbers(files.list(folder))[0] ?? 1)}`;
  const nearest = foldersUpFrom(newest).find((path) => files.kind(path) ?? files.linkTarget(path)) ?? "/";
  try {
    accessSync(nearest, constants.W_OK);
    return nearest === newest ? lstatSync(newest).isFile() : files.kind(nearest) === "folder";
  } catch {
    return false;
  }
}
