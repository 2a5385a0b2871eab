// Each agent has a transcript of its own, whose first line says which agent started it.
import type { Lineage } from "../../judge/native";
import type { Files } from "../../model/files";
import { fieldsOf, parseJson } from "../../model/json";
import { parentOf } from "../../model/path";
import { DEFAULT_AGENT } from "./tools";

/** A larger one would slow every call. The descent that stagefence notes itself then serves. */
const MAX_TRANSCRIPT_BYTES = 16 * 1024 * 1024;

export interface Thread {
  readonly id: string;
  /** The main agent's id. */
  readonly conversation: string;
  readonly folder: string;
  /** Absent for the main agent. */
  readonly spawn?: { readonly type: string; readonly parent: string; readonly depth: unknown };
}

/** Nothing for any other line. */
export function threadIn(line: unknown): Thread | undefined {
  const { type, payload } = fieldsOf(line);
  const { id, session_id: main, cwd: folder, source } = fieldsOf(payload);
  if (type !== "session_meta" || typeof id !== "string" || typeof folder !== "string") return undefined;
  const thread = { id, folder, conversation: typeof main === "string" ? main : id };
  const {
    parent_thread_id: parent,
    agent_role: role,
    depth,
  } = fieldsOf(fieldsOf(fieldsOf(source).subagent).thread_spawn);
  if (typeof parent !== "string") return thread;
  return { ...thread, spawn: { type: typeof role === "string" ? role : DEFAULT_AGENT, parent, depth } };
}

function threadAt(transcript: string, files: Files): Thread | undefined {
  const bytes = files.bytes(transcript, MAX_TRANSCRIPT_BYTES);
  return bytes && threadIn(parseJson(new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0x0a)))));
}

/** The subagents above one, nearest first. */
export function lineageOf(thread: Thread | undefined, threadOf: (id: string) => Thread | undefined): Lineage {
  const types: string[] = [];
  let spawn = thread?.spawn;
  while (typeof spawn?.depth === "number" && spawn.depth > 1) {
    const above = threadOf(spawn.parent)?.spawn;
    if (above?.depth !== spawn.depth - 1) break;
    types.push(above.type);
    spawn = above;
  }
  return { types, complete: spawn?.depth === 1 };
}

/** Transcripts are filed by day, so the trail ends at an agent that was started before midnight. */
export function liveLineage(transcript: string, agentId: string | undefined, files: Files): Lineage {
  const folder = parentOf(transcript);
  const own = threadAt(transcript, files);
  return lineageOf(own?.id === agentId ? own : undefined, (id) => {
    const name = files.list(folder).find((entry) => entry.endsWith(`-${id}.jsonl`));
    return name === undefined ? undefined : threadAt(`${folder}/${name}`, files);
  });
}
