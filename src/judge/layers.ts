import type { CallContext } from "../model/call";
import { once } from "../model/once";
import type { Policy } from "../policy/policy";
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

/** The layers that the policy files give to everyone: the top-level lists and the active stage. */
function policyLayers({ policy, stage }: Setting): Layer[] {
  const { organisation, user } = policy;
  const layers: Layer[] = [];
  const add = (
    heading: Omit<Layer, "limits">,
    { deny, ask }: Pick<Policy, "deny" | "ask">,
    vouchers: readonly Rule[] = [],
  ): void => {
    layers.push({ ...heading, limits: { form: "deny", deny, ask, vouchers: () => vouchers } });
  };
  if (organisation)
    add({ kind: "organisation", name: "the organisation's policy", mode: organisation.mode }, organisation);
  if (policy.deny.length + policy.ask.length > 0) {
    add(
      { kind: "policy", name: policy.ask.length > 0 ? "the policy's top-level rules" : "the policy's deny list" },
      policy,
      stage?.allow,
    );
  }
  if (user)
    add(
      {
        kind: "user-policy",
        name: user.ask.length > 0 ? "the user's own rules" : "the user's own deny list",
        mode: user.mode,
      },
      user,
    );
  if (stage) {
    const { name, unattended } = stage;
    layers.push({ kind: "stage", name: `stage "${name}"`, unattended, limits: { form: "stage", rules: stage } });
  }
  return layers;
}
