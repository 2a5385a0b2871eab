import { effectsOf } from "../effects/effects";
import type { Call } from "../model/call";
import { attempt, Fault } from "../model/fault";
import { withMemory } from "../model/files";
import type { Mode } from "../model/verdict";
import { conclude, rulingsOn } from "./conclude";
import type { Decision } from "./decision";
import { bindingsOf } from "./layers";
import { faultMessage } from "./message";
import type { Setting } from "./setting";

const STARTS_AGENTS = ["Agent", "Workflow", "Skill"];

/** call → effects → every layer's rulings → one table. What cannot be judged is denied. Nothing is written. */
export function decide(call: Call, given: Setting): Decision {
  const setting = { ...given, machine: withMemory(given.machine) };
  const decision = attempt(() =>
    setting.guard((): Decision => {
      const effects = effectsOf(call, setting.machine, setting.policy.programs);
      const { layers, ancestors, note } = bindingsOf(call, setting);
      const rulings = rulingsOn(effects, layers, setting);
      const conclusion = conclude(effects, layers, rulings, setting);
      return { ...conclusion, ancestors, note: STARTS_AGENTS.includes(call.tool) ? note : undefined };
    }),
  );
  return decision instanceof Fault ? faulted(decision, setting.mode, setting.stage?.name) : decision;
}

export function faulted(fault: Fault, mode: Mode, stage?: string): Decision {
  const nothing = { layers: [], rulings: [], findings: [], ancestors: [] };
  return { ...nothing, verdict: "deny", mode, stage, approved: false, message: faultMessage(fault), fault };
}
