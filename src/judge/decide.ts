import { effectsOf } from "../effects/effects";
import type { Call } from "../model/call";
import { attempt, Fault } from "../model/fault";
import { withMemory } from "../model/files";
import type { Mode } from "../model/verdict";
import { adviceOn } from "./advice";
import { conclude, rulingsOn } from "./conclude";
import type { Decision, Finding } from "./decision";
import type { Layer } from "./layer";
import { bindingsOf } from "./layers";
import { faultMessage } from "./message";
import { withAgentIntents } from "./native";
import { probeFor } from "./probe";
import type { Setting } from "./setting";
import { unnamedAgentLayers } from "./unnamed";

const STARTS_AGENTS = ["Agent", "Workflow", "Skill"];

/** call → effects → every layer's rulings → one table. What cannot be judged is denied. Nothing is written. */
export function decide(call: Call, given: Setting): Decision {
  const setting = { ...given, machine: withMemory(given.machine) };
  const decision = attempt(() =>
    setting.guard((): Decision => {
      const effects = effectsOf(
        withAgentIntents(call, setting.host, setting),
        setting.machine,
        setting.policy.programs,
      );
      const { layers: binding, ancestors, note } = bindingsOf(call, setting);
      const layers = [...binding, ...unnamedAgentLayers(setting)];
      const rulings = [
        ...rulingsOn(effects, layers, setting, call.cwd),
        ...hiddenFromOrganisation(call, layers, setting),
      ];
      const conclusion = conclude(effects, layers, rulings, setting);
      const { verdict, deciding, findings } = conclusion;
      const advice = verdict === "deny" && deciding && adviceOn(deciding, findings, probeFor(layers, call, setting));
      const message = advice ? `${conclusion.message}\nNext: ${advice}` : conclusion.message;
      return { ...conclusion, message, ancestors, note: STARTS_AGENTS.includes(call.tool) ? note : undefined };
    }),
  );
  return decision instanceof Fault ? faulted(decision, setting.mode, setting.stage?.name) : decision;
}

/** A project's specs could hide a command from an organisation's rules, so these also see the call without them. */
function hiddenFromOrganisation(call: Call, layers: readonly Layer[], setting: Setting): Finding[] {
  const { policy, machine } = setting;
  const programs = policy.organisation?.programs;
  if (!programs || Object.keys(policy.programs).every((name) => Object.hasOwn(programs, name))) return [];
  const own = { ...setting, policy: { ...policy, programs } };
  const rulings = rulingsOn(effectsOf(call, machine, programs), layers, own, call.cwd);
  return rulings.filter(({ verdict, layer }) => verdict !== "allow" && layer?.kind === "organisation");
}

export function faulted(fault: Fault, mode: Mode, stage?: string): Decision {
  const nothing = { layers: [], rulings: [], findings: [], ancestors: [] };
  return { ...nothing, verdict: "deny", mode, stage, approved: false, message: faultMessage(fault), fault };
}
