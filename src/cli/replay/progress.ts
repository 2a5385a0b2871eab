import { writeSync } from "node:fs";
import { isatty } from "node:tty";
import { grouped } from "../../audit/log/describe";

const QUIET_MILLISECONDS = 1000;
const TERMINAL_MILLISECONDS = 100;
const LOG_MILLISECONDS = 5000;

/** Tells on stderr how far a long run has come: on one line in a terminal, else in a line now and then. */
export class Progress {
  private calls = 0;
  private readonly begun = new Set<string>();
  private next = Date.now() + QUIET_MILLISECONDS;
  private isOnScreen = false;

  constructor(
    private readonly files: number,
    private readonly show = writeAtOnce,
  ) {}

  step(file: string): void {
    this.begun.add(file);
    this.calls++;
    if (Date.now() < this.next) return;
    const text = `Judged ${grouped(this.calls)} calls, in file ${this.begun.size} of ${this.files}…`;
    this.isOnScreen = isatty(2);
    this.show(this.isOnScreen ? `\r${text}` : `${text}\n`);
    this.next = Date.now() + (this.isOnScreen ? TERMINAL_MILLISECONDS : LOG_MILLISECONDS);
  }

  /** Frees the line for other output. */
  clear(): void {
    if (this.isOnScreen) this.show("\r\x1b[K");
    this.isOnScreen = false;
  }
}

/** A worker's own stderr holds its text back until the work is done. */
function writeAtOnce(text: string): void {
  try {
    writeSync(2, text);
  } catch {
    // A closed or full stderr is no reason to stop.
  }
}
