import type { Call, CallContext, Caller } from "../model/call";
import type { Project } from "../model/project";
import type { Rule } from "../rules/rule";
import type { OnlyLimits } from "./layer";

/** The subagents above a caller, as far as the host's own records tell. */
export interface Lineage {
  /** Their types, nearest first. */
  readonly types: readonly string[];
  /** The last of them, or else the caller, is known to be a child of the main agent. */
  readonly complete: boolean;
}

/** What one file that defines an agent says of its tools. */
export interface AgentLimits {
  /** These bind the agents that it starts, too. */
  readonly disallowed: readonly Rule[];
  readonly only?: OnlyLimits;
  /** Starting it makes a worktree and a branch. */
  readonly makesWorktree?: boolean;
}

/** What a host's own files say: data, never verdicts. Each part is read when it is first asked for. */
export interface NativeLimits {
  /** `name` completes "Denied by …". */
  denyLists(): readonly { readonly name: string; readonly rules: readonly Rule[] }[];
  /** They grant nothing here, but may vouch for a script of the repository. */
  allowRules(): readonly Rule[];
  agent(type: string): readonly AgentLimits[];
  /** Every type of agent that has limits to hand down. */
  limitedAgents(): readonly string[];
  /** The type that the main agent is set to run as. */
  mainAgent(): string | undefined;
  lineage(caller: Caller): Lineage;
  /** The folder of the project in which the client is set to keep its plans. */
  plansFolder?(): string | undefined;
}

/** For a host that has no such files, or to fill in what one lacks. */
export const NO_NATIVE_LIMITS: NativeLimits = {
  denyLists: () => [],
  allowRules: () => [],
  agent: () => [],
  limitedAgents: () => [],
  mainAgent: () => undefined,
  lineage: () => ({ types: [], complete: false }),
};

/** As much of a host as a verdict depends on. */
export interface NativeSource {
  limits(project: Project, caller?: CallContext): NativeLimits;
  /** The folder in which it makes worktrees, from the project's root. */
  readonly worktrees?: string;
}

/** The call, with what the definition of the agent that it starts adds to it. */
export function withAgentIntents(call: Call, host: NativeSource, project: Project): Call {
  const definitions = call.tool === "Agent" ? host.limits(project, call).agent(call.subject || "general-purpose") : [];
  if (!definitions.some(({ makesWorktree }) => makesWorktree)) return call;
  return { ...call, intents: [...call.intents, { kind: "tool", name: "EnterWorktree" }] };
}
