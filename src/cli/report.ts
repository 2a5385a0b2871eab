import type { Command } from "commander";
import { grouped } from "../audit/log/describe";
import { lossesOf } from "../audit/log/losses";
import { Tail } from "../audit/log/tail";
import { Report } from "../audit/report/report";
import { thisMachine } from "../system/disk";
import { chosenLog, emptyLogMessage, SkipWarnings } from "./log/chosen-log";
import { withFilterOptions } from "./log/options";
import { deliver, type ReportOptions, withReportOptions } from "./report/deliver";

export function register(program: Command): void {
  const command = program
    .command("report")
    .description("sum up the audit log: what would enforcing break?")
    .argument("[path...]", "log files or folders (default: this project's log)")
    .option("--stage <name>", 'only calls made in this stage, or in "none"');
  withReportOptions(withFilterOptions(command)).action(reportOnLog);
}

function reportOnLog(paths: readonly string[], options: ReportOptions): void {
  const { places, now } = chosenLog(paths);
  const log = now();
  const skipped = new SkipWarnings();
  const tail = new Tail(options, skipped.note);
  const report = new Report("log", options.html);
  for (const record of tail.read(log.files)) report.add(record);
  skipped.finish();
  const losses = lossesOf(log, options, thisMachine());
  const gaps = { incomplete: 0, invalid: 0, altered: 0, skippedLines: skipped.count, ...losses };
  const whenEmpty = tail.total > 0 ? `No call matches, of ${grouped(tail.total)} in the log.` : emptyLogMessage(places);
  deliver(report.finish(log.files.length, gaps), options, whenEmpty);
}
