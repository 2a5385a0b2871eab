// Gemini CLI does not document its transcripts: whatever does not fit is left out.
import { type Fields, fieldsOf } from "../../model/json";
import { baseName, foldersUpFrom, isWithin, parentOf } from "../../model/path";
import { firstRecord, recordsIn, textOr } from "../common/recorded";
import { itemsOf } from "../setup/hooks-shape";
import type { RecordedCall, TranscriptFiles, Transcripts } from "../transcripts";
import { userFolder } from "./guard";
import { gemini } from "./host";
import { geminiCall } from "./tools";

const MAX_PATH_BYTES = 4096;

function isHeader(line: unknown): boolean {
  const { sessionId, projectHash } = fieldsOf(line);
  return typeof sessionId === "string" && typeof projectHash === "string";
}

/** A project's folder under `~/.gemini/tmp` says which it is. */
function projectIn(folder: string, { machine }: TranscriptFiles): string | undefined {
  return machine.files.text(`${folder}/.project_root`, MAX_PATH_BYTES)?.trim();
}

/** Only the name that is shown keeps the two apart: `save_note (my_notes MCP Server)`. */
function mcpIn({ displayName }: Fields): { server: string; tool: string } | undefined {
  const [, tool, server] = /^(.+) \((.+) MCP Server\)$/.exec(textOr(displayName) ?? "") ?? [];
  return tool && server ? { server, tool } : undefined;
}

function* callsOf(file: string, files: TranscriptFiles): Generator<RecordedCall> {
  const { sessionId, kind, directories } = fieldsOf(firstRecord(file, files));
  const recorded = foldersUpFrom(parentOf(file)).map((folder) => projectIn(folder, files));
  const startFolder = recorded.find(Boolean) ?? textOr(itemsOf(directories)[0]);
  // The hook takes a subagent's calls for the main agent's, and so does a replay.
  const caller = { conversation: kind === "subagent" ? baseName(parentOf(file)) : textOr(sessionId) };
  // A call is written again each time that its status changes.
  const seen = new Set<unknown>();
  for (const record of recordsIn(file, files)) {
    const messages = [record, ...itemsOf(fieldsOf(record.$set).messages).map(fieldsOf)];
    for (const use of messages.flatMap(({ toolCalls }) => itemsOf(toolCalls).map(fieldsOf))) {
      const { id, name, args, timestamp } = use;
      if (typeof name !== "string" || typeof id !== "string" || seen.has(id)) continue;
      seen.add(id);
      const context = { ...caller, id, cwd: startFolder ?? "/" };
      const call = () =>
        geminiCall({ name, input: fieldsOf(args), context, files: files.machine.files, mcp: mcpIn(use) });
      yield { file, time: textOr(timestamp), startFolder, id: `${sessionId}/${id}`, tool: name, caller, call };
    }
  }
}

export const GEMINI_TRANSCRIPTS: Transcripts = {
  host: gemini.name,
  folder: (machine) => `${userFolder(machine)}/tmp`,
  recognises: isHeader,
  ofProject(root, files) {
    const folder = GEMINI_TRANSCRIPTS.folder(files.machine);
    return files.machine.files
      .list(folder)
      .filter((name) => isWithin(projectIn(`${folder}/${name}`, files) ?? "", root))
      .flatMap((name) => files.under(`${folder}/${name}/chats`));
  },
  companions(file, files) {
    const header = firstRecord(file, files);
    const id = String(fieldsOf(header).sessionId);
    return isHeader(header) && /^[\w-]+$/.test(id) ? files.under(`${parentOf(file)}/${id}`) : [];
  },
  *callsIn(transcripts, files) {
    for (const file of transcripts) yield* callsOf(file, files);
  },
};
