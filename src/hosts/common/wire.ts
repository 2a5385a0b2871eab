import * as z from "zod/mini";
import type { Call } from "../../model/call";
import { asFault } from "../../model/fault";
import type { Fields } from "../../model/json";
import type { Host, HostEvent, Outcome } from "../host";
import { parsePayload } from "../payload";

export const maybeText = z.nullish(z.string());
export const anyFields = z.record(z.string(), z.unknown());

/** A call, with the tool's whole input. */
export interface Announced {
  readonly call: Call;
  readonly input: Fields;
}

/** The hook's process starts in the folder that the client did, and no call can move it. */
export const ownFolder: Host["projectFolder"] = ({ cwd }) => cwd;

/** For a host with one event that announces a call: `field` of its payload is then `name`. */
export function eventIn(input: string, field: string, name: string, callIn: (payload: Fields) => Announced): HostEvent {
  try {
    const payload = parsePayload(input);
    const named = payload[field];
    // Another host's call means that the registration names the wrong host, and silence would let it run.
    const isOther = typeof named === "string" && named !== name && !/^(?:PreToolUse|BeforeTool|)$/.test(named);
    return isOther ? { kind: "other", name: named } : { kind: "call", name, ...callIn(payload) };
  } catch (error) {
    return { kind: "unreadable", name, fault: asFault(error) };
  }
}

/** Why the call must not run, if it must not. None of these hosts lets a hook approve one. */
export function refusalIn(outcome: Outcome): string | undefined {
  if (outcome.kind !== "decision") return undefined;
  const { verdict, mode, message } = outcome.decision;
  return mode === "audit" || verdict === "allow" ? undefined : message;
}
