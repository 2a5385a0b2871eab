import * as z from "zod/mini";
import type { Call } from "../model/call";
import { Fault } from "../model/fault";
import { isObject } from "./json-fields";
import { callOf } from "./tools";

/** The events that announce a call. A skill's inline command skips PreToolUse. */
const CALL_EVENTS: readonly string[] = ["PreToolUse", "PreSkillShellCommand"];

const optionalText = z.nullish(z.string());

const callSchema = z.object({
  tool_name: z.string(),
  tool_input: z.looseObject({}),
  cwd: optionalText,
  session_id: optionalText,
  transcript_path: optionalText,
  tool_use_id: optionalText,
  agent_type: optionalText,
  agent_id: optionalText,
});

export type Payload = Readonly<Record<string, unknown>>;

const HOW_TO_SEND = 'Send one JSON object, as Claude Code does, with "tool_name" and "tool_input".';

export function parsePayload(text: string): unknown {
  if (text.trim() === "") throw new Fault("payload", "The hook's input is empty.", HOW_TO_SEND);
  try {
    return JSON.parse(text.replace(/^\uFEFF/, ""));
  } catch {
    // The parser's own message quotes the input, which may hold a secret.
    throw new Fault("payload", "The hook's input is not valid JSON; it may have been cut short.", HOW_TO_SEND);
  }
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
  const checked = callSchema.safeParse(payload);
  if (!checked.success) {
    const field = String(checked.error.issues[0]?.path[0]);
    const fault =
      payload[field] === undefined ? "is missing" : `is not ${field === "tool_input" ? "an object" : "a string"}`;
    throw new Fault("payload", `The payload's "${field}" ${fault}.`, HOW_TO_SEND);
  }
  const { data } = checked;
  return callOf(data.tool_name, data.tool_input, {
    cwd: data.cwd?.startsWith("/") ? data.cwd : folder,
    id: data.tool_use_id ?? undefined,
    conversation: data.session_id ?? undefined,
    transcript: data.transcript_path ?? undefined,
    agentType: data.agent_type || undefined,
    agentId: data.agent_id || undefined,
  });
}
