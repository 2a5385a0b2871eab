// Only Codex knows which hooks it would run: it keeps their trust by a hash of its own making.
import * as z from "zod/mini";
import { fieldsOf, parseJson } from "../../model/json";
import type { Site } from "../setup/setup";

const HOOK = z.object({
  key: z.string(),
  eventName: z.string(),
  command: z.nullish(z.string()),
  sourcePath: z.string(),
  enabled: z.boolean(),
  isManaged: z.boolean(),
  currentHash: z.string(),
  trustStatus: z.string(),
});

const ANSWER = z.object({ result: z.object({ data: z.array(z.object({ hooks: z.array(HOOK) })) }) });

const REQUEST_ID = 2;

export type ListedHook = z.infer<typeof HOOK>;

function answerIn(stdout: string): unknown {
  return stdout
    .split("\n")
    .map(parseJson)
    .find((message) => fieldsOf(message).id === REQUEST_ID);
}

/** The hooks for calls that `codex` would have in `folder`, or why it did not say. It calls no model. */
export async function listHooks(codex: readonly string[], folder: string, site: Site): Promise<ListedHook[] | string> {
  const input = [
    { id: 1, method: "initialize", params: { clientInfo: { name: "stagefence", version: "1" } } },
    { method: "initialized" },
    { id: REQUEST_ID, method: "hooks/list", params: { cwds: [folder] } },
  ].map((message) => `${JSON.stringify(message)}\n`);
  const call = { argv: [...codex, "app-server"], input: input.join(""), cwd: folder };
  const { stdout, stderr } = await site.converse(call, (heard) => answerIn(heard) !== undefined);
  const answer = answerIn(stdout);
  const hooks = ANSWER.safeParse(answer).data?.result.data.flatMap((entry) => entry.hooks);
  if (hooks) return hooks.filter(({ eventName }) => eventName === "preToolUse");
  if (answer !== undefined) return "its answer is not a list of hooks";
  return stderr.trim().split("\n").at(-1) || `\`${codex[0]}\` is not installed, or gave no answer`;
}

export function willRun({ enabled, trustStatus }: ListedHook): boolean {
  return enabled && (trustStatus === "trusted" || trustStatus === "managed");
}
