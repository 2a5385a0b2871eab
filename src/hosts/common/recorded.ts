import { type Fields, fieldsOf, parseJson } from "../../model/json";
import type { TranscriptFiles } from "../transcripts";

/** A transcript's lines, parsed. Those that are no JSON are reported, and left out. */
export function* recordsIn(file: string, files: TranscriptFiles): Generator<Fields> {
  for (const { text, number } of files.lines(file)) {
    const value = parseJson(text);
    if (value !== undefined) yield fieldsOf(value);
    else if (text !== undefined) files.damaged(file, number);
  }
}

export function firstRecord(file: string, files: TranscriptFiles): unknown {
  for (const { text } of files.lines(file)) return parseJson(text);
  return undefined;
}

export function textOr(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}
