import { closeSync, openSync, readSync } from "node:fs";
import { LIMITS } from "../model/limits";

const CHUNK_BYTES = 64 * 1024;
const NEWLINE = 0x0a;

/** How far a file has been read. */
export interface Position {
  bytes: number;
  lines: number;
}

export interface Line {
  /** Absent when the line is longer than any call could be. */
  readonly text: string | undefined;
  readonly number: number;
}

export interface LineOptions {
  /** Where to start. It is moved on as lines are read. */
  readonly position?: Position;
  /** The file is still being written, so a last line with no newline is left for the next reading. */
  readonly growing?: boolean;
}

/** The lines of a JSONL file that are not blank. Memory is bounded by the longest line, not by the file. */
export function* linesOf(path: string, options: LineOptions = {}): Generator<Line> {
  const { position = { bytes: 0, lines: 0 }, growing = false } = options;
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  let earlier: Buffer[] = [];
  let length = 0;
  const finish = (last: Buffer): Line => {
    const whole = earlier.length === 0 ? last : Buffer.concat([...earlier, last]);
    const text = length + last.length > LIMITS.payloadBytes ? undefined : whole.toString().trim();
    position.bytes += length + last.length;
    earlier = [];
    length = 0;
    return { text, number: ++position.lines };
  };
  const file = openSync(path, "r");
  try {
    for (;;) {
      let rest = chunk.subarray(0, readSync(file, chunk, 0, CHUNK_BYTES, position.bytes + length));
      if (rest.length === 0) break;
      for (let end = rest.indexOf(NEWLINE); end !== -1; end = rest.indexOf(NEWLINE)) {
        const line = finish(rest.subarray(0, end + 1));
        rest = rest.subarray(end + 1);
        if (line.text !== "") yield line;
      }
      length += rest.length;
      if (length > LIMITS.payloadBytes) earlier = [];
      else earlier.push(Buffer.from(rest));
    }
    const last = growing ? undefined : finish(Buffer.alloc(0));
    if (last && last.text !== "") yield last;
  } finally {
    closeSync(file);
  }
}
