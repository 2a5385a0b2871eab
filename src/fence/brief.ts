import type { HostEvent, Outcome } from "../hosts/host";
import { briefingFor } from "../judge/briefing";
import type { Layer } from "../judge/layer";
import { bindingsOf } from "../judge/layers";
import type { CallContext } from "../model/call";
import { Fault } from "../model/fault";
import { printable } from "../model/printable";
import { lastBriefing, pruneConversations } from "../state/conversation";
import type { Fence } from "./fence";
import type { Visit } from "./visit";

const LIFTED = "stagefence: the limits that you were told of earlier no longer hold.";

/** Tells an agent its limits when it starts or has lost its context, and at a prompt if they have changed. */
export function greet(event: Extract<HostEvent, { kind: "start" | "prompt" }>, visit: Visit): Outcome | undefined {
  const { caller, kind } = event;
  const { fence, request, policy } = visit;
  if (visit.isSecond) return undefined;
  if (fence instanceof Fault) {
    const blocks = !request.flags.audit && !request.flags.failOpen && policy?.mode !== "audit";
    const notice = printable(`stagefence will block every call. ${fence.message} ${fence.fix}`);
    return blocks && kind === "start" && !caller.agentId ? { kind: "briefing", notice } : undefined;
  }
  const { layers } = bindingsOf(caller, fence);
  const briefing = newBriefing(caller, fence, layers, kind);
  if (kind === "start" && !caller.agentId) pruneConversations(fence.stateFolder);
  return briefing === undefined ? undefined : { kind: "briefing", briefing };
}

/**
 * The briefing, if the agent has not had this one. At a call it only follows an earlier one: a registration that does
 * not ask for briefings gets none.
 */
export function newBriefing(
  caller: CallContext,
  fence: Fence,
  layers: readonly Layer[],
  occasion: "start" | "prompt" | "call" = "call",
): string | undefined {
  const memo = caller.conversation ? lastBriefing(fence.stateFolder, caller.conversation, caller.agentId) : undefined;
  const before = occasion === "start" ? undefined : memo?.read();
  if (occasion === "call" && before === undefined) return undefined;
  const text = briefingFor(layers, caller, fence);
  if (text === before) return undefined;
  memo?.keep(text);
  return text || (before ? LIFTED : undefined);
}
