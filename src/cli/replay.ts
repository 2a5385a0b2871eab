import type { Command } from "commander";
import { projectLog } from "../audit/log/losses";
import { recordFor } from "../audit/replay/rejudge";
import { fileCount, projectTranscripts, type Sources, sourcesAt, TRANSCRIPT_READERS } from "../audit/replay/sources";
import { Report } from "../audit/report/report";
import type { Fence } from "../fence/fence";
import { emptyLogMessage } from "./log/chosen-log";
import { withFilterOptions } from "./log/options";
import { openProjectFence } from "./open";
import { plain, UsageError } from "./output";
import { rejudgeAloud } from "./replay/watch";
import { deliver, type ReportOptions, withReportOptions } from "./report/deliver";

interface Input {
  readonly sources: Sources;
  /** What to say if it has no calls. */
  readonly whenEmpty: string;
}

export function register(program: Command): void {
  const command = program
    .command("replay")
    .description("judge past calls by today's policy, without running them")
    .argument("[path...]", "transcripts or audit logs, as files or folders (default: this project's transcripts)")
    .option("--log", "take this project's audit log in place of its transcripts")
    .option("--stage <name>", "judge every call in this stage");
  withReportOptions(withFilterOptions(command)).action(replay);
}

function replay(paths: readonly string[], options: ReportOptions & { readonly log?: boolean }): void {
  if (options.log && paths.length > 0) {
    throw new UsageError(
      "--log stands in place of a path.",
      "Leave one of them out: a path may name an audit log too.",
    );
  }
  const fence = openProjectFence({ stage: options.stage });
  const { sources, whenEmpty } = inputOf(paths, fence, options.log === true);
  const report = new Report("replay", options.html);
  const gaps = rejudgeAloud(sources, fence, options, (result) => {
    // Only the page lists allowed calls, so elsewhere their text need not be searched for secrets.
    const isListed = options.html !== undefined || result.decision.verdict !== "allow";
    report.add(recordFor(isListed ? result : { ...result, call: { ...result.call, subject: "" } }));
  });
  deliver(report.finish(fileCount(sources), gaps), options, whenEmpty);
}

function inputOf(paths: readonly string[], { machine, policy }: Fence, wantsLog: boolean): Input {
  if (paths.length > 0) return { sources: sourcesAt(paths, machine), whenEmpty: noCallsIn(paths.join(", ")) };
  if (wantsLog) {
    const log = projectLog(machine, policy.root, policy.log);
    const whenEmpty = log.files.length > 0 ? noCallsIn("the audit log") : emptyLogMessage(log.folders.slice(0, 1));
    return { sources: { log, transcripts: [] }, whenEmpty };
  }
  const sources = projectTranscripts(policy.root, machine);
  if (sources.transcripts.length > 0) return { sources, whenEmpty: noCallsIn("this project's transcripts") };
  const folders = TRANSCRIPT_READERS.map((host) => host.folder(machine)).join(", ");
  const absence = plain(`No transcripts of ${policy.root} were found in ${folders}.`);
  return { sources, whenEmpty: `${absence}\nName a file or a folder: stagefence replay PATH` };
}

function noCallsIn(place: string): string {
  return `No calls to judge were found in ${plain(place)}.`;
}
