import * as z from "zod/mini";
import { NO_NATIVE_LIMITS } from "../../judge/native";
import type { Fields } from "../../model/json";
import { resolvePath } from "../../model/path";
import { servingFolders } from "../../model/project";
import { obstacleAmong, otherHooksIn, textIn } from "../common/other-hooks";
import {
  type Announced,
  type Answer,
  answerTo,
  anyFields,
  eventIn,
  jsonLine,
  maybeText,
  ownFolder,
} from "../common/wire";
import { type Host, type Reply, SILENCE } from "../host";
import { checkPayload } from "../payload";
import { GUARD, TITLE, userFolder } from "./guard";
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

/** An `allow` without a changed input is a failure of the hook to Codex. Status 2 blocks only with text on stderr. */
function replyWith({ refusal, input, notice, briefing }: Answer): Reply {
  const decision = refusal
    ? { permissionDecision: "deny", permissionDecisionReason: refusal }
    : input && { permissionDecision: "allow", updatedInput: input };
  const hookSpecificOutput = (decision || briefing) && {
    hookEventName: EVENT,
    ...decision,
    additionalContext: briefing,
  };
  const stdout = jsonLine({ hookSpecificOutput, systemMessage: notice });
  return refusal ? { stdout, stderr: `${refusal}\n`, exitCode: 2 } : { ...SILENCE, stdout };
}

const obstacleToRewrite: Host["obstacleToRewrite"] = (_, project, trusted) => {
  const { machine } = project;
  const folders = [...servingFolders(project).map((folder) => `${folder}/${GUARD.folder}`), userFolder(machine)];
  const hooks = folders.flatMap((folder) => [
    ...otherHooksIn(`${folder}/hooks.json`, EVENT, "Bash", machine),
    // The hook's bundle has no TOML parser, so such a file stands for all of its hooks.
    ...(textIn(`${folder}/config.toml`, machine).includes(EVENT) ? [`${folder}/config.toml`] : []),
  ]);
  return obstacleAmong(hooks, trusted);
};

export const codex: Host = {
  name: "codex",
  title: TITLE,
  // Interactive sessions share a daemon, which gives every hook the variables of the first.
  can: { ask: false, rewrite: true, nameCaller: true, passVariables: false },
  guard: GUARD,
  limits: ({ machine }) => ({
    ...NO_NATIVE_LIMITS,
    lineage: ({ transcript = "/", agentId }) => liveLineage(transcript, agentId, machine.files),
  }),
  projectFolder: ownFolder,
  read: ({ input, cwd }) => eventIn(input, "hook_event_name", EVENT, (payload) => callIn(payload, cwd)),
  obstacleToRewrite,
  reply: (event, outcome) => replyWith(answerTo(event, outcome)),
};
