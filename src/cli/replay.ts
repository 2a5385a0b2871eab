import type { Command } from "commander";
import { logFilesIn } from "../audit/log/reader";
import { logFolder } from "../audit/log/writer";
import type { Fence } from "../fence/fence";
import { emptyLogMessage } from "./log/chosen-log";
import { withFilterOptions } from "./log/filter";
import { projectTranscripts, type Sources, sourcesAt, transcriptsFolder } from "./log/sources";
import { openProjectFence } from "./open";
import { plain, UsageError } from "./output";
import { recordFor, rejudge } from "./replay/rejudge";
import { type ReportOptions, startReport, withReportOptions } from "./report/deliver";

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
  const { sources, whenEmpty } = paths.length > 0 ? namedInput(paths) : projectInput(fence, options.log === true);
  const report = startReport("replay", options);
  const gaps = rejudge(sources, fence, options, (result) => report.add(recordFor(result)));
  report.finish({ files: sources.logs.length + sources.transcripts.length, gaps, whenEmpty });
}

function namedInput(paths: readonly string[]): Input {
  return { sources: sourcesAt(paths), whenEmpty: noCallsIn(paths.join(", ")) };
}

function projectInput({ machine, policy }: Fence, wantsLog: boolean): Input {
  if (wantsLog) {
    const folder = logFolder(machine, policy.root, policy.log);
    const logs = logFilesIn(folder);
    return {
      sources: { logs, transcripts: [] },
      whenEmpty: logs.length > 0 ? noCallsIn(folder) : emptyLogMessage([folder]),
    };
  }
  const sources = projectTranscripts(policy.root, machine);
  if (sources.transcripts.length > 0) return { sources, whenEmpty: noCallsIn("this project's transcripts") };
  const absence = plain(`No transcripts of ${policy.root} were found in ${transcriptsFolder(machine)}.`);
  return { sources, whenEmpty: `${absence}\nName a file or a folder: stagefence replay PATH` };
}

function noCallsIn(place: string): string {
  return `No calls to judge were found in ${plain(place)}.`;
}
