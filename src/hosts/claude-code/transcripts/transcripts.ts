import type { Machine } from "../../../model/files";
import { parseJson } from "../../../model/json";
import { baseName, isWithin } from "../../../model/path";
import type { RecordedCall, TranscriptFiles, Transcripts } from "../../transcripts";
import { MAX_META_BYTES } from "../native/lineage";
import { configFolder } from "../native/settings";
import { callOf } from "../wire/tools";
import { mayTellOfAgents, metaClue, type TranscriptLine, transcriptFolderName, transcriptLine } from "./line";
import { Roster } from "./roster";

/** Claude Code cuts a longer folder name here, and adds a hash. */
const MAX_FOLDER_NAME = 200;

export const CLAUDE_CODE_TRANSCRIPTS: Transcripts = {
  host: "claude-code",
  folder,
  recognises: (line) => transcriptLine(line) !== undefined,
  ofProject,
  companions,
  callsIn,
};

function folder(machine: Machine): string {
  return `${configFolder(machine)}/projects`;
}

function companions(file: string, files: TranscriptFiles): string[] {
  return files.under(`${file.replace(/\.jsonl$/, "")}/subagents`);
}

function ofProject(root: string, files: TranscriptFiles): string[] {
  const projects = folder(files.machine);
  const name = transcriptFolderName(root);
  return files.machine.files
    .list(projects)
    .filter((other) => other === name || other.startsWith(`${name}-`.slice(0, MAX_FOLDER_NAME)))
    .flatMap((other) => {
      const all = files.under(`${projects}/${other}`);
      if (other === name) return all;
      // `shop-admin` is the name both of shop/admin and of the project next door.
      return all
        .filter((file) => !isSubagentFile(file) && isWithin(startFolderOf(file, files) ?? "/", root))
        .flatMap((file) => [file, ...companions(file, files)]);
    });
}

function* callsIn(transcripts: readonly string[], files: TranscriptFiles): Generator<RecordedCall> {
  const roster = rosterOf(transcripts, files);
  // Main agents first: a forked or compacting subagent's file repeats calls that are not its own.
  for (const file of [...transcripts.filter((one) => !isSubagentFile(one)), ...transcripts.filter(isSubagentFile)]) {
    const startFolder = startFolderOf(conversationFileOf(file, files), files);
    for (const line of linesWithCalls(file, files)) {
      const caller = roster.callerOf(line);
      const cwd = line.cwd ?? startFolder ?? "/";
      for (const { id, tool, input } of line.uses) {
        const call = (): ReturnType<RecordedCall["call"]> => callOf(tool, input, { ...caller, id, cwd });
        yield { file, time: line.time, startFolder, id, tool, caller, call };
      }
    }
  }
}

function startFolderOf(transcript: string, files: TranscriptFiles): string | undefined {
  for (const { text } of files.lines(transcript)) {
    const cwd = transcriptLine(parseJson(text))?.cwd;
    if (cwd) return cwd;
  }
  return undefined;
}

function* linesWithCalls(file: string, files: TranscriptFiles): Generator<TranscriptLine> {
  for (const { text, number } of files.lines(file)) {
    // Most of a transcript is results and prose, which need no parsing.
    if (text?.startsWith("{") && text.endsWith("}") && !text.includes('"tool_use"')) continue;
    const value = parseJson(text);
    if (value === undefined) files.damaged(file, number);
    const line = transcriptLine(value);
    if (line && line.uses.length > 0) yield line;
  }
}

function isSubagentFile(file: string): boolean {
  return baseName(file).startsWith("agent-");
}

/** The main agent's transcript, if it is there; else the file itself. */
function conversationFileOf(file: string, { machine }: TranscriptFiles): string {
  const end = file.lastIndexOf("/subagents/");
  const main = `${file.slice(0, end)}.jsonl`;
  return end !== -1 && machine.files.kind(main) === "file" ? main : file;
}

function rosterOf(transcripts: readonly string[], files: TranscriptFiles): Roster {
  const roster = new Roster();
  for (const file of transcripts.filter(isSubagentFile)) {
    const stem = file.replace(/\.jsonl$/, "");
    const meta = parseJson(files.machine.files.text(`${stem}.meta.json`, MAX_META_BYTES));
    const clue = metaClue(baseName(stem).slice("agent-".length), meta);
    if (clue) roster.noteClue(clue);
  }
  for (const file of new Set([...transcripts.map((file) => conversationFileOf(file, files)), ...transcripts])) {
    for (const { text } of files.lines(file)) {
      const line = text !== undefined && mayTellOfAgents(text) ? transcriptLine(parseJson(text)) : undefined;
      if (line) roster.noteLine(line);
    }
  }
  return roster;
}
