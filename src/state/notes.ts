import { accessSync, appendFileSync, constants, rmSync, statSync, utimesSync } from "node:fs";
import type { DescentNotes, Note } from "../judge/agents/descent";
import { fieldsOf, parseJson } from "../model/json";
import { foldersUpFrom } from "../model/path";
import { DISK } from "../system/disk";
import { makePrivateFolder } from "../system/write";
import { nameFor, PRIVATE_FILE } from "./folders";

const VERSION = 1;
const MAX_BYTES = 4 * 1024 * 1024;

/** As long as Claude Code keeps a conversation that can be resumed, by default. */
const KEEP_MILLISECONDS = 30 * 24 * 60 * 60 * 1000;

function parseNote(line: string): Note | undefined {
  const { version, agent, main } = fieldsOf(parseJson(line));
  return version === VERSION && typeof agent === "string" ? { agent, main: main === true } : undefined;
}

/** Nothing when a note may be missing: the file is damaged or unreadable. */
function readNotes(file: string): Note[] | undefined {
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

function prune(folder: string): void {
  for (const name of DISK.list(folder)) {
    const changed = statSync(`${folder}/${name}`, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    if (Date.now() - changed > KEEP_MILLISECONDS) rmSync(`${folder}/${name}`, { force: true });
  }
}

/** One short append is atomic, so parallel hooks need no lock. At worst a note is there twice. */
function writeNote(folder: string, file: string, note: Note): void {
  if (readNotes(file)?.some(({ agent, main }) => agent === note.agent && main === note.main)) {
    utimesSync(file, new Date(), new Date());
    return;
  }
  // Appending to a FIFO would wait for a reader.
  if (DISK.kind(file) === "other") return;
  makePrivateFolder(folder);
  appendFileSync(file, `${JSON.stringify({ version: VERSION, ...note })}\n`, PRIVATE_FILE);
  prune(folder);
}

/** A file of JSON lines for each conversation. Unless the calls are `live`, notes are only read. */
export function descentNotes(stateFolder: string, live: boolean): DescentNotes {
  const folder = `${stateFolder}/descent`;
  const fileOf = (conversation: string): string => `${folder}/${nameFor(conversation, conversation)}.jsonl`;
  return {
    read(conversation) {
      const file = fileOf(conversation);
      return live && !canBeWritten(file) ? undefined : readNotes(file);
    },
    add(conversation, note) {
      try {
        if (live) writeNote(folder, fileOf(conversation), note);
      } catch {
        // The call goes on: `read` sees that notes cannot be kept, and its caller takes the stricter answer.
      }
    },
  };
}
