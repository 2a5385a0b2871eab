// What is remembered of a conversation besides its stage. Losing any of it changes no verdict of the main agent.
import { appendFileSync, statSync } from "node:fs";
import * as z from "zod/mini";
import { attempt } from "../model/fault";
import { parentOf } from "../model/path";
import { DISK } from "../system/disk";
import { makePrivateFolder, PRIVATE_FILE } from "../system/write";
import { conversationFolder, nameFor } from "./folders";
import { prune, readStored, writeStored } from "./store";

const TEXT = z.object({ text: z.string() });

/** One remembered text. */
export interface Memo {
  read(): string | undefined;
  keep(text: string): void;
}

function memoAt(file: string): Memo {
  return {
    read() {
      const stored = readStored(file, TEXT);
      return typeof stored === "object" ? stored.text : undefined;
    },
    keep: (text) => void attempt(() => writeStored(file, { text })),
  };
}

/** The main agent's permission mode, which a subagent's payload and the status line's input need not give. */
export function lastMode(stateFolder: string, conversation: string): Memo {
  return memoAt(`${conversationFolder(stateFolder, conversation)}/mode.json`);
}

/** What an agent was last told of its limits. */
export function lastBriefing(stateFolder: string, conversation: string, agentId = "main"): Memo {
  return memoAt(`${conversationFolder(stateFolder, conversation)}/briefed-${nameFor(agentId, agentId)}.json`);
}

export function pruneConversations(stateFolder: string): void {
  attempt(() => prune(parentOf(conversationFolder(stateFolder, ""))));
}

/** One byte for each, since parallel hooks can append without a lock. */
function tallyFile(stateFolder: string, conversation: string): string {
  return `${conversationFolder(stateFolder, conversation)}/refusals`;
}

export function countRefusal(stateFolder: string, conversation: string): void {
  const file = tallyFile(stateFolder, conversation);
  makePrivateFolder(parentOf(file));
  // Appending to a FIFO would wait for a reader.
  if (DISK.kind(file) !== "other") attempt(() => appendFileSync(file, ".", PRIVATE_FILE));
}

export function refusalsSoFar(stateFolder: string, conversation: string): number {
  const file = tallyFile(stateFolder, conversation);
  return DISK.kind(file) === "file" ? statSync(file).size : 0;
}
