import * as z from "zod/mini";
import { Fault } from "../model/fault";
import type { Machine } from "../model/files";
import { conversationFolder, stateFolder, stateFolders } from "./folders";
import { readStored, removeStored, writeStored } from "./store";

const SAVED = z.object({ stage: z.string() });

const CONVERSATION_STAGES = z.object({
  stage: z.optional(z.string()),
  /** It comes first while it lasts, and `stage` is back afterwards. */
  timed: z.optional(z.object({ stage: z.string(), until: z.number() })),
});

export interface ChosenStage {
  readonly name: string;
  /** `--stage`, `STAGEFENCE_STAGE`, the policy's `modes`, `/stage`, `stagefence stage NAME` or `defaultStage`. */
  readonly by: "flag" | "environment" | "mode" | "conversation" | "command" | "policy";
  /** When it ends, in milliseconds since 1970. */
  readonly until?: number;
}

/** A stage that cannot be read is a fault, since falling back could loosen the rules. */
function readStage<Schema extends z.ZodMiniType>(
  file: string,
  schema: Schema,
  fix: string,
): z.output<Schema> | undefined {
  const stored = readStored(file, schema);
  if (stored !== "unreadable") return stored;
  const cause = "the file is damaged, its folder is closed to this user, or it comes from a newer stagefence";
  throw new Fault("stage", `The stage saved in ${file} cannot be read: ${cause}.`, fix);
}

function stageFile(machine: Machine, root: string): string {
  return `${stateFolder(machine, root)}/stage.json`;
}

/** The stage that `stagefence stage` set. */
export function savedStage(machine: Machine, root: string): string | undefined {
  const fix = "In a terminal, check that folder, then run `stagefence stage NAME` or `stagefence stage --clear`.";
  return stateFolders(machine, root)
    .map((folder) => readStage(`${folder}/stage.json`, SAVED, fix)?.stage)
    .find((stage) => stage !== undefined);
}

export function saveStage(machine: Machine, root: string, stage: string | undefined): void {
  const shared = stageFile(machine, root);
  if (stage !== undefined) writeStored(shared, { stage, root });
  for (const file of stateFolders(machine, root).map((folder) => `${folder}/stage.json`)) {
    if (stage === undefined || file !== shared) removeStored(file);
  }
}

function conversationFile(stateFolder: string, conversation: string): string {
  return `${conversationFolder(stateFolder, conversation)}/stage.json`;
}

/** The stage that `/stage` set for one conversation. */
export function conversationStage(stateFolder: string, conversation: string, time: number): ChosenStage | undefined {
  const fix = "Type `/stage NAME` or `/stage --clear`.";
  const { stage, timed } = readStage(conversationFile(stateFolder, conversation), CONVERSATION_STAGES, fix) ?? {};
  if (timed && time < timed.until) return { name: timed.stage, by: "conversation", until: timed.until };
  return stage === undefined ? undefined : { name: stage, by: "conversation" };
}

export function saveConversationStage(
  stateFolder: string,
  conversation: string,
  stage: string | undefined,
  until?: number,
): void {
  const file = conversationFile(stateFolder, conversation);
  const before = readStored(file, CONVERSATION_STAGES);
  if (stage === undefined) removeStored(file);
  else if (until === undefined) writeStored(file, { stage });
  else writeStored(file, { stage: typeof before === "object" ? before.stage : undefined, timed: { stage, until } });
}
