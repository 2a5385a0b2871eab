import * as z from "zod/mini";
import type { Call, CallContext } from "../../../model/call";
import { asFault } from "../../../model/fault";
import type { Machine } from "../../../model/files";
import { type Fields, fieldsOf, parseJson } from "../../../model/json";
import { isWindowsPath } from "../../../model/path";
import { anyFields, maybeText } from "../../common/wire";
import type { Host, HostEvent, Request } from "../../host";
import { checkPayload, parsePayload } from "../../payload";
import { judgeConfigChange } from "../registration/config-change";
import { isLeftToSettings } from "../registration/left-to-settings";
import { STAGE_COMMAND } from "../switches";
import { callOf } from "./tools";

const EVENT = z.object({ hook_event_name: maybeText });
const TOOL_USE = z.object({ tool_name: z.string(), tool_input: anyFields });
const COMMAND = z.object({ command_name: z.string(), command_args: maybeText, agent_id: maybeText });
const CONTEXT = z.object({
  cwd: maybeText,
  session_id: maybeText,
  transcript_path: maybeText,
  tool_use_id: maybeText,
  agent_type: maybeText,
  agent_id: maybeText,
  permission_mode: z.catch(maybeText, undefined),
});

const SENDS_PROMPTS: readonly string[] = ["CronCreate", "ScheduleWakeup", "SendMessage", "RemoteTrigger"];

function absolute(folder: unknown): string | undefined {
  return typeof folder === "string" && (folder.startsWith("/") || isWindowsPath(folder)) ? folder : undefined;
}

/** The payload's `cwd` follows the agent's `cd`, so it only serves a hook that is run without the client. */
export const projectFolder: Host["projectFolder"] = ({ env, cwd, input }) =>
  env.CLAUDE_PROJECT_DIR || absolute(fieldsOf(parseJson(input)).cwd) || cwd;

function contextIn(payload: Fields, { env, cwd }: Request): CallContext {
  const fields = checkPayload(CONTEXT, payload);
  return {
    cwd: absolute(fields.cwd) ?? projectFolder({ env, cwd }),
    conversation: fields.session_id ?? undefined,
    transcript: fields.transcript_path ?? undefined,
    id: fields.tool_use_id ?? undefined,
    agentType: fields.agent_type || undefined,
    agentId: fields.agent_id || undefined,
    permissionMode: fields.permission_mode ?? undefined,
  };
}

/** Blocking one of these would swallow a prompt, so one that cannot be read is let be. */
function informing(kind: "start" | "prompt", name: string, payload: Fields, request: Request): HostEvent {
  return CONTEXT.safeParse(payload).success
    ? { kind, name, caller: contextIn(payload, request) }
    : { kind: "other", name };
}

/** A prompt that the model schedules or sends comes back as if it were typed, so `/stage` in one is that command. */
function withScheduledCommand(call: Call, input: Fields): Call {
  const texts = SENDS_PROMPTS.includes(call.tool) ? Object.values(input) : [];
  if (!texts.some((text) => typeof text === "string" && STAGE_COMMAND.test(text))) return call;
  return { ...call, intents: [...call.intents, { kind: "shell", command: "stagefence stage NAME" }] };
}

function eventNamed(name: string, payload: Fields, request: Request, machine: Machine): HostEvent {
  switch (name) {
    // A skill's inline command skips PreToolUse.
    case "PreSkillShellCommand":
    case "PreToolUse": {
      const { tool_name, tool_input } = checkPayload(TOOL_USE, payload);
      const call = callOf(tool_name, tool_input, contextIn(payload, request));
      return { kind: "call", name, call: withScheduledCommand(call, tool_input), input: tool_input };
    }
    case "SessionStart":
    case "SubagentStart":
      return informing("start", name, payload, request);
    case "UserPromptSubmit":
      return informing("prompt", name, payload, request);
    case "UserPromptExpansion": {
      const { command_name, command_args, agent_id } = COMMAND.safeParse(payload).data ?? {};
      if (!STAGE_COMMAND.test(`/${command_name}`) || agent_id) return { kind: "other", name };
      return { kind: "command", name, caller: contextIn(payload, request), words: command_args?.match(/\S+/g) ?? [] };
    }
    case "ConfigChange": {
      const objection = judgeConfigChange(payload, { machine, stageFlag: request.flags.stage });
      return { kind: "settings-change", name, objection };
    }
    default:
      return { kind: "other", name };
  }
}

export function eventIn(request: Request, machine: Machine): HostEvent {
  let name = "PreToolUse";
  try {
    const payload = parsePayload(request.input);
    name = checkPayload(EVENT, payload).hook_event_name || name;
    if (isLeftToSettings(name, projectFolder({ ...request, input: undefined }), machine))
      return { kind: "other", name };
    return eventNamed(name, payload, request, machine);
  } catch (error) {
    return { kind: "unreadable", name, fault: asFault(error) };
  }
}
