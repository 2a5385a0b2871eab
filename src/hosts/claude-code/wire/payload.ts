import type { Call } from "../../../model/call";
import { Fault } from "../../../model/fault";
import { isObject, parseJson } from "../../../model/json";
import { callOf } from "./tools";

/** The events that announce a call. A skill's inline command skips PreToolUse. */
const CALL_EVENTS: readonly string[] = ["PreToolUse", "PreSkillShellCommand"];

export type Payload = Readonly<Record<string, unknown>>;

const HOW_TO_SEND = 'Send one JSON object, as Claude Code does, with "tool_name" and "tool_input".';

export function parsePayload(text: string): unknown {
  if (text.trim() === "") throw new Fault("payload", "The hook's input is empty.", HOW_TO_SEND);
  const value = parseJson(text);
  if (value !== undefined) return value;
  // The parser's own message quotes the input, which may hold a secret.
  throw new Fault("payload", "The hook's input is not valid JSON; it may have been cut short.", HOW_TO_SEND);
}

export function asPayload(value: unknown): Payload {
  if (isObject(value)) return value;
  throw new Fault("payload", "The hook's input is not a JSON object.", HOW_TO_SEND);
}

export function eventOf({ hook_event_name: event }: Payload): string {
  if (event == null || typeof event === "string") return event || "PreToolUse";
  throw new Fault("payload", 'The payload\'s "hook_event_name" is not a string.', HOW_TO_SEND);
}

export function announcesCall(event: string): boolean {
  return CALL_EVENTS.includes(event);
}

/** Unknown fields are no error: new ones appear often. `folder` serves when the payload gives no `cwd`. */
export function callIn(payload: Payload, folder: string): Call {
  const { tool_name: tool, tool_input: input } = payload;
  if (typeof tool !== "string") throw fieldFault(payload, "tool_name", "a string");
  if (!isObject(input)) throw fieldFault(payload, "tool_input", "an object");
  const cwd = optionalText(payload, "cwd");
  return callOf(tool, input, {
    cwd: cwd?.startsWith("/") ? cwd : folder,
    conversation: optionalText(payload, "session_id"),
    transcript: optionalText(payload, "transcript_path"),
    id: optionalText(payload, "tool_use_id"),
    agentType: optionalText(payload, "agent_type") || undefined,
    agentId: optionalText(payload, "agent_id") || undefined,
  });
}

function optionalText(payload: Payload, field: string): string | undefined {
  const value = payload[field] ?? undefined;
  if (value === undefined || typeof value === "string") return value;
  throw fieldFault(payload, field, "a string");
}

function fieldFault(payload: Payload, field: string, wanted: string): Fault {
  const fault = payload[field] === undefined ? "is missing" : `is not ${wanted}`;
  return new Fault("payload", `The payload's "${field}" ${fault}.`, HOW_TO_SEND);
}
