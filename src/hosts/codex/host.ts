import * as z from "zod/mini";
import { NO_NATIVE_LIMITS } from "../../judge/native";
import type { Fields } from "../../model/json";
import { resolvePath } from "../../model/path";
import { type Announced, anyFields, eventIn, maybeText, ownFolder, refusalIn } from "../common/wire";
import { type Host, type Outcome, type Reply, SILENCE } from "../host";
import { checkPayload } from "../payload";
import { GUARD, TITLE } from "./guard";
import { liveLineage } from "./threads";
import { codexCall, DEFAULT_AGENT } from "./tools";

export const EVENT = "PreToolUse";

const PAYLOAD = z.object({
  tool_name: z.string(),
  tool_input: anyFields,
  cwd: maybeText,
  session_id: maybeText,
  transcript_path: maybeText,
  tool_use_id: maybeText,
  agent_id: maybeText,
  agent_type: maybeText,
  permission_mode: z.catch(maybeText, undefined),
});

function callIn(payload: Fields, folder: string): Announced {
  const fields = checkPayload(PAYLOAD, payload);
  const context = {
    cwd: resolvePath(folder, fields.cwd ?? "."),
    conversation: fields.session_id ?? undefined,
    transcript: fields.transcript_path ?? undefined,
    id: fields.tool_use_id ?? undefined,
    agentId: fields.agent_id || undefined,
    agentType: fields.agent_type || (fields.agent_id ? DEFAULT_AGENT : undefined),
    permissionMode: fields.permission_mode ?? undefined,
  };
  const input = fields.tool_input;
  return { call: codexCall({ name: fields.tool_name, input, context }), input };
}

function answer(fields: Fields): string {
  return `${JSON.stringify({ hookSpecificOutput: { hookEventName: EVENT, ...fields } })}\n`;
}

/** A bare `allow` is a failure of the hook to Codex. Status 2 blocks only with a reason on stderr. */
function replyTo(outcome: Outcome): Reply {
  const reason = refusalIn(outcome);
  if (reason === undefined) return SILENCE;
  const stdout = answer({ permissionDecision: "deny", permissionDecisionReason: reason });
  return { stdout, stderr: `${reason}\n`, exitCode: 2 };
}

export const codex: Host = {
  name: "codex",
  title: TITLE,
  // Interactive sessions share a daemon, which gives every hook the variables of the first.
  can: { ask: false, rewrite: false, nameCaller: true, passVariables: false },
  guard: GUARD,
  limits: ({ machine }) => ({
    ...NO_NATIVE_LIMITS,
    lineage: ({ transcript = "/", agentId }) => liveLineage(transcript, agentId, machine.files),
  }),
  projectFolder: ownFolder,
  read: ({ input, cwd }) => eventIn(input, "hook_event_name", EVENT, (payload) => callIn(payload, cwd)),
  reply: (_, outcome) => replyTo(outcome),
};
