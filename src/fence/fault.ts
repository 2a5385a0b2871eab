import { effectsOf } from "../effects/effects";
import type { HookFlags } from "../hosts/host";
import { faulted } from "../judge/decide";
import type { Decision, Finding } from "../judge/decision";
import { isRepair } from "../judge/repair";
import type { Call } from "../model/call";
import { attempt, Fault } from "../model/fault";
import type { Machine } from "../model/files";
import type { Mode } from "../model/verdict";
import type { Policy } from "../policy/policy";
import { withDeadline } from "../system/deadline";
import { ORGANISATION_FILE } from "../system/organisation";

/** A call that cannot be judged is denied. But one that may repair a broken policy is put to the user. */
export function afterFault(
  fault: Fault,
  call: Call | undefined,
  policy: Policy | undefined,
  machine: Machine,
  flags: HookFlags,
): Decision {
  const decision = faulted(fault, flags.audit ? "audit" : (policy?.mode ?? "enforce"), flags.stage);
  if (!call || (fault.kind !== "policy" && fault.kind !== "stage")) return decision;
  const effects = attempt(() => withDeadline(() => effectsOf(call, machine)));
  if (effects instanceof Fault || !isRepair(effects, [...fault.files, ...(policy?.file ? [policy.file] : [])])) {
    return decision;
  }
  const message = `stagefence: the policy cannot be used, and this call may repair it.\n${decision.message.replace(/^.*\n/, "")}`;
  const findings = effects.map((effect): Finding => ({ verdict: "ask", basis: "default", effect }));
  return { ...decision, verdict: "ask", message, findings };
}

/** What fails open is logged as not enforced. Under an organisation's rules nothing does, or a fault would lift them. */
export function modeOfFault(mode: Mode, { failOpen }: HookFlags, { files }: Machine): Mode {
  if (files.kind(ORGANISATION_FILE) !== undefined) return "enforce";
  return failOpen ? "audit" : mode;
}
