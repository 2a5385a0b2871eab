// Checked against Gemini CLI 0.72.0.
import type { Call, Intent } from "../../model/call";
import type { Files } from "../../model/files";
import { resolvePath } from "../../model/path";
import { callFor } from "../../rules/calls";
import {
  callForEach,
  callFrom,
  fileCall,
  mcpCall,
  naming,
  narrowedTo,
  optionalText,
  requiredText,
  shellCall,
  type ToolTable,
  type ToolUse,
} from "../common/tools";

export interface GeminiUse extends ToolUse {
  readonly files: Files;
  /** Its name joins these two with `_`, which either may hold. */
  readonly mcp?: { readonly server: string; readonly tool: string };
}

const WRAPPER =
  /^\s*["']?(?:\S*[\\/])?(?:(?:ba|z)?sh\s+-c|cmd(?:\.exe)?["']?(?:\s+\/[ds])*\s+\/c|(?:powershell|pwsh)(?:\.exe)?["']?(?:\s+-\w+)*?\s+-c(?:ommand)?)\s+(\S.*)$/is;

const MEANS_THE_SAME = /^\s*(?:ba|z)?sh\s+-c\s+(?:'[^']*'|"[^"$`\\]*")\s*$/;

/** Gemini stops unwrapping long before this. */
const MAX_WRAPPERS = 16;

/** Gemini cuts a leading `bash -c` off and runs all the rest, so `bash -c git push` pushes, which in bash it does not. */
function unwrapped(command: string): string | undefined {
  const rest = WRAPPER.exec(command)?.[1]?.trimEnd();
  if (rest === undefined || !/^["']/.test(rest)) return rest;
  return /^'([^']*)'$/.exec(rest)?.[1] ?? /^"((?:[^"\\]|\\.)*)"$/s.exec(rest)?.[1]?.replace(/\\([$`"\\])/g, "$1");
}

/** The command as bash reads it, and where that may differ, what is left when Gemini has unwrapped it. */
function runShellCommand(use: GeminiUse): Call {
  const call = shellCall(requiredText(use, "command"), optionalText(use, "dir_path"), use.context);
  const others: string[] = [];
  for (let outer = call.subject, depth = 0; depth < MAX_WRAPPERS; depth++) {
    const inner = unwrapped(outer);
    if (inner === undefined) break;
    if (!MEANS_THE_SAME.test(outer)) others.push(inner);
    outer = inner;
  }
  return { ...call, intents: [...call.intents, ...callForEach("Bash", others, call).intents] };
}

function decoded(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

/**
 * The files that a path may stand for. Gemini drops NULs, and a leading `@` unless the folder has such an entry. It
 * decodes `%41` once at each of up to three steps.
 */
function spellings(given: string, { context, files }: GeminiUse): string[] {
  const clean = given.replaceAll("\0", "");
  const exists = (path: string): boolean => files.kind(resolvePath(context.cwd, path)) !== undefined;
  const [first = ""] = clean.split(/[\\/]/);
  const isLiteral = !clean.startsWith("@") || exists(first === "@" ? clean : first);
  const path = isLiteral ? clean : clean.replace(/^@[\\/]*/, "");
  return [...new Set([path, decoded(path), decoded(decoded(path)), decoded(decoded(decoded(path)))])];
}

function onFile(tool: string): (use: GeminiUse) => Call {
  return (use) => fileCall(tool, spellings(requiredText(use, "file_path"), use), use.context);
}

function inFolder(tool: string, use: GeminiUse): Call {
  const folder = optionalText(use, "dir_path") || ".";
  return fileCall(tool, [...new Set([folder, ...spellings(folder, use)])], use.context);
}

function grepSearch(use: GeminiUse): Call {
  const call = narrowedTo(optionalText(use, "include_pattern"), inFolder("Grep", use));
  if (!use.input.no_ignore) return call;
  const widened = (intent: Intent): Intent =>
    intent.kind === "read" && intent.search ? { ...intent, search: { ...intent.search, readsIgnored: true } } : intent;
  return { ...call, intents: call.intents.map(widened) };
}

/** The URLs stand in prose. With none, the call still fetches from a host that is not known. */
function webFetch(use: GeminiUse): Call {
  const words = `${optionalText(use, "prompt") ?? ""} ${optionalText(use, "url") ?? ""}`.split(/\s+/);
  const urls = words.filter((word) => word.includes("://"));
  return callForEach("WebFetch", urls.length > 0 ? urls : [""], use.context);
}

const TOOLS: ToolTable<GeminiUse> = {
  run_shell_command: runShellCommand,
  read_file: onFile("Read"),
  write_file: onFile("Write"),
  replace: onFile("Edit"),
  grep_search: grepSearch,
  glob: (use) => inFolder("Glob", use),
  list_directory: (use) => inFolder("Glob", use),
  web_fetch: webFetch,
  google_web_search: naming("WebSearch", "query"),
  invoke_agent: (use) => callFor("Agent", requiredText(use, "agent_name").trim(), use.context),
  activate_skill: naming("Skill", "name"),
  complete_task: "SubagentHandback",
  ask_user: "AskUserQuestion",
  enter_plan_mode: "EnterPlanMode",
  exit_plan_mode: "ExitPlanMode",
  write_todos: "TodoWrite",
  update_topic: "TodoWrite",
  tracker_create_task: "TaskCreate",
  tracker_update_task: "TaskUpdate",
  tracker_add_dependency: "TaskUpdate",
  tracker_get_task: "TaskGet",
  tracker_list_tasks: "TaskList",
  tracker_visualize: "TaskList",
  list_background_processes: "TaskList",
  read_background_output: "TaskOutput",
  get_internal_docs: "ToolSearch",
  list_mcp_resources: "ListMcpResourcesTool",
  read_mcp_resource: "ReadMcpResourceTool",
};

export function geminiCall(use: GeminiUse): Call {
  return use.mcp ? mcpCall(use.mcp.server, use.mcp.tool, use.context) : callFrom(TOOLS, use);
}
