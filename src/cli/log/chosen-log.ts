import { logFilesIn } from "../../audit/log/reader";
import { logFolder } from "../../audit/log/writer";
import { Fault } from "../../model/fault";
import { findProject, loadPolicy } from "../../policy/file/load";
import { thisMachine } from "../../system/disk";
import { startFolder } from "../open";
import { plain, UsageError, warn } from "../output";
import { sourcesAt } from "./sources";

export interface ChosenLog {
  readonly places: readonly string[];
  /** As they are now: rotation adds and removes files. */
  files(): readonly string[];
}

/** The log at the paths, or else this project's. */
export function chosenLog(paths: readonly string[]): ChosenLog {
  if (paths.length > 0) return { places: paths, files: () => logsAt(paths) };
  const folder = projectLogFolder();
  return { places: [folder], files: () => logFilesIn(folder) };
}

/** A broken policy must not hide the log, which may be what explains it. */
function projectLogFolder(): string {
  const machine = thisMachine();
  const start = startFolder(machine);
  try {
    const policy = loadPolicy(start, machine);
    return logFolder(machine, policy.root, policy.log);
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    warn(`${error.message} The log is looked for in its default place.`);
    return logFolder(machine, findProject(start, machine).root, {});
  }
}

function logsAt(paths: readonly string[]): readonly string[] {
  const { logs, transcripts } = sourcesAt(paths);
  if (transcripts[0] === undefined) return logs;
  throw new UsageError(`${transcripts[0]} is a transcript, not an audit log.`, "Judge it with `stagefence replay`.");
}

export function emptyLogMessage(places: readonly string[]): string {
  return [
    `The audit log is empty: no calls are recorded in ${plain(places.join(", "))}.`,
    "The hook adds one for each tool call once `stagefence init` has registered it. `stagefence replay` judges past work.",
  ].join("\n");
}
