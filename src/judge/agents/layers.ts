import type { AgentBinding, Policy } from "../../policy/policy";
import type { Rule } from "../../rules/rule";
import { agentKey } from "../../rules/tool/pattern";
import type { Layer } from "../layer";
import type { NativeLimits } from "../native";
import type { Ancestor } from "./descent";

/** What an agent's layers are built from. */
export interface AgentSources {
  readonly policy: Policy;
  readonly native: NativeLimits;
  /** Allow rules that may vouch for a script of the repository. */
  vouchers(): readonly Rule[];
}

function isSameType(left: string, right: string | undefined): boolean {
  return right !== undefined && agentKey(left) === agentKey(right);
}

/** A plugin's agent arrives as `plugin:name`. With no entry of its own, it takes the one for `name`. */
function bindingOf(type: string, { agents }: Policy): AgentBinding | undefined {
  const entryFor = (name: string): AgentBinding | undefined =>
    agents.get(name) ?? [...agents].find(([key]) => isSameType(key, name))?.[1];
  return entryFor(type) ?? entryFor(type.slice(type.lastIndexOf(":") + 1));
}

/** The limits that an agent hands down: its stage and its `disallowedTools`. */
function limitsOf(type: string, relation: string, { policy, native, vouchers }: AgentSources): Layer[] {
  const agent = `agent "${type}"${relation}`;
  const layers = native
    .agent(type)
    .filter(({ disallowed }) => disallowed.length > 0)
    .map(({ disallowed: deny }): Layer => {
      return { kind: "agent", name: `the disallowedTools of ${agent}`, limits: { form: "deny", deny, vouchers } };
    });
  const stageName = bindingOf(type, policy)?.stage;
  if (stageName === undefined) return layers;
  const rules = policy.stage(stageName);
  const name = `stage "${stageName}" of ${agent}`;
  return [{ kind: "agent", name, unattended: rules.unattended, limits: { form: "stage", rules } }, ...layers];
}

export function callerLayers(type: string, sources: AgentSources): { handedDown: Layer[]; own: Layer[] } {
  const name = `the tools of agent "${type}"`;
  const own = sources.native
    .agent(type)
    .flatMap(({ only }): Layer[] => (only ? [{ kind: "agent", name, limits: only }] : []));
  return { handedDown: limitsOf(type, "", sources), own };
}

export function inheritedLayers(ancestors: readonly Ancestor[], sources: AgentSources): Layer[] {
  return ancestors.flatMap(({ type, child, certain }, distance) => {
    if (bindingOf(type, sources.policy)?.delegates.some((delegate) => isSameType(delegate, child))) return [];
    if (!certain) return limitsOf(type, ", which may have started this one", sources);
    const isParent = distance === 0 && child !== undefined;
    return limitsOf(type, isParent ? ", which started this one" : ", from which this one descends", sources);
  });
}
