import type { CallContext } from "../model/call";
import type { Machine } from "../model/files";
import type { Policy } from "../policy/policy";
import { lastMode } from "../state/conversation";
import { stateFolder } from "../state/folders";
import { type ChosenStage, conversationStage, savedStage } from "../state/stage";

/** What may choose a stage, besides the policy and what is saved for the project. */
export interface StageSources {
  readonly flag?: string;
  readonly inherited?: string;
  readonly caller?: Pick<CallContext, "conversation" | "agentId" | "permissionMode">;
  readonly time: number;
}

export const CHOOSERS: Readonly<Record<ChosenStage["by"], string>> = {
  flag: "--stage",
  environment: "STAGEFENCE_STAGE",
  mode: "the permission mode",
  conversation: "/stage",
  command: "`stagefence stage`",
  policy: "defaultStage",
};

/** `review (set by --stage)`. */
export function describeChoice(chosen: ChosenStage | undefined): string {
  return chosen ? `${chosen.name} (set by ${CHOOSERS[chosen.by]})` : "none";
}

/** `25m`, rounded up. */
export function timeLeft(until: number, time: number): string {
  const minutes = Math.ceil((until - time) / 60_000);
  return minutes > 90 ? `${Math.floor(minutes / 60)}h${minutes % 60 ? ` ${minutes % 60}m` : ""}` : `${minutes}m`;
}

/** A subagent may run in a mode of its own, so the main agent's comes first. */
function stageOfMode({ caller = {} }: StageSources, policy: Policy, folder: string): string | undefined {
  const { conversation, agentId, permissionMode } = caller;
  if (policy.modes.size === 0) return undefined;
  const isRemembered = conversation !== undefined && (agentId !== undefined || permissionMode === undefined);
  const main = isRemembered ? lastMode(folder, conversation).read() : undefined;
  return policy.modes.get(main ?? "") ?? policy.modes.get(permissionMode ?? "");
}

/** The choices that stagefence itself keeps, the one that wins first. Each is read only when it is reached. */
export function* savedChoices(sources: StageSources, machine: Machine, policy: Policy): Generator<ChosenStage> {
  const { caller, time } = sources;
  const folder = stateFolder(machine, policy.root);
  const ofMode = stageOfMode(sources, policy, folder);
  if (ofMode !== undefined) yield { name: ofMode, by: "mode" };
  const own = caller?.conversation === undefined ? undefined : conversationStage(folder, caller.conversation, time);
  if (own) yield own;
  const saved = savedStage(machine, policy.root);
  if (saved !== undefined) yield { name: saved, by: "command" };
  if (policy.defaultStage !== undefined) yield { name: policy.defaultStage, by: "policy" };
}

/** Throws a `Fault` if a stage that was saved cannot be read. */
export function chooseStage(sources: StageSources, machine: Machine, policy: Policy): ChosenStage | undefined {
  if (sources.flag !== undefined) return { name: sources.flag, by: "flag" };
  if (sources.inherited) return { name: sources.inherited, by: "environment" };
  const [first] = savedChoices(sources, machine, policy);
  return first;
}
