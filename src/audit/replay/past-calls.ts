import type { RecordedCall } from "../../hosts/transcripts";
import type { Call } from "../../model/call";
import { Fault } from "../../model/fault";
import type { Machine } from "../../model/files";
import { callFor } from "../../rules/calls";
import { takesCommand } from "../../rules/tools";
import { hostOf } from "../log/describe";
import { recordsIn, type SkippedLine } from "../log/reader";
import type { LogRecord } from "../log/record";
import { REDACTED } from "../redact/secrets";
import { movedCall, type Relocation, recordedRoot, relocation } from "./relocate";
import { type Sources, TRANSCRIPT_READERS, transcriptFiles } from "./sources";

/** Takes the place of a redacted secret, since the marker's brackets would be read as a glob. */
export const SECRET_STAND_IN = "__REDACTED__";

/** A call that was made once, moved into today's project. */
export interface PastCall extends Pick<LogRecord, "time" | "tool" | "agent" | "agentId" | "host" | "user" | "machine"> {
  /** Absent when what was recorded is no valid call. */
  readonly call: Call | undefined;
  /** For a call from the audit log. */
  readonly logged?: LogRecord;
  readonly file: string;
}

export interface Today {
  readonly root: string;
  readonly machine: Machine;
  skip(line: SkippedLine): void;
}

/** Each call once, though a resumed conversation copies its past, and a parent may echo its subagents. */
export function* pastCalls({ transcripts, log }: Sources, { root, machine, skip }: Today): Generator<PastCall> {
  const seen = new Set<string | undefined>();
  const moves = new Map<string, Relocation>();
  const moved = (call: () => Call, start: string, rootOf: () => string): Call | undefined => {
    const move = moves.get(start) ?? relocation(rootOf(), root, machine.home);
    moves.set(start, move);
    try {
      return movedCall(call(), move);
    } catch (error) {
      if (error instanceof Fault) return undefined;
      throw error;
    }
  };
  const fromTranscript = ({ call: recorded, startFolder, caller, ...rest }: RecordedCall, host: string): PastCall => {
    const start = startFolder ?? root;
    const call = moved(recorded, start, () => recordedRoot(start, root, machine));
    return {
      call: call && startFolder === undefined && call.cwd === "/" ? { ...call, cwd: root } : call,
      time: new Date(rest.time ?? "").toJSON() ?? "",
      tool: call?.tool ?? rest.tool,
      agent: caller.agentType,
      agentId: caller.agentId,
      file: rest.file,
      host,
    };
  };
  for (const reader of TRANSCRIPT_READERS) {
    const own = transcripts.filter((transcript) => transcript.reader === reader).map(({ file }) => file);
    for (const recorded of reader.callsIn(own, transcriptFiles(machine, skip))) {
      if (seen.has(recorded.id)) continue;
      if (recorded.id !== undefined) seen.add(recorded.id);
      yield fromTranscript(recorded, reader.host);
    }
  }
  for (const file of log.files) {
    for (const logged of recordsIn(file, skip)) {
      if (seen.has(logged.callId)) continue;
      const from = logged.root ?? root;
      const isCall = logged.tool !== "" && logged.fault !== "payload";
      const call = isCall
        ? moved(
            () => loggedCall(logged, from),
            `log:${from}`,
            () => from,
          )
        : undefined;
      yield { ...logged, call, logged, file };
    }
  }
}

function loggedCall(logged: LogRecord, root: string): Call {
  const subject = logged.subject.replaceAll(REDACTED, SECRET_STAND_IN);
  const context = {
    id: logged.callId,
    conversation: logged.conversation,
    agentType: logged.agent,
    agentId: logged.agentId,
    ancestors: logged.ancestors ?? [],
    cwd: logged.cwd?.startsWith("/") ? logged.cwd : root,
  };
  const call = callFor(logged.tool, subject, context);
  if (hostOf(logged) === "claude-code" || takesCommand(logged.tool)) return call;
  // Other hosts' tools may take several paths or URLs, which are logged as one list.
  return { ...call, intents: subject.split(", ").flatMap((one) => callFor(logged.tool, one, context).intents) };
}
