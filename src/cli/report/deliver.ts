import { type Command, InvalidArgumentError } from "commander";
import type { Filter } from "../../audit/log/filter";
import { isIncomplete, type Summary } from "../../audit/report/summary";
import { gapNotes, headline } from "../../audit/report/wording";
import { EXIT, plain, print, printJson } from "../output";
import { reportLines } from "./text";

export interface ReportOptions extends Filter {
  readonly html?: string;
  readonly failOnDeny?: boolean;
  readonly json?: boolean;
}

export function withReportOptions(command: Command): Command {
  return command
    .option("--html <file>", "also write the report as one self-contained page", pageFile)
    .option("--fail-on-deny", "exit 1 if enforcing denies any call, or the log has lost records")
    .option("--json", "print the report as JSON");
}

/** `replay --html session.jsonl` forgets the page's name, and would write over the transcript. */
function pageFile(file: string): string {
  if (!file.endsWith(".jsonl")) return file;
  throw new InvalidArgumentError(
    "That is the name of a log or a transcript. Name the page to write: --html report.html",
  );
}

/** Prints the report and sets the exit code. */
export function deliver(summary: Summary, options: ReportOptions, whenEmpty: string): void {
  const isEmpty = summary.totals.calls === 0;
  const emptiness = isIncomplete(summary) ? headline(summary) : whenEmpty;
  if (options.json) printJson(summary);
  else print(...(isEmpty ? [emptiness, ...gapNotes(summary.gaps).map(plain)] : reportLines(summary)));
  if (options.json && isEmpty) process.stderr.write(`${emptiness}\n`);
  if (options.html !== undefined && !options.json) print("", `Wrote ${plain(options.html)}.`);
  if (options.failOnDeny && (summary.totals.deny > 0 || isIncomplete(summary))) process.exitCode = EXIT.finding;
}
