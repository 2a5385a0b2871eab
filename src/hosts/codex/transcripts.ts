// Codex does not document its transcripts: whatever does not fit is left out.
import { quote } from "shell-quote";
import type { Call, CallContext, Caller } from "../../model/call";
import { type Fields, fieldsOf, parseJson } from "../../model/json";
import { baseName, isWithin, parentOf } from "../../model/path";
import { firstRecord, recordsIn, textOr } from "../common/recorded";
import { fileCall, mcpCall, shellCall } from "../common/tools";
import { itemsOf } from "../setup/hooks-shape";
import type { RecordedCall, TranscriptFiles, Transcripts } from "../transcripts";
import { userFolder } from "./guard";
import { codex } from "./host";
import { lineageOf, type Thread, threadIn } from "./threads";
import { codexCall } from "./tools";

/** A hook is not asked about these. */
const UNSEEN: readonly string[] = ["exec", "wait", "write_stdin"];

interface Use {
  readonly id: unknown;
  readonly tool: string;
  call(context: CallContext): Call;
}

/** `["/bin/bash", "-lc", "ls"]` was the command `ls`. */
function commandIn(argv: unknown): string {
  const words = itemsOf(argv).map(String);
  const [shell = "", flag = "", script] = words;
  return script !== undefined && /sh$/.test(baseName(shell)) && /^-l?c$/.test(flag) ? script : quote(words);
}

function folderIn(cwd: unknown): string | undefined {
  return textOr(cwd)?.replace(/^file:\/\/(.*)/s, (_, path) => decodeURIComponent(path));
}

/** A call as the model made it, whether or not it ran. */
function requested({ type, name, namespace, call_id: id, arguments: json, input }: Fields): Use | undefined {
  if ((type !== "function_call" && type !== "custom_tool_call") || typeof name !== "string") return undefined;
  if (UNSEEN.includes(name)) return undefined;
  const fields = typeof input === "string" ? { command: input } : fieldsOf(parseJson(textOr(json)));
  if (["exec_command", "shell_command", "shell"].includes(name)) {
    const command = textOr(fields.cmd ?? fields.command) ?? commandIn(fields.command);
    return { id, tool: "Bash", call: (context) => shellCall(command, textOr(fields.workdir), context) };
  }
  const server = /^mcp__(.+?)_*$/.exec(textOr(namespace) ?? "")?.[1];
  const tool = server ? `mcp__${server}__${name}` : name;
  return { id, tool, call: (context) => codexCall({ name: tool, input: fields, context }) };
}

/** Most models call tools from a script, and only what then ran is recorded. */
function completed({ type, id, command, cwd, changes, server, tool, arguments: input, path }: Fields): Use | undefined {
  switch (type) {
    case "CommandExecution":
      return { id, tool: "Bash", call: (context) => shellCall(commandIn(command), folderIn(cwd), context) };
    case "FileChange": {
      const paths = Object.entries(fieldsOf(changes)).flatMap(([from, change]) =>
        [from, textOr(fieldsOf(change).move_path) ?? []].flat(),
      );
      return { id, tool: "Edit", call: (context) => fileCall("Edit", paths, context) };
    }
    case "ImageView":
      return { id, tool: "Read", call: (context) => fileCall("Read", [folderIn(path) ?? ""], context) };
    case "McpToolCall": {
      const name = String(tool);
      const call = (context: CallContext): Call =>
        server === "codex"
          ? codexCall({ name, input: fieldsOf(input), context })
          : mcpCall(String(server), name, context);
      return { id, tool: name, call };
    }
    default:
      return undefined;
  }
}

function callerOf(thread: Thread, threads: ReadonlyMap<string, Thread>): Caller {
  const { id, conversation, spawn } = thread;
  if (!spawn) return { conversation };
  return {
    conversation,
    agentId: id,
    agentType: spawn.type,
    ancestors: lineageOf(thread, (above) => threads.get(above)).types,
  };
}

function* callsOf(file: string, thread: Thread, caller: Caller, files: TranscriptFiles): Generator<RecordedCall> {
  const seen = new Set<unknown>();
  let cwd = thread.folder;
  // A subagent's transcript may open with a copy of its parent's.
  const ownFrom = Number(fieldsOf(fieldsOf(firstRecord(file, files)).payload).subagent_history_start_ordinal ?? 0);
  for (const { type, ordinal, timestamp, payload } of recordsIn(file, files)) {
    const fields = fieldsOf(payload);
    if (type === "turn_context") cwd = textOr(fields.cwd) ?? cwd;
    const use = fields.type === "item_completed" ? completed(fieldsOf(fields.item)) : requested(fields);
    if (!use || Number(ordinal) < ownFrom || (use.id !== undefined && seen.has(use.id))) continue;
    seen.add(use.id);
    const context = { ...caller, cwd, id: textOr(use.id) };
    const id = context.id && `${thread.conversation}/${context.id}`;
    yield {
      file,
      time: textOr(timestamp),
      startFolder: thread.folder,
      id,
      tool: use.tool,
      caller,
      call: () => use.call(context),
    };
  }
}

function threadsIn(transcripts: readonly string[], files: TranscriptFiles): [string, Thread][] {
  return transcripts.flatMap((file): [string, Thread][] => {
    const thread = threadIn(firstRecord(file, files));
    return thread ? [[file, thread]] : [];
  });
}

export const CODEX_TRANSCRIPTS: Transcripts = {
  host: codex.name,
  folder: (machine) => `${userFolder(machine)}/sessions`,
  recognises: (line) => threadIn(line) !== undefined,
  ofProject: (root, files) =>
    threadsIn(files.under(CODEX_TRANSCRIPTS.folder(files.machine)), files)
      .filter(([, { folder }]) => isWithin(folder, root))
      .map(([file]) => file),
  companions(file, files) {
    const main = threadIn(firstRecord(file, files));
    if (!main || main.spawn) return [];
    return threadsIn(files.under(parentOf(file)), files)
      .filter(([, { spawn, conversation }]) => spawn && conversation === main.id)
      .map(([companion]) => companion);
  },
  *callsIn(transcripts, files) {
    const threads = threadsIn(transcripts, files);
    const byId = new Map(threads.map(([, thread]) => [thread.id, thread]));
    for (const [file, thread] of threads) yield* callsOf(file, thread, callerOf(thread, byId), files);
  },
};
