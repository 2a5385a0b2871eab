import type { Command } from "commander";
import { recordsIn } from "../audit/log/reader";
import { chosenLog, emptyLogMessage } from "./log/chosen-log";
import { grouped } from "./log/describe";
import { passes, withFilterOptions } from "./log/filter";
import { SkipWarnings } from "./log/skip-warnings";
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
  const log = chosenLog(paths);
  const files = log.files();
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
    whenEmpty: total > 0 ? `No call matches, of ${grouped(total)} in the log.` : emptyLogMessage(log.places),
  });
}
