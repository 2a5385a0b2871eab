// Finds the audit logs and transcripts that a command reads.

import { readdirSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import { CLAUDE_CODE_TRANSCRIPTS } from "../../hosts/claude-code/transcripts/transcripts";
import { CODEX_TRANSCRIPTS } from "../../hosts/codex/transcripts";
import { GEMINI_TRANSCRIPTS } from "../../hosts/gemini/transcripts";
import type { TranscriptFiles, Transcripts } from "../../hosts/transcripts";
import { Fault } from "../../model/fault";
import type { Machine } from "../../model/files";
import { parseJson } from "../../model/json";
import { linesOf } from "../../system/lines";
import { type LogSource, NO_LOG } from "../log/losses";
import { isNewerRecord, isRecord, type SkippedLine } from "../log/reader";

/** The first that recognises a file reads it. Claude Code's lines have the loosest shape, so it comes last. */
export const TRANSCRIPT_READERS: readonly Transcripts[] = [
  CODEX_TRANSCRIPTS,
  GEMINI_TRANSCRIPTS,
  CLAUDE_CODE_TRANSCRIPTS,
];

/** A file is given up on when none of its first lines is recognised. */
const LINES_TO_RECOGNISE = 200;

export interface Sources {
  readonly log: LogSource;
  readonly transcripts: readonly { readonly file: string; readonly reader: Transcripts }[];
}

export function fileCount({ log, transcripts }: Sources): number {
  return log.files.length + transcripts.length;
}

export function transcriptFiles(machine: Machine, skip: (line: SkippedLine) => void = () => {}): TranscriptFiles {
  return {
    machine,
    lines: linesOf,
    under: (folder) => jsonlFilesUnder(folder, machine),
    damaged: (file, line) => skip({ file, line, why: "damaged" }),
  };
}

/** Sorts the files and folders that the user named by what they hold. Each file is listed once. */
export function sourcesAt(paths: readonly string[], machine: Machine): Sources {
  const kinds = new Map<string, ReturnType<typeof kindOf>>();
  const folders: string[] = [];
  for (const path of paths) {
    const isFolder = machine.files.kind(resolve(path)) === "folder";
    const files = filesAt(path, machine).map((file) => realpathSync(file));
    for (const file of files) kinds.set(file, kindOf(file));
    if (isFolder) folders.push(resolve(path), ...files.map((file) => resolve(file, "..")));
    if (files.length > 0 && !files.some((file) => kinds.get(file))) {
      throw new Fault(
        "payload",
        `${path} ${isFolder ? "holds no" : "is not a"} transcript or stagefence audit log.`,
        "Both are .jsonl files. Transcripts are under ~/.claude/projects, ~/.codex/sessions or ~/.gemini/tmp.",
      );
    }
  }
  const files = [...kinds].flatMap(([file, kind]) => (kind === "log" ? [file] : []));
  return {
    log: { files, folders: [...new Set(folders.map((folder) => realpathSync(folder)))] },
    transcripts: [...kinds].flatMap(([file, reader]) => (typeof reader === "object" ? [{ file, reader }] : [])),
  };
}

/** Every host's conversations in the project. */
export function projectTranscripts(root: string, machine: Machine): Sources {
  const transcripts = TRANSCRIPT_READERS.flatMap((reader) =>
    reader.ofProject(root, transcriptFiles(machine)).map((file) => ({ file, reader })),
  );
  return { log: NO_LOG, transcripts: transcripts.filter(({ file, reader }) => kindOf(file) === reader) };
}

function filesAt(given: string, machine: Machine): string[] {
  const path = resolve(given);
  switch (machine.files.kind(path)) {
    case "folder":
      return jsonlFilesUnder(path, machine);
    case "file":
      return [path, ...TRANSCRIPT_READERS.flatMap((host) => host.companions?.(path, transcriptFiles(machine)) ?? [])];
    case "other":
      throw new Fault("payload", `${given} is not a regular file.`, "Save its contents to a file, and name that.");
    case undefined:
      throw new Fault("payload", `${given} does not exist.`, "Name a .jsonl file or a folder of them, or no path.");
  }
}

/** Links to folders are not followed, so the walk ends. */
function jsonlFilesUnder(folder: string, machine: Machine): string[] {
  if (machine.files.kind(folder) !== "folder") return [];
  return readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => name !== ".git" && name !== "node_modules")
    .flatMap((entry) => {
      const path = `${folder}/${entry.name}`;
      if (entry.isDirectory()) return jsonlFilesUnder(path, machine);
      return entry.name.endsWith(".jsonl") && machine.files.kind(path) === "file" ? [path] : [];
    })
    .sort();
}

function kindOf(file: string): Transcripts | "log" | "empty" | undefined {
  let seen = 0;
  for (const { text } of linesOf(file)) {
    const value = parseJson(text);
    if (isRecord(value) || isNewerRecord(value)) return "log";
    const reader = TRANSCRIPT_READERS.find((host) => host.recognises(value));
    if (reader) return reader;
    if (++seen === LINES_TO_RECOGNISE) break;
  }
  return seen === 0 ? "empty" : undefined;
}
