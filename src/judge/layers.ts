import type { CallContext } from "../model/call";
import { once } from "../model/once";
import { isWithin, shownFrom } from "../model/path";
import type { Policy } from "../policy/policy";
import type { Rule } from "../rules/rule";
import { ancestorsOf, type Note } from "./agents/descent";
import { type AgentSources, callerLayers, inheritedLayers } from "./agents/layers";
import type { Layer } from "./layer";
import type { NativeLimits } from "./native";
import { guardedBy } from "./protection/guarded";
import type { Setting } from "./setting";

type TopLevel = Pick<Policy, "deny" | "ask">;

const PLANS_RULE = "Edit(/.claude/plans/**)";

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
  const native = inheritedFrom(setting.host.limits(setting, caller), setting);
  const vouchers = once(() => [...(stage?.allow ?? []), ...native.allowRules()]);
  const sources: AgentSources = { policy, native, vouchers };
  const ancestors = ancestorsOf(caller, native, setting);
  const { agentType, agentId } = caller;
  const { handedDown = [], own = [] } = agentType === undefined ? {} : callerLayers(agentType, sources);
  const guarded = guardedBy(setting, caller.cwd);
  const layers: Layer[] = [
    ...policyLayers(setting),
    { kind: "self-protection", name: "self-protection", limits: { form: "protection", guarded } },
    ...native.denyLists().map(({ name, rules }) => denyLayer({ kind: "settings", name }, rules, vouchers)),
    ...handedDown,
    ...own,
    ...inheritedLayers(ancestors, sources),
  ];
  return {
    layers: layers.map((layer) => withPlansFolder(layer, native, setting.root)),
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
  const listName = (owner: string, { ask }: TopLevel): string => `${owner} ${ask.length > 0 ? "rules" : "deny list"}`;
  const layers: Layer[] = [];
  const add = (heading: Omit<Layer, "limits">, { deny, ask }: TopLevel, vouchers: readonly Rule[] = []): void => {
    layers.push({ ...heading, limits: { form: "deny", deny, ask, vouchers: () => vouchers } });
  };
  if (organisation) add({ kind: "organisation", name: "the organisation's policy", mode: "enforce" }, organisation);
  if (policy.deny.length + policy.ask.length > 0) {
    add({ kind: "policy", name: listName("the policy's", policy) }, policy, stage?.allow);
  }
  if (user) add({ kind: "user-policy", name: listName("the user's own", user), mode: user.mode }, user);
  if (stage) {
    const { name, unattended } = stage;
    layers.push({ kind: "stage", name: `stage "${name}"`, unattended, limits: { form: "stage", rules: stage } });
  }
  return layers;
}

/** A stage that may write plans may write them where the host is set to keep them. */
function withPlansFolder(layer: Layer, native: NativeLimits, root: string): Layer {
  const { limits } = layer;
  if (limits.form !== "stage") return layer;
  const plans = limits.rules.allow.find(({ text }) => text === PLANS_RULE);
  const folder = plans && native.plansFolder?.();
  if (plans?.kind !== "path" || folder === undefined || !isWithin(folder, root)) return layer;
  const relative = shownFrom(root, folder);
  const specifier = `/${relative}/**`;
  const moved = { ...plans, text: `Edit(${specifier})`, specifier, pattern: { ...plans.pattern, folder: relative } };
  return { ...layer, limits: { ...limits, rules: { ...limits.rules, allow: [...limits.rules.allow, moved] } } };
}
