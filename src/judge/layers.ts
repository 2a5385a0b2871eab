import type { CallContext } from "../model/call";
import { once } from "../model/once";
import type { Rule } from "../rules/rule";
import { ancestorsOf, type Note } from "./agents/descent";
import { type AgentSources, callerLayers, inheritedLayers } from "./agents/layers";
import type { Layer } from "./layer";
import type { NativeLimits } from "./native";
import { guardedBy } from "./protection/guarded";
import type { Setting } from "./setting";

/** All that binds one caller. */
export interface Bindings {
  readonly layers: readonly Layer[];
  /** The types of the agents above the caller, nearest first. Where descent is unknown, all that may be. */
  readonly ancestors: readonly string[];
  /** What to record when it starts an agent, if it has limits to hand down. */
  readonly note?: Note;
}

export function bindingsOf(caller: CallContext, setting: Setting): Bindings {
  const { policy, stage } = setting;
  const native = inheritedFrom(setting.host.limits(setting), setting);
  const vouchers = once(() => [...(stage?.allow ?? []), ...native.allowRules()]);
  const sources: AgentSources = { policy, native, vouchers };
  const ancestors = ancestorsOf(caller, native, setting);
  const { agentType, agentId } = caller;
  const { handedDown = [], own = [] } = agentType === undefined ? {} : callerLayers(agentType, sources);
  const guarded = guardedBy(setting, caller.cwd);
  return {
    layers: [
      ...policyLayers(setting),
      { kind: "self-protection", name: "self-protection", limits: { form: "protection", guarded } },
      ...native.denyLists().map(({ name, rules }) => denyLayer({ kind: "settings", name }, rules, vouchers)),
      ...handedDown,
      ...own,
      ...inheritedLayers(ancestors, sources),
    ],
    ancestors: ancestors.map(({ type }) => type),
    note: agentType !== undefined && handedDown.length > 0 ? { agent: agentType, main: !agentId } : undefined,
  };
}

/** The host's limits, less those that the policy's `inherit` leaves out. */
function inheritedFrom(native: NativeLimits, { policy: { inherit } }: Setting): NativeLimits {
  return {
    ...native,
    ...(inherit.settings ? {} : { denyLists: () => [] }),
    ...(inherit.frontmatter ? {} : { agent: () => [], limitedAgents: () => [] }),
  };
}

function denyLayer(heading: Omit<Layer, "limits">, deny: readonly Rule[], vouchers: () => readonly Rule[]): Layer {
  return { ...heading, limits: { form: "deny", deny, vouchers } };
}

/** The layers that the policy files give to everyone: the top-level deny lists and the active stage. */
function policyLayers({ policy: { deny, user }, stage }: Setting): Layer[] {
  const layers: Layer[] = [];
  if (deny.length > 0) {
    layers.push(denyLayer({ kind: "policy", name: "the policy's deny list" }, deny, () => stage?.allow ?? []));
  }
  if (user) {
    layers.push(
      denyLayer({ kind: "user-policy", name: "the user's own deny list", mode: user.mode }, user.deny, () => []),
    );
  }
  if (stage) {
    const { name, unattended } = stage;
    layers.push({ kind: "stage", name: `stage "${name}"`, unattended, limits: { form: "stage", rules: stage } });
  }
  return layers;
}
