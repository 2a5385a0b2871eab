import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Command } from "commander";
import { callText, causeOf, descentOf, grouped, localTime, passageOf, shorten } from "../audit/log/describe";
import type { Filter } from "../audit/log/filter";
import type { LogRecord } from "../audit/log/record";
import { lastOf, Tail } from "../audit/log/tail";
import { chosenLog, emptyLogMessage, SkipWarnings } from "./log/chosen-log";
import { parseCount, parseVerdicts, withFilterOptions } from "./log/options";
import { colour, paintVerdict, plain, print, printJson, table } from "./output";

const SHOWN_BY_DEFAULT = 50;
const POLL_MILLISECONDS = 250;
const MAX_COLUMN = 40;

interface LogOptions extends Filter {
  readonly last?: number;
  readonly follow?: boolean;
  readonly json?: boolean;
}

export function register(program: Command): void {
  const command = program
    .command("log")
    .description("show the calls in the audit log")
    .argument("[path...]", "log files or folders (default: this project's log)")
    .option("--verdict <verdicts>", "only these verdicts: allow, ask, deny, joined by commas", parseVerdicts)
    .option("--stage <name>", 'only calls made in this stage, or in "none"');
  withFilterOptions(command)
    .option("-n, --last <count>", `only the newest calls (default: ${SHOWN_BY_DEFAULT}; all with --json)`, parseCount)
    .option("-f, --follow", "go on to show calls as they are made")
    .option("--json", "print each record as a line of JSON")
    .action(showLog);
}

async function showLog(paths: readonly string[], options: LogOptions): Promise<void> {
  const log = chosenLog(paths);
  const skipped = new SkipWarnings();
  const tail = new Tail(options, skipped.note, options.follow);
  // Columns only widen, so that the rows of `--follow` stay in line.
  const widths = [0, "allow".length];
  const show = (records: Iterable<LogRecord>): Promise<void> | void =>
    options.json ? printJsonLines(records) : printRows([...records], widths);
  const added = (): Iterable<LogRecord> => tail.read(log.now().files);
  const last = options.last ?? (options.json ? undefined : SHOWN_BY_DEFAULT);
  await show(last === undefined ? added() : lastOf(added(), last));
  skipped.finish();
  const remark = tail.total === 0 ? emptyLogMessage(log.places) : remarkOn(tail, options);
  if (remark && options.json) process.stderr.write(`${remark}\n`);
  else if (remark) print(colour.dim(remark));
  while (options.follow) {
    await sleep(POLL_MILLISECONDS);
    await show(added());
  }
}

function remarkOn({ total, matched }: Tail, options: LogOptions): string | undefined {
  if (matched === 0) return `No call matches, of ${grouped(total)} in the log.`;
  if (options.last !== undefined || options.json || options.follow || matched <= SHOWN_BY_DEFAULT) return undefined;
  return `These are the newest ${SHOWN_BY_DEFAULT} of ${grouped(matched)} calls. --last N shows more.`;
}

async function printJsonLines(records: Iterable<LogRecord>): Promise<void> {
  for (const record of records) {
    printJson(record, { compact: true });
    // A slow reader must not make the whole log queue up in memory.
    if (process.stdout.writableNeedDrain) await once(process.stdout, "drain");
  }
}

function printRows(records: readonly LogRecord[], widths: number[]): void {
  const cell = (text: string): string => shorten(plain(text), MAX_COLUMN);
  const rows = records.map((record) => [
    colour.dim(localTime(record.time)),
    paintVerdict(record.verdict),
    cell(record.stage ?? "-"),
    cell(descentOf(record)),
  ]);
  table(rows, { widths });
  const used = widths.reduce((sum, width) => sum + width + 2, 0);
  const room = process.stdout.isTTY ? Math.max(process.stdout.columns - used, MAX_COLUMN) : Infinity;
  for (const [index, record] of records.entries()) {
    const why = record.verdict === "allow" ? passageOf(record) : explain(record);
    const row = [...(rows[index] ?? []), shorten(plain(callText(record)), room)];
    const reason =
      why === undefined ? [] : table([["", colour.dim(plain(`↳ ${why}`))]], { widths: widths.slice(0, 1) });
    print(...table([row], { widths: [...widths] }), ...reason);
  }
}

function explain(record: LogRecord): string {
  const cause = record.fault !== undefined && record.reason ? record.reason : causeOf(record);
  const where = record.layer === undefined ? "" : `${record.layer}: `;
  return `${where}${cause}${record.mode === "audit" ? " (audit only)" : ""}`;
}
