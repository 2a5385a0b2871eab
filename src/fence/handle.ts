import { logCall } from "../audit/log/writer";
import { type Host, type HostEvent, type Reply, type Request, SILENCE } from "../hosts/host";
import type { Decision } from "../judge/decision";
import type { Call } from "../model/call";
import { attempt, Fault } from "../model/fault";
import type { Machine } from "../model/files";
import { isWindowsPath } from "../model/path";
import { LAUNCH_VARIABLE } from "../model/variables";
import { findProject } from "../policy/file/load";
import type { Policy } from "../policy/policy";
import { keepNote } from "../state/notes";
import { thisMachine } from "../system/disk";
import { afterFault } from "./fault";
import { type Fence, type FenceOptions, fenceOf, openPolicy, stageFor } from "./fence";

/** As much of a request's fence as could be opened. */
interface Opened {
  readonly machine: Machine;
  readonly start: string;
  readonly policy?: Policy;
  readonly fence: Fence | Fault;
}

/**
 * All that stagefence does for one request, whichever door it came by. It never throws, and keeps nothing for the next.
 * `problem` is a fault that the door met before it had a request to hand in.
 */
export function handle(host: Host, request: Request, problem?: Fault): Reply {
  const machine = thisMachine(request.env);
  const read = host.read(request, machine);
  const event: HostEvent = problem ? { kind: "unreadable", name: read.name, fault: problem } : read;
  switch (event.kind) {
    case "other":
      return SILENCE;
    case "settings-change": {
      const { policy } = open(host, request, machine);
      const isAuditing = request.flags.audit || (policy ? policy.mode === "audit" : request.flags.failOpen);
      return event.objection && !isAuditing
        ? host.reply(event, { kind: "objection", reason: event.objection }, request)
        : SILENCE;
    }
    case "call":
    case "unreadable":
      return host.reply(event, { kind: "decision", decision: judgeAndLog(host, request, event, machine) }, request);
  }
}

function open(host: Host, request: Request, machine: Machine): Opened {
  const start = host.projectFolder(request);
  if (isWindowsPath(start) || isWindowsPath(request.cwd)) {
    const fault = new Fault("internal", "stagefence does not run on Windows yet.", `Run ${host.title} inside WSL.`);
    return { machine, start, fence: fault };
  }
  const options: FenceOptions = { ...request.flags, host, cwd: start, live: true };
  const policy = attempt(() => openPolicy(options, machine));
  if (policy instanceof Fault) return { machine, start, fence: policy };
  const fence = attempt(() => fenceOf(policy, stageFor(options, machine, policy), machine, options));
  return { machine, start, policy, fence };
}

function judgeAndLog(
  host: Host,
  request: Request,
  event: Extract<HostEvent, { kind: "call" | "unreadable" }>,
  machine: Machine,
): Decision {
  const started = process.uptime();
  const { flags, env } = request;
  const { start, policy, fence } = open(host, request, machine);
  const call = event.kind === "call" ? event.call : undefined;
  const failed = (fault: Fault): Decision => afterFault(fault, call, policy, machine, flags);
  let decision =
    event.kind === "unreadable"
      ? failed(event.fault)
      : fence instanceof Fault
        ? failed(fence)
        : fence.decide(event.call);
  if (call) decision = withinMeans(decision, call, host);
  // The log says what happened, and what fails open was not enforced.
  if (decision.fault && flags.failOpen) decision = { ...decision, mode: "audit" };
  const sound = fence instanceof Fault ? undefined : fence;
  if (sound && call?.conversation && decision.note) keepNote(sound.stateFolder, call.conversation, decision.note);
  // In a launched client the project's own registration sees each call too. Both judge it, and the pinned one logs it.
  if (flags.stage !== undefined || env[LAUNCH_VARIABLE] !== "1") {
    logCall({
      machine,
      root: policy?.root ?? findProject(start, machine).root,
      host: host.name,
      settings: policy?.log ?? {},
      call,
      event: event.name,
      decision,
      milliseconds: (process.uptime() - started) * 1000,
      stageChosenBy: sound?.chosen?.by,
    });
  }
  return decision;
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
