import * as z from "zod/mini";
import { NO_NATIVE_LIMITS } from "../../judge/native";
import type { Call } from "../../model/call";
import { Fault } from "../../model/fault";
import type { Files, Machine } from "../../model/files";
import type { Fields } from "../../model/json";
import { resolvePath } from "../../model/path";
import { obstacleAmong, otherHooksIn } from "../common/other-hooks";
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
import { RUN_STAGE_VARIABLE, setByEnvFile } from "./env-files";
import { GUARD, TITLE, userFolder } from "./guard";
import { geminiCall } from "./tools";

export const EVENT = "BeforeTool";

/** The second says where the saved stage is kept. */
export const STAGE_CHOOSING_VARIABLES: readonly string[] = [RUN_STAGE_VARIABLE, "XDG_STATE_HOME"];

const PAYLOAD = z.object({
  tool_name: z.string(),
  tool_input: anyFields,
  cwd: maybeText,
  session_id: maybeText,
  transcript_path: maybeText,
  mcp_context: z.nullish(z.object({ server_name: z.string(), tool_name: z.string() })),
});

/** The user's own value cannot be told from the file's, so neither can be believed. */
function requireOwnVariables(folder: string, machine: Machine): void {
  const inUse = STAGE_CHOOSING_VARIABLES.filter((name) => machine.env[name] !== undefined);
  const found = setByEnvFile(inUse, folder, machine);
  if (!found) return;
  throw new Fault(
    "payload",
    `${found.file} sets ${found.variable}, and a file that an agent can edit must not choose the stage.`,
    `Ask the user to remove that line, and to start ${TITLE} again.`,
  );
}

/** Given `a.js` where there is none, `replace` searches the project for one, and edits that. */
function requireExactFile(input: Fields, { intents }: Call, files: Files): void {
  const isThere = intents.some((intent) => intent.kind === "write" && files.kind(intent.path) !== undefined);
  if (isThere || input.old_string === "" || String(input.file_path).startsWith("/")) return;
  throw new Fault(
    "payload",
    `There is no file at "${input.file_path}", and ${TITLE} would edit another whose path ends in that.`,
    "Make the call again with the file's whole path.",
  );
}

function callIn(payload: Fields, folder: string, machine: Machine): Announced {
  const { tool_name: name, tool_input: input, mcp_context: mcp, ...fields } = checkPayload(PAYLOAD, payload);
  requireOwnVariables(folder, machine);
  const context = {
    cwd: resolvePath(folder, fields.cwd ?? "."),
    conversation: fields.session_id ?? undefined,
    transcript: fields.transcript_path ?? undefined,
  };
  const { files } = machine;
  const call = geminiCall({
    name,
    input,
    context,
    files,
    mcp: mcp ? { server: mcp.server_name, tool: mcp.tool_name } : undefined,
  });
  if (call.tool === "Edit") requireExactFile(input, call, files);
  return { call, input };
}

/** On status 2 Gemini CLI also warns the user that the hook failed, so that is kept for a fault. */
function replyWith({ refusal, isFault, input, notice }: Answer): Reply {
  const stdout = jsonLine({
    ...(refusal && { decision: "deny", reason: refusal }),
    hookSpecificOutput: input && { hookEventName: EVENT, tool_input: input },
    systemMessage: notice,
  });
  return isFault ? { stdout, stderr: `${refusal}\n`, exitCode: 2 } : { ...SILENCE, stdout };
}

const obstacleToRewrite: Host["obstacleToRewrite"] = ({ call }, { machine, start }, trusted) => {
  if (call.intents.length > 1) return `${TITLE} would cut the shell's name off this command`;
  const user = userFolder(machine);
  const extensions = machine.files
    .list(`${user}/extensions`)
    .map((name) => `${user}/extensions/${name}/hooks/hooks.json`);
  const files = [`${start}/${GUARD.folder}/settings.json`, `${user}/settings.json`, ...extensions];
  return obstacleAmong(
    files.flatMap((path) => otherHooksIn(path, EVENT, "run_shell_command", machine)),
    trusted,
  );
};

export const gemini: Host = {
  name: "gemini",
  title: TITLE,
  // `gemini -p` hangs on a question, and no payload says whether anyone is there.
  can: { ask: false, rewrite: true, nameCaller: false, passVariables: false },
  guard: GUARD,
  limits: () => NO_NATIVE_LIMITS,
  projectFolder: ownFolder,
  read: ({ input, cwd }, machine) =>
    eventIn(input, "hook_event_name", EVENT, (payload) => callIn(payload, cwd, machine)),
  obstacleToRewrite,
  reply: (event, outcome) => replyWith(answerTo(event, outcome)),
};
