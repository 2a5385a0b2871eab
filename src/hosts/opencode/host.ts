// OpenCode has no command hooks. The payload is the one that plugin.ts sends, and the reply the one that it reads.
import * as z from "zod/mini";
import { NO_NATIVE_LIMITS } from "../../judge/native";
import type { Machine } from "../../model/files";
import type { Fields } from "../../model/json";
import { resolvePath } from "../../model/path";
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
import { GUARD, TITLE } from "./guard";
import { openCodeCall } from "./tools";

export const EVENT = "tool.execute.before";

const PAYLOAD = z.object({
  input: z.object({ tool: z.string(), sessionID: maybeText, callID: maybeText }),
  output: z.object({ args: anyFields }),
  directory: maybeText,
  worktree: maybeText,
  /** Each subagent has a session of its own. `ancestors` are those above it, nearest first. */
  session: z.optional(z.object({ agent: maybeText, parentID: maybeText })),
  ancestors: z.optional(z.array(z.object({ id: z.string(), agent: z.string() }))),
  mcpServers: z.optional(z.array(z.string())),
});

function callIn(payload: Fields, folder: string, machine: Machine): Announced {
  const { input, output, directory, worktree, session, ancestors, mcpServers = [] } = checkPayload(PAYLOAD, payload);
  const context = {
    cwd: resolvePath(folder, directory ?? "."),
    id: input.callID ?? undefined,
    conversation: ancestors?.at(-1)?.id ?? session?.parentID ?? input.sessionID ?? undefined,
    agentType: session?.agent || undefined,
    agentId: (session?.parentID && input.sessionID) || undefined,
    ancestors: ancestors?.map(({ agent }) => agent),
  };
  const use = { name: input.tool, input: output.args, context, machine, worktree: worktree ?? context.cwd, mcpServers };
  return { call: openCodeCall(use), input: output.args };
}

function replyWith({ refusal, input, notice, briefing }: Answer): Reply {
  const stdout = jsonLine({ args: input, notice, briefing });
  return refusal ? { stdout, stderr: `${refusal}\n`, exitCode: 2 } : { ...SILENCE, stdout };
}

export const openCode: Host = {
  name: "opencode",
  title: TITLE,
  can: { ask: false, rewrite: true, nameCaller: true, passVariables: true },
  guard: GUARD,
  limits: () => NO_NATIVE_LIMITS,
  projectFolder: ownFolder,
  read: ({ input, cwd }, machine) => eventIn(input, "hook", EVENT, (payload) => callIn(payload, cwd, machine)),
  reply: (event, outcome) => replyWith(answerTo(event, outcome)),
};
