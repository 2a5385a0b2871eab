import { fstatSync, writeFileSync } from "node:fs";
import { isatty } from "node:tty";
import { stripVTControlCharacters } from "node:util";
import picocolors from "picocolors";
import { printable } from "../model/printable";
import type { Verdict } from "../model/verdict";

/** A finding or a denial; bad usage or input. Success leaves the code at 0. */
export const EXIT = { finding: 1, usage: 2 } as const;

/** Bad usage or input. Thrown from a command, it prints its cause and fix and exits 2. */
export class UsageError extends Error {
  readonly fix: string;

  constructor(cause: string, fix = "") {
    super(cause);
    this.name = "UsageError";
    this.fix = fix;
  }
}

const wantsColour = isatty(1) && !process.env.NO_COLOR && process.env.TERM !== "dumb";

/** `colour.bold(text)`, `colour.red(text)` and so on. They do nothing unless stdout is a terminal. */
export const colour = picocolors.createColors(wantsColour);

const SHORT_ESCAPES: Readonly<Record<string, string>> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

/** Someone else's text as one line that a terminal shows and does not obey. Colour it afterwards. */
export function plain(text: string): string {
  return printable(text, SHORT_ESCAPES);
}

/** As `plain`, but line breaks stay. */
export function plainLines(text: string): string {
  return text.split(/\r?\n/).map(plain).join("\n");
}

/** `text`, which may be the verdict padded to a column, in the verdict's colour. */
export function paintVerdict(verdict: Verdict, text: string = verdict): string {
  return { allow: colour.green, ask: colour.yellow, deny: colour.red }[verdict](text);
}

/** Writes lines to stdout as they are: pass other people's text through `plain` first. */
export function print(...lines: readonly string[]): void {
  const text = `${lines.join("\n")}\n`;
  if (!fstatSync(1).isFile()) {
    process.stdout.write(text);
    return;
  }
  // Node's stream for a file takes a short write on a full disk for success.
  try {
    writeFileSync(1, text);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new UsageError(`The output was cut short (${code}).`, "Free some space, and run the command again.");
  }
}

/** Writes one JSON document to stdout. With `compact` it is one line, for JSONL. */
export function printJson(value: unknown, { compact = false } = {}): void {
  const json = JSON.stringify(value, null, compact ? undefined : 2);
  // JSON.stringify leaves C1 controls and direction marks raw; a raw newline can only be its own layout.
  print(printable(json, { "\n": "\n" }));
}

export function warn(text: string): void {
  process.stderr.write(`warning: ${plainLines(text)}\n`);
}

export function printFailure(cause: string, fix: string): void {
  process.stderr.write(`error: ${plainLines(fix === "" ? cause : `${cause}\n${fix}`)}\n`);
}

export { counted } from "../audit/report/wording";

interface Layout {
  readonly indent?: number;
  /** The columns that are aligned to the right. */
  readonly right?: readonly number[];
  /** The least width of each column. It is updated, so that later rows can line up with these. */
  readonly widths?: number[];
  /** A longer cell sticks out, and does not widen its column. */
  readonly maxWidth?: number;
}

/** Rows as lines, with two spaces between columns. Cells may be coloured. */
export function table(rows: readonly (readonly string[])[], layout: Layout = {}): string[] {
  const { indent = 0, right = [], widths = [], maxWidth = Infinity } = layout;
  const widthOf = (cell: string): number => stripVTControlCharacters(cell).length;
  for (const [column, cell] of rows.flatMap((row) => [...row.entries()])) {
    widths[column] = Math.max(widths[column] ?? 0, widthOf(cell) > maxWidth ? 0 : widthOf(cell));
  }
  const padded = (cell: string, column: number): string => {
    const space = " ".repeat(Math.max((widths[column] ?? 0) - widthOf(cell), 0));
    return right.includes(column) ? space + cell : cell + space;
  };
  return rows.map((row) => (" ".repeat(indent) + row.map(padded).join("  ")).trimEnd());
}
