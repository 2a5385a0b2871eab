import type { Caller } from "../../model/call";
import type { Files, Machine } from "../../model/files";
import { type Fields, isObject, parseJson } from "../../model/json";

export const MAX_META_BYTES = 1024 * 1024;
const AGENT_ID = /^[\w@.-]+$/;

/** An agent that started another. */
export interface Note {
  readonly agent: string;
  /** It is the main agent, so every subagent of the conversation descends from it. */
  readonly main: boolean;
}

/** Our own record of descent, for when the host's undocumented one cannot be read. Neither method throws. */
export interface DescentNotes {
  /** Nothing when notes may be missing, because they are damaged or cannot be kept. */
  read(conversation: string): readonly Note[] | undefined;
  add(conversation: string, note: Note): void;
}

export interface Ancestor {
  readonly type: string;
  /** The type of the agent that it started on the way to the caller, if that is known. */
  readonly child?: string;
  /** Otherwise descent is unknown, and this agent only may be above the caller. */
  readonly certain: boolean;
}

export interface DescentSources {
  readonly machine: Machine;
  readonly notes: DescentNotes;
  /** The `agent` key of the native settings. */
  agentSetting(): string | undefined;
  /** Every type that has limits to hand down. */
  restrictedTypes(): readonly string[];
}

/** The subagents above a caller, as far as the host's meta files tell. */
interface Lineage {
  /** Their types, nearest first. */
  readonly types: readonly string[];
  /** The last of them, or else the caller, is known to be a child of the main agent. */
  readonly complete: boolean;
}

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
function lineageOf({ agentId, transcript }: Caller, files: Files): Lineage {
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

/** Each of `types` started the one before it, and the first started the caller. */
function chainOf(types: readonly string[], caller: string | undefined): Ancestor[] {
  return types.map((type, at) => ({ type, child: types[at - 1] ?? caller, certain: true }));
}

/** No payload of a subagent names the main agent. A skill that the user forks is started by no call, so has no note. */
function mainTypes(noted: readonly Note[], { machine, agentSetting }: DescentSources): string[] {
  const configured = machine.env.CLAUDE_CODE_AGENT || agentSetting();
  const types = noted.filter(({ main }) => main).map(({ agent }) => agent);
  return [...new Set(configured ? [...types, configured] : types)];
}

/** The agents above a caller, nearest first. Where the meta files break off, all that were noted follow. */
export function ancestorsOf(caller: Caller, sources: DescentSources): Ancestor[] {
  if (caller.ancestors !== undefined) return chainOf(caller.ancestors, caller.agentType);
  if (caller.agentId === undefined) return [];
  const { types, complete } = lineageOf(caller, sources.machine.files);
  const noted = caller.conversation === undefined ? undefined : sources.notes.read(caller.conversation);
  const mains = mainTypes(noted ?? [], sources);
  const suspects = complete ? [] : (noted?.map(({ agent }) => agent) ?? sources.restrictedTypes());
  const child = complete ? (types.at(-1) ?? caller.agentType) : undefined;
  return [
    ...chainOf(types, caller.agentType),
    ...[...new Set(suspects)].filter((type) => !mains.includes(type)).map((type) => ({ type, certain: false })),
    ...mains.map((type) => ({ type, child, certain: true })),
  ];
}
