import type { Command } from "commander";
import { logFilesIn, recordsIn } from "../io/log-reader";
import { grouped } from "./log/describe";
import { passes, withFilterOptions } from "./log/filter";
import { emptyLogMessage, logsAt, projectLogFolder, SkipWarnings } from "./log/sources";
import { type ReportOptions, startReport, withReportOptions } from "./report/deliver";

export function register(program: Command): void {
  const command = program
    .command("report")
    .description("sum up the audit log: what would enforcing break?")
    .argument("[path...]", "log files or folders (default: this project's log)")
    .option("--stage <name>", 'only calls made in this stage, or in "none"');
  withReportOptions(withFilterOptions(command)).action(reportOnLog);
}

function reportOnLog(paths: readonly string[], options: ReportOptions): void {
  const folder = paths.length > 0 ? undefined : projectLogFolder();
  const files = folder === undefined ? logsAt(paths) : logFilesIn(folder);
  const report = startReport("log", options);
  const skipped = new SkipWarnings();
  let total = 0;
  for (const file of files) {
    for (const record of recordsIn(file, skipped.note)) {
      total++;
      if (passes(record, options)) report.add(record);
    }
  }
  skipped.finish();
  report.finish({
    files: files.length,
    gaps: { incomplete: 0, invalid: 0, altered: 0, skippedLines: skipped.count },
    whenEmpty:
      total > 0
        ? `No call matches, of ${grouped(total)} in the log.`
        : emptyLogMessage(folder === undefined ? paths : [folder]),
  });
}
