import { type Host, type HostEvent, type Outcome, type Reply, type Request, SILENCE } from "../hosts/host";
import { REGISTERED } from "../hosts/setup/hooks-shape";
import type { Call } from "../model/call";
import { attempt, Fault } from "../model/fault";
import { type Machine, withMemory } from "../model/files";
import { isClaimedByOther } from "../state/claims";
import { thisMachine } from "../system/disk";
import { greet } from "./brief";
import { answerCall } from "./call";
import { obey } from "./command";
import { openVisit } from "./visit";

/**
 * All that stagefence does for one request, whichever door it came by. It keeps nothing in memory for the next.
 * `problem` is a fault that the door met before it had a request to hand in.
 */
export function handle(host: Host, request: Request, problem?: Fault): Reply {
  const machine = withMemory(thisMachine(request.env));
  const read = host.read(request, machine);
  const event: HostEvent = problem ? { kind: "unreadable", name: read.name, fault: problem } : read;
  const outcome = outcomeOf(event, host, request, machine);
  return outcome ? host.reply(event, outcome, request) : SILENCE;
}

/** The hooks of `run` and of managed settings, and any with flags of its own, may answer otherwise, so they always do. */
function isAnsweredByOther(call: Call, { env, flags: { failOpen, ...choices } }: Request): boolean {
  const mark = env[REGISTERED.variable];
  if (!mark || Object.values(choices).some(Boolean)) return false;
  return isClaimedByOther(mark === REGISTERED.byPlugin ? "plugin" : "settings", call, env);
}

function outcomeOf(event: HostEvent, host: Host, request: Request, machine: Machine): Outcome | undefined {
  switch (event.kind) {
    case "call":
      if (isAnsweredByOther(event.call, request)) return undefined;
      return answerCall(event, openVisit(host, request, machine, event.call));
    case "unreadable":
      return answerCall(event, openVisit(host, request, machine));
    case "start":
    case "prompt": {
      // These only inform, and a failure must not swallow what the person typed.
      const outcome = attempt(() => greet(event, openVisit(host, request, machine, event.caller)));
      return outcome instanceof Fault ? undefined : outcome;
    }
    case "command":
      return { kind: "answer", text: obey(event.words, event.caller, openVisit(host, request, machine, event.caller)) };
    case "settings-change": {
      const { policy } = openVisit(host, request, machine);
      const isAuditing = request.flags.audit || (policy ? policy.mode === "audit" : request.flags.failOpen);
      return event.objection && !isAuditing ? { kind: "objection", reason: event.objection } : undefined;
    }
    case "other":
      return undefined;
  }
}
