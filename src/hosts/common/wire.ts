import * as z from "zod/mini";
import type { Call } from "../../model/call";
import { asFault } from "../../model/fault";
import type { Fields } from "../../model/json";
import type { Host, HostEvent, Outcome, Remarks } from "../host";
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

/** An outcome, as far as these hosts can act on it. None of them lets a hook ask, or approve a call. */
export interface Answer extends Remarks {
  /** Why the call must not run. */
  readonly refusal?: string;
  readonly isFault?: boolean;
  /** The input to run the tool with, in place of the model's. */
  readonly input?: Fields;
}

export function answerTo(event: HostEvent, outcome: Outcome): Answer {
  if (outcome.kind !== "decision") return {};
  const { decision, notice, briefing } = outcome;
  const { verdict, mode, message, fault, rewrite } = decision;
  if (mode === "enforce" && verdict !== "allow") return { notice, refusal: message, isFault: fault !== undefined };
  const input = rewrite && event.kind === "call" ? { ...event.input, command: rewrite.command } : undefined;
  return { notice, briefing, input };
}

/** One line of JSON, or no output where no field has a value. */
export function jsonLine(fields: Fields): string {
  const text = JSON.stringify(fields);
  return text === "{}" ? "" : `${text}\n`;
}
