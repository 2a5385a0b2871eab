import type { SkippedLine } from "../../audit/log/reader";
import { counted, warn } from "../output";

const WARNINGS_SHOWN = 5;

/** Warns of the first few skipped lines as they come, and of how many more there were at the end. */
export class SkipWarnings {
  count = 0;

  readonly note = ({ file, line, why }: SkippedLine): void => {
    if (++this.count > WARNINGS_SHOWN) return;
    warn(`${file}:${line}: skipped a ${why === "newer" ? "record from a newer stagefence" : "damaged line"}.`);
  };

  finish(): void {
    if (this.count > WARNINGS_SHOWN) warn(`Skipped ${counted(this.count - WARNINGS_SHOWN, "more line")}.`);
  }
}
