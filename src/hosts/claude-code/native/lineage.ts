import type { Lineage } from "../../../judge/native";
import type { Caller } from "../../../model/call";
import type { Files } from "../../../model/files";
import { type Fields, isObject, parseJson } from "../../../model/json";

export const MAX_META_BYTES = 1024 * 1024;
const AGENT_ID = /^[\w@.-]+$/;

function readMeta(agentId: string, transcript: string, files: Files): Fields | undefined {
  if (!AGENT_ID.test(agentId)) return undefined;
  const folder = `${transcript.replace(/\.jsonl$/, "")}/subagents`;
  const name = `agent-${agentId}.meta.json`;
  const path =
    files.kind(`${folder}/${name}`) === undefined
      ? files
          .list(`${folder}/workflows`)
          .map((run) => `${folder}/workflows/${run}/${name}`)
          .find((candidate) => files.kind(candidate) !== undefined)
      : `${folder}/${name}`;
  const meta = path === undefined ? undefined : parseJson(files.text(path, MAX_META_BYTES));
  return isObject(meta) ? meta : undefined;
}

/** Having no parent proves nothing by itself, since the host may rename that field. Its depth must agree. */
export function lineageOf({ agentId, transcript }: Caller, files: Files): Lineage {
  const types: string[] = [];
  const seen = new Set<string>();
  for (let id: unknown = agentId; transcript !== undefined && typeof id === "string" && !seen.has(id); ) {
    const meta = readMeta(id, transcript, files);
    if (meta === undefined) break;
    if (seen.size > 0) {
      if (typeof meta.agentType !== "string") break;
      types.push(meta.agentType);
    }
    if (meta.parentAgentId == null) return { types, complete: meta.spawnDepth === 1 };
    seen.add(id);
    id = meta.parentAgentId;
  }
  return { types, complete: false };
}
