import { readdirSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import { isNewerRecord, isRecord } from "../../audit/log/reader";
import { transcriptFolderName, transcriptLine } from "../../hosts/claude-code/transcripts/line";
import type { Machine } from "../../model/files";
import { parseJson } from "../../model/json";
import { baseName, isWithin } from "../../model/path";
import { DISK } from "../../system/disk";
import { linesOf } from "../../system/lines";
import { UsageError } from "../output";

/** A file is given up on when none of its first lines is recognised. */
const LINES_TO_RECOGNISE = 200;
/** Claude Code cuts a longer folder name here, and adds a hash. */
const MAX_FOLDER_NAME = 200;

export interface Sources {
  readonly logs: readonly string[];
  readonly transcripts: readonly string[];
}

/** Sorts the files and folders that the user named by what they hold. Each file is listed once. */
export function sourcesAt(paths: readonly string[]): Sources {
  const found = { log: new Set<string>(), transcript: new Set<string>(), empty: new Set<string>() };
  for (const path of paths) {
    const files = filesAt(path);
    let isUsable = files.length === 0;
    for (const file of files) {
      const kind = kindOf(file);
      if (kind) found[kind].add(realpathSync(file));
      isUsable ||= kind !== undefined;
    }
    if (isUsable) continue;
    const holds = DISK.kind(resolve(path)) === "folder" ? "holds no" : "is not a";
    throw new UsageError(
      `${path} ${holds} Claude Code transcript or stagefence audit log.`,
      "Both are .jsonl files. Claude Code keeps its transcripts under ~/.claude/projects.",
    );
  }
  return { logs: [...found.log], transcripts: [...found.transcript] };
}

function filesAt(given: string): string[] {
  const path = resolve(given);
  switch (DISK.kind(path)) {
    case "folder":
      return jsonlFilesUnder(path);
    case "file":
      return [path, ...jsonlFilesUnder(`${path.replace(/\.jsonl$/, "")}/subagents`)];
    case "other":
      throw new UsageError(`${given} is not a regular file.`, "Save its contents to a file, and name that.");
    case undefined:
      throw new UsageError(
        `${given} does not exist.`,
        "Name a .jsonl file or a folder of them, or leave the path out.",
      );
  }
}

/** Links to folders are not followed, so the walk ends. */
function jsonlFilesUnder(folder: string): string[] {
  if (DISK.kind(folder) !== "folder") return [];
  return readdirSync(folder, { withFileTypes: true })
    .flatMap((entry) => {
      const path = `${folder}/${entry.name}`;
      if (entry.isDirectory()) return [".git", "node_modules"].includes(entry.name) ? [] : jsonlFilesUnder(path);
      return entry.name.endsWith(".jsonl") && DISK.kind(path) === "file" ? [path] : [];
    })
    .sort();
}

function kindOf(file: string): "log" | "transcript" | "empty" | undefined {
  let seen = 0;
  for (const { text } of linesOf(file)) {
    const value = parseJson(text);
    if (isRecord(value) || isNewerRecord(value)) return "log";
    if (transcriptLine(value)) return "transcript";
    if (++seen === LINES_TO_RECOGNISE) break;
  }
  return seen === 0 ? "empty" : undefined;
}

/** The folder in which a transcript's conversation started. */
export function firstFolderIn(transcript: string): string | undefined {
  for (const { text } of linesOf(transcript)) {
    const cwd = transcriptLine(parseJson(text))?.cwd;
    if (cwd) return cwd;
  }
  return undefined;
}

export function transcriptsFolder({ env, home }: Machine): string {
  return `${env.CLAUDE_CONFIG_DIR || `${home}/.claude`}/projects`;
}

/** The conversations that started in the project or in a folder of it. */
export function projectTranscripts(root: string, machine: Machine): Sources {
  const projects = resolve(transcriptsFolder(machine));
  const name = transcriptFolderName(root);
  const transcripts = DISK.list(projects)
    .filter((other) => other === name || other.startsWith(`${name}-`.slice(0, MAX_FOLDER_NAME)))
    .flatMap((other) => {
      const files = jsonlFilesUnder(`${projects}/${other}`);
      if (other === name) return files;
      // `shop-admin` is the name both of shop/admin and of the project next door.
      const conversations = files.filter((file) => !baseName(file).startsWith("agent-"));
      return conversations.filter((file) => isWithin(firstFolderIn(file) ?? "/", root)).flatMap(filesAt);
    });
  return { logs: [], transcripts: transcripts.filter((file) => kindOf(file) === "transcript") };
}
