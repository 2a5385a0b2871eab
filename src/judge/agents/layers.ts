import {
  type AgentDocument,
  agentFileOf,
  agentRules,
  definitionsOf,
  readAgentDocuments,
} from "../../hosts/claude-code/native/agent-files";
import { nativeDenyLayer, scopedToolsLayer } from "../../hosts/claude-code/native/rules";
import { permissionRules, readSettings, type SettingsFile } from "../../hosts/claude-code/native/settings";
import type { Call } from "../../model/call";
import type { Machine } from "../../model/files";
import { isWithin } from "../../model/path";
import type { AgentBinding, Policy, Rule, Stage } from "../../policy/policy";
import type { Layer } from "../layer";
import type { Install } from "../protection/paths";
import { selfProtection } from "../protection/protection";
import { type MatchContext, rulesetLayer } from "../rulings";
import { type Ancestor, ancestorsOf, type DescentNotes } from "./descent";

export type { DescentNotes, Install };

export interface HostSetting {
  readonly policy: Policy;
  readonly machine: Machine;
  readonly stage: Stage | undefined;
  readonly notes: DescentNotes;
  readonly install: Install;
}

export interface HostLayers {
  readonly layers: Layer[];
  /** The types of the agents above the caller, nearest first. Where descent is unknown, all that may be. */
  readonly ancestors: string[];
}

/** What the layers of one call are built from. */
interface Sources {
  readonly policy: Policy;
  readonly context: MatchContext;
  readonly documents: readonly AgentDocument[];
  /** Allow rules that may vouch for a script of the repository. */
  vouchers(): readonly Rule[];
}

const STARTS_AGENTS = ["Agent", "Workflow", "Skill"];

function isSameType(left: string, right: string | undefined): boolean {
  return left.toLowerCase() === right?.toLowerCase();
}

/** A plugin's agent arrives as `plugin:name`. With no entry of its own, it takes the one for `name`. */
function bindingOf(type: string, { agents }: Policy): AgentBinding | undefined {
  const entryFor = (name: string): AgentBinding | undefined =>
    agents.get(name) ?? [...agents].find(([key]) => isSameType(key, name))?.[1];
  return entryFor(type) ?? entryFor(type.slice(type.lastIndexOf(":") + 1));
}

function shortPath(path: string, { root, machine }: MatchContext): string {
  if (isWithin(path, root)) return path.slice(root.length + 1);
  return isWithin(path, machine.home) ? `~${path.slice(machine.home.length)}` : path;
}

/** The limits that an agent hands down: its stage and its `disallowedTools`. */
function limitsOf(
  type: string,
  relation: string,
  { policy, context, documents, vouchers }: Sources,
  definitions = definitionsOf(type, documents),
): Layer[] {
  const agent = `agent "${type}"${relation}`;
  const layers = definitions.flatMap((file) => {
    const { rules } = agentRules(file, "disallowedTools");
    const name = `the disallowedTools of ${agent}`;
    return rules.length === 0 ? [] : [nativeDenyLayer({ kind: "agent", name }, rules, context, vouchers)];
  });
  const stageName = bindingOf(type, policy)?.stage;
  if (stageName === undefined) return layers;
  const stage = policy.stage(stageName);
  const name = `stage "${stageName}" of ${agent}`;
  return [rulesetLayer({ kind: "agent", name, unattended: stage.unattended }, stage, context), ...layers];
}

function callerLayers(type: string, sources: Sources): { handedDown: Layer[]; own: Layer[] } {
  const heading = { kind: "agent", name: `the tools of agent "${type}"` } as const;
  const definitions = definitionsOf(type, sources.documents);
  const own = definitions.flatMap(
    (file) => scopedToolsLayer(heading, agentRules(file, "tools").rules, sources.context) ?? [],
  );
  return { handedDown: limitsOf(type, "", sources, definitions), own };
}

function inheritedLayers(ancestors: readonly Ancestor[], sources: Sources): Layer[] {
  return ancestors.flatMap(({ type, child, certain }, distance) => {
    if (bindingOf(type, sources.policy)?.delegates.some((delegate) => isSameType(delegate, child))) return [];
    if (!certain) return limitsOf(type, ", which may have started this one", sources);
    const isParent = distance === 0 && child !== undefined;
    return limitsOf(type, isParent ? ", which started this one" : ", from which this one descends", sources);
  });
}

function settingsLayers(settings: readonly SettingsFile[], { context, vouchers }: Sources): Layer[] {
  return settings.flatMap((file) => {
    const { rules } = permissionRules(file, "deny");
    const name = `permissions.deny in ${shortPath(file.path, context)}`;
    return rules.length === 0 ? [] : [nativeDenyLayer({ kind: "settings", name }, rules, context, vouchers)];
  });
}

function once<T>(compute: () => T): () => T {
  let result: T | undefined;
  return () => {
    result ??= compute();
    return result;
  };
}

/**
 * Every layer that comes from Claude Code's side: who is calling, the team's native rules, and self-protection.
 * A restricted agent that starts another is noted on the way.
 */
export function hostLayers(call: Call, { policy, machine, stage, notes, install }: HostSetting): HostLayers {
  const { root, inherit } = policy;
  const settings = once(() => readSettings(machine, root));
  const isAgent = call.agentType !== undefined || call.agentId !== undefined || call.ancestors?.length;
  const sources: Sources = {
    policy,
    context: { root, machine, programs: policy.programs },
    documents: inherit.frontmatter && isAgent ? readAgentDocuments(machine, root) : [],
    vouchers: once(() => [
      ...(stage?.allow ?? []),
      ...settings().flatMap((file) => permissionRules(file, "allow").rules),
    ]),
  };
  const ancestors = ancestorsOf(call, {
    machine,
    notes,
    agentSetting: () =>
      settings()
        .map((file) => file.value?.agent)
        .find((agent) => typeof agent === "string"),
    restrictedTypes: () => [
      ...policy.agents.keys(),
      ...sources.documents
        .map(agentFileOf)
        .flatMap(({ name, disallowedTools }) => (name && disallowedTools ? [name] : [])),
    ],
  });
  const layers = [selfProtection(call, { policy, machine, install })];
  if (inherit.settings) layers.push(...settingsLayers(settings(), sources));
  if (call.agentType !== undefined) {
    const { handedDown, own } = callerLayers(call.agentType, sources);
    layers.push(...handedDown, ...own);
    if (handedDown.length > 0 && STARTS_AGENTS.includes(call.tool) && call.conversation !== undefined) {
      notes.add(call.conversation, { agent: call.agentType, main: call.agentId === undefined });
    }
  }
  layers.push(...inheritedLayers(ancestors, sources));
  return { layers, ancestors: ancestors.map(({ type }) => type) };
}
