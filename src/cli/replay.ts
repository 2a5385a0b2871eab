import type { Command } from "commander";
import { withFilterOptions } from "./log/filter";
import { projectTranscripts, sourcesAt, transcriptsFolder } from "./log/sources";
import { openProjectFence } from "./open";
import { plain } from "./output";
import { recordFor, rejudge } from "./replay/rejudge";
import { type ReportOptions, startReport, withReportOptions } from "./report/deliver";

export function register(program: Command): void {
  const command = program
    .command("replay")
    .description("judge past calls by today's policy, without running them")
    .argument("[path...]", "transcripts or audit logs, as files or folders (default: this project's transcripts)")
    .option("--stage <name>", "judge every call in this stage");
  withReportOptions(withFilterOptions(command)).action(replay);
}

function replay(paths: readonly string[], options: ReportOptions): void {
  const fence = openProjectFence({ stage: options.stage });
  const { machine, policy } = fence;
  const sources = paths.length > 0 ? sourcesAt(paths) : projectTranscripts(policy.root, machine);
  const report = startReport("replay", options);
  const gaps = rejudge(sources, fence, options, (result) => report.add(recordFor(result)));
  const files = sources.logs.length + sources.transcripts.length;
  const whenEmpty =
    files === 0 && paths.length === 0
      ? `No transcripts of ${plain(policy.root)} were found in ${plain(transcriptsFolder(machine))}.\nName a file or a folder: stagefence replay PATH`
      : `No calls to judge were found in ${plain(paths.join(", ")) || "this project's transcripts"}.`;
  report.finish({ files, gaps, whenEmpty });
}
