import { statSync } from "node:fs";
import type { Position } from "../../system/lines";
import { type Filter, passes } from "./filter";
import { recordsIn, type SkippedLine } from "./reader";
import type { LogRecord } from "./record";

/** Each reading gives the matching records that were added since the one before, across rotations. */
export class Tail {
  total = 0;
  matched = 0;
  private positions = new Map<string, Position & { readonly inode: number }>();

  constructor(
    private readonly filter: Filter,
    private readonly skip: (line: SkippedLine) => void,
    /** More will be read later, so a line that has no end yet is left until then. */
    private readonly growing = false,
  ) {}

  *read(files: readonly string[]): Generator<LogRecord> {
    const earlier = this.positions;
    this.positions = new Map();
    for (const file of files) {
      const stats = statSync(file, { throwIfNoEntry: false });
      if (!stats) continue;
      const known = earlier.get(file);
      const isSameFile = known?.inode === stats.ino && known.bytes <= stats.size;
      const position = isSameFile ? known : { inode: stats.ino, bytes: 0, lines: 0 };
      this.positions.set(file, position);
      if (position.bytes === stats.size) continue;
      for (const record of recordsIn(file, this.skip, { position, growing: this.growing })) {
        this.total++;
        if (!passes(record, this.filter)) continue;
        this.matched++;
        yield record;
      }
    }
  }
}

/** The last records, without holding them all. */
export function lastOf(records: Iterable<LogRecord>, count: number): LogRecord[] {
  const kept: LogRecord[] = [];
  for (const record of records) if (kept.push(record) > 2 * count) kept.splice(0, kept.length - count);
  return kept.slice(Math.max(kept.length - count, 0));
}
