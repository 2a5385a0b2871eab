// What `replay` needs of a host: where it keeps past conversations, and the calls in them.

import type { Call, Caller } from "../model/call";
import type { Machine } from "../model/files";

/** Transcripts can be far larger than memory, so a host reads them through this. */
export interface TranscriptFiles {
  readonly machine: Machine;
  /** The lines that are not blank. One that is longer than any call could be has no text. */
  lines(file: string): Iterable<{ readonly text?: string; readonly number: number }>;
  /** The `.jsonl` files beneath a folder, at any depth. */
  under(folder: string): string[];
  /** Reports a line that is no JSON. */
  damaged(file: string, line: number): void;
}

export interface RecordedCall {
  readonly file: string;
  readonly time?: string;
  /** Where the conversation began, from which replay works out the recorded project's root. */
  readonly startFolder?: string;
  /** Replay counts calls with the same id once. */
  readonly id?: string;
  readonly tool: string;
  readonly caller: Caller;
  /** The call with its paths as they were recorded. Throws a `Fault` if it is no valid call. */
  call(): Call;
}

export interface Transcripts {
  readonly host: string;
  /** Where the client keeps them. */
  folder(machine: Machine): string;
  /** Whether a file is one of them, given one of its first lines, parsed. */
  recognises(line: unknown): boolean;
  /** The conversations that started in the project or in a folder of it. */
  ofProject(root: string, files: TranscriptFiles): string[];
  /** The files that belong with one that the user names, such as its subagents'. */
  companions?(file: string, files: TranscriptFiles): string[];
  callsIn(transcripts: readonly string[], files: TranscriptFiles): Iterable<RecordedCall>;
}
