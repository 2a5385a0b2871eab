import { once } from "node:events";
import { statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { Command } from "commander";
import { recordsIn } from "../audit/log/reader";
import type { LogRecord } from "../audit/log/record";
import type { Position } from "../system/lines";
import { type ChosenLog, chosenLog, emptyLogMessage } from "./log/chosen-log";
import { callText, causeOf, descentOf, grouped, localTime, shorten } from "./log/describe";
import { type Filter, parseCount, parseVerdicts, passes, withFilterOptions } from "./log/filter";
import { SkipWarnings } from "./log/skip-warnings";
import { colour, paintVerdict, plain, print, printJson } from "./output";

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
  const tail = new Tail(log, options);
  const table = new Table();
  const show = (records: Iterable<LogRecord>): Promise<void> | void =>
    options.json ? printJsonLines(records) : table.print([...records]);
  const last = options.last ?? (options.json ? undefined : SHOWN_BY_DEFAULT);
  await show(last === undefined ? tail.read() : lastOf(tail.read(), last));
  tail.skipped.finish();
  const remark = remarkOn(tail, log, options);
  if (remark && options.json) process.stderr.write(`${remark}\n`);
  else if (remark) print(colour.dim(remark));
  while (options.follow) {
    await sleep(POLL_MILLISECONDS);
    await show(tail.read());
  }
}

function remarkOn({ total, matched }: Tail, log: ChosenLog, options: LogOptions): string | undefined {
  if (total === 0) return emptyLogMessage(log.places);
  if (matched === 0) return `No call matches, of ${grouped(total)} in the log.`;
  if (options.last !== undefined || options.json || options.follow || matched <= SHOWN_BY_DEFAULT) return undefined;
  return `These are the newest ${SHOWN_BY_DEFAULT} of ${grouped(matched)} calls. --last N shows more.`;
}

/** Each reading gives the matching records that were added since the one before, across rotations. */
class Tail {
  readonly skipped = new SkipWarnings();
  total = 0;
  matched = 0;
  private positions = new Map<string, Position & { readonly inode: number }>();

  constructor(
    private readonly log: ChosenLog,
    private readonly options: LogOptions,
  ) {}

  *read(): Generator<LogRecord> {
    const earlier = this.positions;
    this.positions = new Map();
    for (const file of this.log.files()) {
      const stats = statSync(file, { throwIfNoEntry: false });
      if (!stats) continue;
      const known = earlier.get(file);
      const isSameFile = known?.inode === stats.ino && known.bytes <= stats.size;
      const position = isSameFile ? known : { inode: stats.ino, bytes: 0, lines: 0 };
      this.positions.set(file, position);
      if (position.bytes === stats.size) continue;
      for (const record of recordsIn(file, this.skipped.note, { position, growing: this.options.follow })) {
        this.total++;
        if (!passes(record, this.options)) continue;
        this.matched++;
        yield record;
      }
    }
  }
}

function lastOf(records: Iterable<LogRecord>, count: number): LogRecord[] {
  const kept: LogRecord[] = [];
  for (const record of records) if (kept.push(record) > 2 * count) kept.splice(0, kept.length - count);
  return kept.slice(Math.max(kept.length - count, 0));
}

async function printJsonLines(records: Iterable<LogRecord>): Promise<void> {
  for (const record of records) {
    printJson(record, { compact: true });
    // A slow reader must not make the whole log queue up in memory.
    if (process.stdout.writableNeedDrain) await once(process.stdout, "drain");
  }
}

/** Columns only widen, so that the rows of `--follow` stay in line. */
class Table {
  private stageWidth = 0;
  private agentWidth = 0;

  print(records: readonly LogRecord[]): void {
    const cell = (text: string): string => shorten(plain(text), MAX_COLUMN);
    const rows = records.map((record) => ({
      record,
      stage: cell(record.stage ?? "-"),
      agent: cell(descentOf(record)),
    }));
    for (const { stage, agent } of rows) {
      this.stageWidth = Math.max(this.stageWidth, stage.length);
      this.agentWidth = Math.max(this.agentWidth, agent.length);
    }
    for (const { record, stage, agent } of rows) {
      const time = localTime(record.time);
      const verdict = record.verdict.padEnd("allow".length);
      const who = `${stage.padEnd(this.stageWidth)}  ${agent.padEnd(this.agentWidth)}`;
      const indent = `${time}  ${verdict}  ${who}  `.length;
      const room = process.stdout.isTTY ? Math.max(process.stdout.columns - indent, MAX_COLUMN) : Infinity;
      print(
        `${colour.dim(time)}  ${paintVerdict(record.verdict, verdict)}  ${who}  ${shorten(plain(callText(record)), room)}`,
      );
      if (record.verdict !== "allow") print(`${" ".repeat(time.length)}  ${colour.dim(plain(explain(record)))}`);
    }
  }
}

function explain(record: LogRecord): string {
  const cause = record.fault !== undefined && record.reason ? record.reason : causeOf(record);
  const where = record.layer === undefined ? "" : `${record.layer}: `;
  return `↳ ${where}${cause}${record.mode === "audit" ? " (audit only)" : ""}`;
}
