import { recordsIn, type SkippedLine } from "../../audit/log/reader";
import type { LogRecord } from "../../audit/log/record";
import { REDACTED } from "../../audit/redact/secrets";
import {
  mayTellOfAgents,
  metaClue,
  type TranscriptLine,
  transcriptLine,
} from "../../hosts/claude-code/transcripts/line";
import { Roster } from "../../hosts/claude-code/transcripts/roster";
import { callFor, callOf } from "../../hosts/claude-code/wire/tools";
import { MAX_META_BYTES } from "../../judge/agents/descent";
import type { Call } from "../../model/call";
import { Fault } from "../../model/fault";
import type { Machine } from "../../model/files";
import { parseJson } from "../../model/json";
import { baseName } from "../../model/path";
import { takesCommand } from "../../rules/tools";
import { linesOf } from "../../system/lines";
import { firstFolderIn, type Sources } from "../log/sources";
import { type Relocation, recordedRoot, relocation } from "./relocate";

const PATH_FIELDS = ["file_path", "notebook_path", "path"];

/** Takes the place of a redacted secret, since the marker's brackets would be read as a glob. */
export const SECRET_STAND_IN = "__REDACTED__";

/** A call that was made once, moved into today's project. */
export interface PastCall extends Pick<LogRecord, "time" | "tool" | "agent" | "agentId"> {
  /** Absent when what was recorded is no valid call. */
  readonly call: Call | undefined;
  /** For a call from the audit log. */
  readonly logged?: LogRecord;
  /** Which of the files it is from, counting from 1. */
  readonly fileNumber: number;
}

export interface Today {
  readonly root: string;
  readonly machine: Machine;
  skip(line: SkippedLine): void;
}

/** Each call once, though a resumed conversation copies its past, and a parent may echo its subagents. */
export function* pastCalls({ transcripts, logs }: Sources, today: Today): Generator<PastCall> {
  const seen = new Set<string>();
  const roster = rosterOf(transcripts, today.machine);
  const moves = new Map<string, Relocation>();
  const moveFrom = (key: string, from: () => string): Relocation => {
    const move = moves.get(key) ?? relocation(from(), today.root, today.machine.home);
    moves.set(key, move);
    return move;
  };
  let fileNumber = 0;
  // Main agents first: a forked or compacting subagent's file repeats calls that are not its own.
  for (const file of transcripts.toSorted(
    (left, right) => Number(isSubagentFile(left)) - Number(isSubagentFile(right)),
  )) {
    fileNumber++;
    const conversation = conversationFileOf(file, today.machine);
    const move = moveFrom(conversation, () =>
      recordedRoot(firstFolderIn(conversation) ?? today.root, today.root, today.machine),
    );
    for (const line of linesWithCalls(file, today)) {
      const caller = roster.callerOf(line);
      const cwd = move.path(line.cwd ?? today.root);
      for (const { id, tool, input } of line.uses) {
        if (id !== undefined && seen.has(id)) continue;
        if (id !== undefined) seen.add(id);
        const call = valid(() => callOf(tool, movedInput(input, move), { ...caller, id, cwd }));
        const time = new Date(line.time ?? "").toJSON() ?? "";
        yield { call, time, tool: call?.tool ?? tool, agent: caller.agentType, agentId: caller.agentId, fileNumber };
      }
    }
  }
  for (const file of logs) {
    fileNumber++;
    for (const logged of recordsIn(file, today.skip)) {
      if (logged.callId !== undefined && seen.has(logged.callId)) continue;
      const { time, tool, agent, agentId, root = today.root } = logged;
      const call = loggedCall(
        logged,
        moveFrom(root, () => root),
        today.root,
      );
      yield { call, logged, time, tool, agent, agentId, fileNumber };
    }
  }
}

function* linesWithCalls(file: string, { skip }: Today): Generator<TranscriptLine> {
  for (const { text, number } of linesOf(file)) {
    // Most of a transcript is results and prose, which need no parsing.
    if (text?.startsWith("{") && text.endsWith("}") && !text.includes('"tool_use"')) continue;
    const value = parseJson(text);
    if (value === undefined) skip({ file, line: number, why: "damaged" });
    const line = transcriptLine(value);
    if (line && line.uses.length > 0) yield line;
  }
}

function isSubagentFile(file: string): boolean {
  return baseName(file).startsWith("agent-");
}

/** The main agent's transcript, if it is there; else the file itself. */
function conversationFileOf(file: string, { files }: Machine): string {
  const end = file.lastIndexOf("/subagents/");
  const main = `${file.slice(0, end)}.jsonl`;
  return end !== -1 && files.kind(main) === "file" ? main : file;
}

function rosterOf(transcripts: readonly string[], machine: Machine): Roster {
  const roster = new Roster();
  for (const file of transcripts.filter(isSubagentFile)) {
    const stem = file.replace(/\.jsonl$/, "");
    const meta = parseJson(machine.files.text(`${stem}.meta.json`, MAX_META_BYTES));
    const clue = metaClue(baseName(stem).slice("agent-".length), meta);
    if (clue) roster.noteClue(clue);
  }
  for (const file of new Set([...transcripts.map((file) => conversationFileOf(file, machine)), ...transcripts])) {
    for (const { text } of linesOf(file)) {
      const line = text !== undefined && mayTellOfAgents(text) ? transcriptLine(parseJson(text)) : undefined;
      if (line) roster.noteLine(line);
    }
  }
  return roster;
}

function movedInput(input: Readonly<Record<string, unknown>>, move: Relocation): Record<string, unknown> {
  const moved = { ...input };
  if (typeof input.command === "string") moved.command = move.command(input.command);
  for (const field of PATH_FIELDS) {
    const path = input[field];
    if (typeof path === "string") moved[field] = move.path(path);
  }
  return moved;
}

function loggedCall(logged: LogRecord, move: Relocation, root: string): Call | undefined {
  if (logged.tool === "" || logged.fault === "payload") return undefined;
  const subject = logged.subject.replaceAll(REDACTED, SECRET_STAND_IN);
  return valid(() =>
    callFor(logged.tool, takesCommand(logged.tool) ? move.command(subject) : move.path(subject), {
      id: logged.callId,
      conversation: logged.conversation,
      agentType: logged.agent,
      agentId: logged.agentId,
      ancestors: logged.ancestors ?? [],
      cwd: move.path(logged.cwd?.startsWith("/") ? logged.cwd : root),
    }),
  );
}

function valid(make: () => Call): Call | undefined {
  try {
    return make();
  } catch (error) {
    if (error instanceof Fault) return undefined;
    throw error;
  }
}
