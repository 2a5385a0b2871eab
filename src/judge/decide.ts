import { effectsOf } from "../effects/effects";
import type { Call } from "../model/call";
import { asFault, type Fault } from "../model/fault";
import type { Machine } from "../model/files";
import type { Mode } from "../model/verdict";
import type { Policy, Stage } from "../policy/policy";
import { type DescentNotes, hostLayers, type Install } from "./agents/layers";
import { conclude } from "./conclude";
import type { Decision } from "./decision";
import { policyLayers } from "./layers";
import { faultMessage } from "./message";

/** All that a verdict depends on besides the call. */
export interface Setting {
  readonly policy: Policy;
  readonly machine: Machine;
  readonly stage: Stage | undefined;
  readonly mode: Mode;
  /** `--audit` was given, which silences even a layer that has a mode of its own. */
  readonly forcedAudit: boolean;
  readonly notes: DescentNotes;
  readonly install: Install;
  /** Runs work that must not outlast the time limit. */
  guard<Result>(work: () => Result): Result;
}

/** call → effects → a verdict per layer → the strictest. What cannot be judged is denied. */
export function decide(call: Call, setting: Setting): Decision {
  const { policy, machine, stage } = setting;
  try {
    return setting.guard(() => {
      const effects = effectsOf(call, machine, policy.programs);
      const { layers, ancestors } = hostLayers(call, setting);
      return { ...conclude(effects, [...policyLayers(policy, stage, machine), ...layers], setting), ancestors };
    });
  } catch (error) {
    return faulted(asFault(error), setting.mode, stage?.name);
  }
}

export function faulted(fault: Fault, mode: Mode, stage?: string): Decision {
  return {
    verdict: "deny",
    mode,
    stage,
    approved: false,
    message: faultMessage(fault),
    findings: [],
    fault,
    ancestors: [],
  };
}
