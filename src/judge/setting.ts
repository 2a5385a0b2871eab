import type { Effect } from "../model/effect";
import type { Project } from "../model/project";
import type { Mode } from "../model/verdict";
import type { Policy, Stage } from "../policy/policy";
import type { MatchContext } from "../rules/grade";
import type { Note } from "./agents/descent";
import type { Layer, Limits } from "./layer";
import type { NativeSource } from "./native";
import type { HostGuard, Install } from "./protection/guarded";

/** What the sandbox changes for a layer, before any command is confined. */
export interface SandboxView {
  /** Whether a command that the layer does not grant may run in the sandbox. */
  serves(layer: Layer): boolean;
  /** The layer's limits, opened if the effect is a write to scratch. */
  limitsOn(layer: Layer, effect: Effect): Limits;
}

/** All that a verdict depends on besides the call. */
export interface Setting extends Project {
  readonly host: NativeSource;
  /** Whether the host tells a subagent's calls from the main agent's. */
  readonly namesCaller: boolean;
  /** Those of every host, since one client can change another's hooks. */
  readonly guards: readonly HostGuard[];
  readonly install: Install;
  readonly policy: Policy;
  readonly stage: Stage | undefined;
  readonly mode: Mode;
  /** `--audit` was given, which silences every layer but an organisation's. */
  readonly forcedAudit: boolean;
  readonly sandbox?: SandboxView;
  /** Our own record of descent. Nothing when notes may be missing, because they are damaged or cannot be kept. */
  notes(conversation: string): readonly Note[] | undefined;
  /** Runs work that must not outlast the time limit. */
  guard<Result>(work: () => Result): Result;
}

export function matchContext({ root, machine, policy, host }: Setting, cwd?: string): MatchContext {
  return {
    root,
    cwd,
    memory: new Map(),
    machine,
    programs: policy.programs,
    worktrees: host.worktrees && `${root}/${host.worktrees}`,
  };
}
