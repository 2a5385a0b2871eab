// Checked against OpenCode 1.19.5.
import type { Call } from "../../model/call";
import type { Machine } from "../../model/files";
import { resolvePath, withHome } from "../../model/path";
import {
  callFrom,
  fileCall,
  mcpCall,
  naming,
  narrowedTo,
  optionalText,
  patchCall,
  requiredText,
  shellCall,
  type ToolTable,
  type ToolUse,
} from "../common/tools";

export interface OpenCodeUse extends ToolUse {
  readonly machine: Machine;
  /** The root of the checkout. */
  readonly worktree: string;
  readonly mcpServers: readonly string[];
}

/** `@src/a.ts`, up to a blank, a comma, a backtick, or a dot that ends a sentence. */
const MENTION = /(?<![\w`])@(\.?(?:[^\s`,.]|\.(?=[^\s`,.]))*)/g;

/** OpenCode hands the subagent each file that its prompt mentions, and no tool is called for that. */
function task(use: OpenCodeUse): Call {
  const { machine, worktree, context } = use;
  const start = naming("Agent", "subagent_type")(use);
  const mentioned = [...(optionalText(use, "prompt") ?? "").matchAll(MENTION)]
    .flatMap(([, path]) =>
      path ? resolvePath(worktree, path.startsWith("~/") ? withHome(path, machine.home) : path) : [],
    )
    .filter((path) => machine.files.kind(path) !== undefined);
  return { ...start, intents: [...start.intents, ...fileCall("Read", mentioned, context).intents] };
}

function onFile(tool: string): (use: ToolUse) => Call {
  return (use) => fileCall(tool, [requiredText(use, "filePath")], use.context);
}

function inFolder(tool: string, use: ToolUse): Call {
  return fileCall(tool, [optionalText(use, "path") || "."], use.context);
}

const TOOLS: ToolTable<OpenCodeUse> = {
  bash: (use) => shellCall(requiredText(use, "command"), optionalText(use, "workdir"), use.context),
  read: onFile("Read"),
  lsp: onFile("Read"),
  write: onFile("Write"),
  edit: onFile("Edit"),
  apply_patch: (use) => patchCall(requiredText(use, "patchText"), use.context),
  grep: (use) => narrowedTo(optionalText(use, "include"), inFolder("Grep", use)),
  glob: (use) => inFolder("Glob", use),
  webfetch: naming("WebFetch", "url"),
  websearch: naming("WebSearch", "query"),
  task,
  skill: naming("Skill", "name"),
  question: "AskUserQuestion",
  todowrite: "TodoWrite",
  plan_exit: "ExitPlanMode",
  // It stands in for a tool that does not exist, and lists those that do.
  invalid: "ToolSearch",
  list_mcp_resources: "ListMcpResourcesTool",
  list_mcp_resource_templates: "ListMcpResourcesTool",
  read_mcp_resource: "ReadMcpResourceTool",
};

/** An MCP tool is named `SERVER_TOOL`, with nothing to mark it as one. Of two servers that fit, the longer name wins. */
export function openCodeCall(use: OpenCodeUse): Call {
  const server = use.mcpServers
    .toSorted((left, right) => right.length - left.length)
    .find((name) => use.name.startsWith(`${name.replace(/[^\w-]/g, "_")}_`));
  if (server === undefined || Object.hasOwn(TOOLS, use.name)) return callFrom(TOOLS, use);
  return mcpCall(server, use.name.slice(server.length + 1), use.context);
}
