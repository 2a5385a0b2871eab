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

const wantsColour = process.stdout.isTTY === true && !process.env.NO_COLOR && process.env.TERM !== "dumb";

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
  process.stdout.write(`${lines.join("\n")}\n`);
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

/** `1 rule`, `2 rules`. */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
