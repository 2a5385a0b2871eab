import { writeFileSync } from "node:fs";
import { type Command, InvalidArgumentError } from "commander";
import type { LogRecord } from "../../audit/log/record";
import type { Filter } from "../log/filter";
import { EXIT, plain, print, printJson, UsageError } from "../output";
import type { Gaps } from "../replay/rejudge";
import { pageOf } from "./page";
import { Sample } from "./sample";
import { Summariser, type Summary } from "./summary";
import { gapNotes, reportLines } from "./text";
import { Timeline } from "./timeline";

export interface ReportOptions extends Filter {
  readonly html?: string;
  readonly failOnDeny?: boolean;
  readonly json?: boolean;
}

export interface Report {
  add(record: LogRecord): void;
  finish(ending: { readonly files: number; readonly gaps: Gaps; readonly whenEmpty: string }): void;
}

export function withReportOptions(command: Command): Command {
  return command
    .option("--html <file>", "also write the report as one self-contained page", pageFile)
    .option("--fail-on-deny", "exit 1 if enforcing denies any call")
    .option("--json", "print the report as JSON");
}

/** `replay --html session.jsonl` forgets the page's name, and would write over the transcript. */
function pageFile(file: string): string {
  if (!file.endsWith(".jsonl")) return file;
  throw new InvalidArgumentError(
    "That is the name of a log or a transcript. Name the page to write: --html report.html",
  );
}

/** Takes records one by one, and keeps a bounded amount however many there are. */
export function startReport(source: Summary["source"], options: ReportOptions): Report {
  const summariser = new Summariser();
  const timeline = new Timeline();
  const sample = new Sample();
  return {
    add(record) {
      summariser.add(record);
      if (options.html === undefined) return;
      timeline.add(record);
      sample.add(record);
    },
    finish({ files, gaps, whenEmpty }) {
      const summary = summariser.summary(source, files, gaps);
      if (options.html !== undefined) writePage(options.html, pageOf(summary, timeline, sample.rows()));
      if (options.json) printJson(summary);
      else print(...(summary.totals.calls === 0 ? [whenEmpty, ...gapNotes(gaps)] : reportLines(summary)));
      if (options.json && summary.totals.calls === 0) process.stderr.write(`${whenEmpty}\n`);
      if (options.html !== undefined && !options.json) print("", `Wrote ${plain(options.html)}.`);
      if (options.failOnDeny && summary.totals.deny > 0) process.exitCode = EXIT.finding;
    },
  };
}

function writePage(file: string, page: string): void {
  try {
    writeFileSync(file, page);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new UsageError(
      `The page cannot be written to ${file} (${code}).`,
      "Name a file in a folder that exists and is writable.",
    );
  }
}
