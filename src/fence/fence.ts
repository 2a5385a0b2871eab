import { decide, type Setting } from "../judge/decide";
import type { Decision } from "../judge/decision";
import type { Call } from "../model/call";
import type { Environment } from "../model/files";
import { loadPolicy } from "../policy/file/load";
import { hookInstall, stateFolder } from "../state/folders";
import { descentNotes } from "../state/notes";
import { type ChosenStage, chooseStage } from "../state/stage";
import { withDeadline } from "../system/deadline";
import { thisMachine, withSteadyDisk } from "../system/disk";

export interface FenceOptions {
  /** Where the search for a policy starts, unless `CLAUDE_PROJECT_DIR` is set. */
  readonly cwd: string;
  readonly env?: Environment;
  /** Overrides every other way of choosing the stage. */
  readonly stage?: string;
  /** Overrides the policy's mode. */
  readonly audit?: boolean;
  /** Uses this policy file instead of searching for one. */
  readonly policyFile?: string;
  /** The calls are really being made, so restricted agents that start others are noted. */
  readonly live?: boolean;
}

/** A project's policy, opened on this machine. */
export interface Fence extends Setting {
  readonly chosen: ChosenStage | undefined;
  readonly stateFolder: string;
  /** Never throws: a call that cannot be judged is denied, with its `fault`. */
  decide(call: Call): Decision;
}

/** Throws a `Fault` if the policy is broken or the stage is unknown. */
export function openFence(options: FenceOptions): Fence {
  const machine = thisMachine(options.env);
  const policy = loadPolicy(machine.env.CLAUDE_PROJECT_DIR || options.cwd, machine, options.policyFile);
  const folder = stateFolder(machine, policy.root);
  const chosen = chooseStage(options.stage, machine, policy);
  const setting: Setting = {
    policy,
    machine,
    stage: chosen && policy.stage(chosen.name),
    mode: options.audit ? "audit" : policy.mode,
    forcedAudit: options.audit === true,
    notes: descentNotes(folder, options.live === true),
    install: hookInstall(machine),
    guard: withDeadline,
  };
  return { ...setting, chosen, stateFolder: folder, decide: (call) => withSteadyDisk(() => decide(call, setting)) };
}
