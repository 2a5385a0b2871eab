import { logCall } from "../audit/log/writer";
import type { Host, HostEvent, Outcome } from "../hosts/host";
import type { Decision } from "../judge/decision";
import type { Call } from "../model/call";
import { Fault } from "../model/fault";
import { findProject } from "../policy/file/load";
import { countRefusal } from "../state/conversation";
import { keepNote } from "../state/notes";
import { newBriefing } from "./brief";
import { afterFault, modeOfFault } from "./fault";
import { type Passage, withPass } from "./pass";
import { SANDBOX_BRIEFING, withSafeRewrite } from "./sandbox/confine";
import type { Visit } from "./visit";

type CallEvent = Extract<HostEvent, { kind: "call" | "unreadable" }>;

/** Judges a call, and keeps what must be remembered of it. */
export function answerCall(event: CallEvent, visit: Visit): Outcome {
  const started = process.uptime();
  const { host, machine, options, policy, isSecond } = visit;
  const call = event.kind === "call" ? event.call : undefined;
  const fence = visit.fence instanceof Fault ? undefined : visit.fence;
  const { decision, code, offer } = judged(event, visit);
  if (fence && call?.conversation) {
    if (decision.note) keepNote(fence.stateFolder, call.conversation, decision.note);
    if (decision.verdict === "deny" && !isSecond) countRefusal(fence.stateFolder, call.conversation);
  }
  if (isSecond) return { kind: "decision", decision };
  const loss = logCall({
    machine,
    root: policy?.root ?? findProject(options.cwd, machine).root,
    host: host.name,
    policy,
    settings: policy?.log ?? {},
    call,
    event: event.name,
    decision,
    allowedOnce: code,
    milliseconds: (process.uptime() - started) * 1000,
    stageChosenBy: fence?.chosen?.by,
  });
  const news = fence && call && !decision.fault ? newBriefing(call, fence, decision.layers) : undefined;
  return {
    kind: "decision",
    decision,
    notice: [offer, loss].filter(Boolean).join("\n") || undefined,
    briefing: [news, decision.rewrite && SANDBOX_BRIEFING].filter(Boolean).join("\n") || undefined,
  };
}

function judged(event: CallEvent, { host, request, machine, policy, fence }: Visit): Passage {
  const { flags, time } = request;
  const asEnforced = (decision: Decision): Decision =>
    decision.fault ? { ...decision, mode: modeOfFault(decision.mode, flags, machine) } : decision;
  if (event.kind === "unreadable")
    return { decision: asEnforced(afterFault(event.fault, undefined, policy, machine, flags)) };
  const { call } = event;
  const decided =
    fence instanceof Fault
      ? afterFault(fence, call, policy, machine, flags)
      : withSafeRewrite(fence.decide(call), event, fence);
  const decision = asEnforced(withinMeans(decided, call, host));
  return fence instanceof Fault ? { decision } : withPass(decision, event, fence, time);
}

/** A question that would never reach the user is a refusal. */
function withinMeans(decision: Decision, call: Call, host: Host): Decision {
  const { verdict, deciding, message } = decision;
  if (verdict !== "ask") return decision;
  const cause = host.can.ask
    ? host.skipsQuestion?.(call, decision)
    : `${host.title} cannot put a hook's question to the user, so it is denied. Ask the user to do it.`;
  if (cause === undefined) return decision;
  return {
    ...decision,
    verdict: "deny",
    deciding: deciding && { ...deciding, verdict: "deny" },
    message: `${message}\nNext: ${cause} Do not look for another route.`,
  };
}
