import { accessSync, appendFileSync, constants, utimesSync } from "node:fs";
import * as z from "zod/mini";
import type { Note } from "../judge/agents/descent";
import { parseJson } from "../model/json";
import { foldersUpFrom, parentOf } from "../model/path";
import { DISK } from "../system/disk";
import { makePrivateFolder, PRIVATE_FILE } from "../system/write";
import { nameFor } from "./folders";
import { prune } from "./store";

const VERSION = 1;
const NOTE = z.object({ version: z.literal(VERSION), agent: z.string(), main: z.optional(z.boolean()) });
const MAX_BYTES = 4 * 1024 * 1024;

function parseNote(line: string): Note | undefined {
  const { data } = NOTE.safeParse(parseJson(line));
  return data && { agent: data.agent, main: data.main === true };
}

/** Nothing when a note may be missing: the file is damaged or unreadable. */
function notesIn(file: string): Note[] | undefined {
  if (DISK.kind(file) === undefined) return [];
  const notes = DISK.text(file, MAX_BYTES)?.split("\n").filter(Boolean).map(parseNote);
  return notes?.every((note) => note !== undefined) ? notes : undefined;
}

function canBeWritten(file: string): boolean {
  const nearest = foldersUpFrom(file).find((path) => DISK.kind(path) !== undefined) ?? "/";
  try {
    accessSync(nearest, constants.W_OK);
    return nearest === file || DISK.kind(nearest) === "folder";
  } catch {
    return false;
  }
}

/** One short append is atomic, so parallel hooks need no lock. At worst a note is there twice. */
function writeNote(file: string, note: Note): void {
  if (notesIn(file)?.some(({ agent, main }) => agent === note.agent && main === note.main)) {
    utimesSync(file, new Date(), new Date());
    return;
  }
  // Appending to a FIFO would wait for a reader.
  if (DISK.kind(file) === "other") return;
  makePrivateFolder(parentOf(file));
  appendFileSync(file, `${JSON.stringify({ version: VERSION, ...note })}\n`, PRIVATE_FILE);
  prune(parentOf(file));
}

/** A file of JSON lines for each conversation. */
function notesFile(stateFolder: string, conversation: string): string {
  return `${stateFolder}/descent/${nameFor(conversation, conversation)}.jsonl`;
}

/** Nothing when a note may be missing. For `live` calls that is also so when notes cannot be kept. */
export function readNotes(stateFolders: readonly string[], conversation: string, live: boolean): Note[] | undefined {
  const files = stateFolders.map((folder) => notesFile(folder, conversation));
  const notes = live && !files.every(canBeWritten) ? [undefined] : files.map(notesIn);
  return notes.every((some) => some !== undefined) ? notes.flat() : undefined;
}

export function keepNote(stateFolder: string, conversation: string, note: Note): void {
  try {
    writeNote(notesFile(stateFolder, conversation), note);
  } catch {
    // The call goes on: `readNotes` sees that notes cannot be kept, and its caller takes the stricter answer.
  }
}
