import { type LogSource, projectLog } from "../../audit/log/losses";
import type { SkippedLine } from "../../audit/log/reader";
import { sourcesAt } from "../../audit/replay/sources";
import { Fault } from "../../model/fault";
import type { Machine } from "../../model/files";
import { findProject, loadPolicy } from "../../policy/file/load";
import type { Policy } from "../../policy/policy";
import { thisMachine } from "../../system/disk";
import { startFolder } from "../open";
import { counted, plain, UsageError, warn } from "../output";

const WARNINGS_SHOWN = 5;

interface ChosenLog {
  readonly places: readonly string[];
  /** As it is now: rotation adds and removes files. */
  now(): LogSource;
}

/** The log at the paths, or else this project's. */
export function chosenLog(paths: readonly string[]): ChosenLog {
  if (paths.length > 0) return { places: paths, now: () => logAt(paths) };
  const { root, log } = policyOrDefaults(thisMachine());
  const now = (): LogSource => projectLog(thisMachine(), root, log);
  return { places: now().folders.slice(0, 1), now };
}

/** A broken policy must not hide the log, which may be what explains it. */
function policyOrDefaults(machine: Machine): Pick<Policy, "root" | "log"> {
  const start = startFolder(machine);
  try {
    return loadPolicy(start, machine);
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    warn(`${error.message} The log is looked for in its default place.`);
    return { root: findProject(start, machine).root, log: {} };
  }
}

function logAt(paths: readonly string[]): LogSource {
  const { log, transcripts } = sourcesAt(paths, thisMachine());
  const file = transcripts[0]?.file;
  if (file === undefined) return log;
  throw new UsageError(`${file} is a transcript, not an audit log.`, "Judge it with `stagefence replay`.");
}

export function emptyLogMessage(places: readonly string[]): string {
  return [
    `The audit log is empty: no calls are recorded in ${plain(places.join(", "))}.`,
    "The hook adds one for each tool call once `stagefence init` has registered it. `stagefence replay` judges past work.",
  ].join("\n");
}

/** Warns of the first few skipped lines as they come, and of how many more there were at the end. */
export class SkipWarnings {
  count = 0;

  readonly note = ({ file, line, why }: SkippedLine): void => {
    if (++this.count > WARNINGS_SHOWN) return;
    warn(`${file}:${line}: skipped a ${why === "newer" ? "record from a newer stagefence" : "damaged line"}.`);
  };

  finish(): void {
    if (this.count > WARNINGS_SHOWN) warn(`Skipped ${counted(this.count - WARNINGS_SHOWN, "more line")}.`);
  }
}
