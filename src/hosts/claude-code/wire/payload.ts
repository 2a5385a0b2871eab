import * as z from "zod/mini";
import type { CallContext } from "../../../model/call";
import { asFault } from "../../../model/fault";
import type { Machine } from "../../../model/files";
import { type Fields, fieldsOf, parseJson } from "../../../model/json";
import { isWindowsPath } from "../../../model/path";
import type { Host, HostEvent, Request } from "../../host";
import { checkPayload, parsePayload } from "../../payload";
import { judgeConfigChange } from "../registration/config-change";
import { callOf } from "./tools";

const text = z.nullish(z.string());

const EVENT = z.object({ hook_event_name: text });
const TOOL_USE = z.object({ tool_name: z.string(), tool_input: z.record(z.string(), z.unknown()) });
const CONTEXT = z.object({
  cwd: text,
  session_id: text,
  transcript_path: text,
  tool_use_id: text,
  agent_type: text,
  agent_id: text,
  permission_mode: z.catch(text, undefined),
});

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

function eventNamed(name: string, payload: Fields, request: Request, machine: Machine): HostEvent {
  switch (name) {
    // A skill's inline command skips PreToolUse.
    case "PreSkillShellCommand":
    case "PreToolUse": {
      const { tool_name, tool_input } = checkPayload(TOOL_USE, payload);
      return { kind: "call", name, call: callOf(tool_name, tool_input, contextIn(payload, request)) };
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
    return eventNamed(name, payload, request, machine);
  } catch (error) {
    return { kind: "unreadable", name, fault: asFault(error) };
  }
}
