import type { Caller } from "../../model/call";
import type { Policy } from "../../policy/policy";
import type { NativeLimits } from "../native";

/** An agent that started another: our own record of descent, for when the host's cannot be read. */
export interface Note {
  readonly agent: string;
  /** It is the main agent, so every subagent of the conversation descends from it. */
  readonly main: boolean;
}

export interface Ancestor {
  readonly type: string;
  /** The type of the agent that it started on the way to the caller, if that is known. */
  readonly child?: string;
  /** Otherwise descent is unknown, and this agent only may be above the caller. */
  readonly certain: boolean;
}

interface OwnRecords {
  readonly policy: Policy;
  notes(conversation: string): readonly Note[] | undefined;
}

/** Each of `types` started the one before it, and the first started the caller. */
function chainOf(types: readonly string[], caller: string | undefined): Ancestor[] {
  return types.map((type, at) => ({ type, child: types[at - 1] ?? caller, certain: true }));
}

/** No payload of a subagent names the main agent. A skill that the user forks is started by no call, so has no note. */
function mainTypes(noted: readonly Note[], configured: string | undefined): string[] {
  const types = noted.filter(({ main }) => main).map(({ agent }) => agent);
  return [...new Set(configured ? [...types, configured] : types)];
}

/** The agents above a caller, nearest first. Where the host's records break off, all that were noted follow. */
export function ancestorsOf(caller: Caller, native: NativeLimits, { policy, notes }: OwnRecords): Ancestor[] {
  if (caller.ancestors !== undefined) return chainOf(caller.ancestors, caller.agentType);
  if (caller.agentId === undefined) return [];
  const { types, complete } = native.lineage(caller);
  const noted = caller.conversation === undefined ? undefined : notes(caller.conversation);
  const mains = mainTypes(noted ?? [], native.mainAgent());
  const suspects = complete
    ? []
    : (noted?.map(({ agent }) => agent) ?? [...policy.agents.keys(), ...native.limitedAgents()]);
  const child = complete ? (types.at(-1) ?? caller.agentType) : undefined;
  return [
    ...chainOf(types, caller.agentType),
    ...[...new Set(suspects)].filter((type) => !mains.includes(type)).map((type) => ({ type, certain: false })),
    ...mains.map((type) => ({ type, child, certain: true })),
  ];
}
