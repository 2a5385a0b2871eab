import * as z from "zod/mini";
import type { Machine } from "../../model/files";
import { parseJson } from "../../model/json";
import { type LineOptions, linesOf } from "../../system/lines";
import type { LogRecord } from "./record";

/** How every record starts. Inside a JSON string the quotes would be escaped, so no command can imitate it. */
const RECORD_START = '{"version":';

const text = z.optional(z.string());
const texts = z.optional(z.array(z.string()));

const RECORD = z.object({
  version: z.literal(1),
  time: z.string().check(z.refine((time) => !Number.isNaN(Date.parse(time)))),
  host: text,
  user: text,
  machine: text,
  policy: text,
  event: text,
  conversation: text,
  callId: text,
  agent: text,
  agentId: text,
  ancestors: texts,
  stage: text,
  stageChosenBy: text,
  mode: z.enum(["enforce", "audit"]),
  tool: z.string(),
  subject: z.string(),
  altered: texts,
  verdict: z.enum(["allow", "ask", "deny"]),
  allowedOnce: text,
  layer: text,
  basis: text,
  rule: text,
  action: text,
  clause: text,
  via: texts,
  reason: text,
  fault: text,
  root: text,
  cwd: text,
});

const NEWER_RECORD = z.object({ version: z.number().check(z.gt(1)), verdict: z.string() });

export interface SkippedLine {
  readonly file: string;
  readonly line: number;
  readonly why: "damaged" | "newer";
}

/** The value itself is kept, with the fields that a later release may have added. */
export function isRecord(value: unknown): value is LogRecord {
  return RECORD.safeParse(value).success;
}

export function isNewerRecord(value: unknown): boolean {
  return NEWER_RECORD.safeParse(value).success;
}

/** Oldest first. */
export function logFilesIn(folder: string, { files }: Machine): string[] {
  return files
    .list(folder)
    .filter((name) => name.endsWith(".jsonl"))
    .sort()
    .map((name) => `${folder}/${name}`)
    .filter((path) => files.kind(path) === "file");
}

/** A file that rotation has removed since it was listed has no records. */
export function* recordsIn(
  file: string,
  skip: (line: SkippedLine) => void,
  options?: LineOptions,
): Generator<LogRecord> {
  try {
    for (const { text, number } of linesOf(file, options)) {
      const value = parseJson(text);
      if (isRecord(value)) {
        yield value;
        continue;
      }
      skip({ file, line: number, why: isNewerRecord(value) ? "newer" : "damaged" });
      // A full disk leaves half a record with no newline, and the next whole one lands on the same line.
      const rescued = value === undefined && parseJson(text?.slice(Math.max(text.lastIndexOf(RECORD_START), 0)));
      if (isRecord(rescued)) yield rescued;
    }
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
  }
}
