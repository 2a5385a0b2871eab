import type { Call, CallContext, Intent } from "../../../model/call";
import { callFor } from "../../../rules/calls";
import { canonicalTool } from "../../../rules/tools";
import { narrowedTo, requiredText } from "../../common/tools";

type Input = Readonly<Record<string, unknown>>;

/** The field that says what each tool acts on. */
const SUBJECT_FIELDS: Readonly<Record<string, string>> = {
  Bash: "command",
  Monitor: "command",
  PowerShell: "command",
  Read: "file_path",
  Write: "file_path",
  Edit: "file_path",
  NotebookEdit: "notebook_path",
  Grep: "path",
  Glob: "path",
  WebFetch: "url",
  WebSearch: "query",
  Agent: "subagent_type",
  Skill: "skill",
};

const OPTIONAL_SUBJECT: ReadonlySet<string> = new Set(["Monitor", "Grep", "Glob", "WebSearch", "Agent"]);

/** A call from the host's tool name and input. Throws a `payload` fault if a field that we need is unusable. */
export function callOf(toolName: string, input: Input, context: CallContext): Call {
  const tool = canonicalTool(toolName) ?? toolName;
  const call = callFor(tool, subjectOf(tool, input) ?? "", context);
  if (tool === "Grep") return searchOf(call, input);
  return { ...call, intents: [...call.intents, ...furtherIntents(call, input)] };
}

function searchOf(call: Call, { glob, type }: Input): Call {
  const search = { type: typeof type === "string" ? type : undefined };
  const intents = call.intents.map((intent) => (intent.kind === "read" ? { ...intent, search } : intent));
  return narrowedTo(typeof glob === "string" ? glob : undefined, { ...call, intents });
}

function fieldOf(tool: string): string | undefined {
  return Object.hasOwn(SUBJECT_FIELDS, tool) ? SUBJECT_FIELDS[tool] : undefined;
}

function subjectOf(tool: string, input: Input): string | undefined {
  const field = fieldOf(tool);
  if (field === undefined || (input[field] == null && OPTIONAL_SUBJECT.has(tool))) return undefined;
  return requiredText({ name: tool, input }, field, `tool_input.${field}`);
}

/** What a call does besides what its subject says. */
function furtherIntents({ tool, subject }: Call, input: Input): Intent[] {
  switch (tool) {
    case "Monitor":
      // Its other source is a WebSocket, which its command does not account for.
      return subject !== "" && input.ws != null ? [{ kind: "tool", name: tool, subject }] : [];
    case "Agent":
      return input.isolation == null ? [] : [{ kind: "tool", name: "EnterWorktree" }];
    case "LSP":
      return typeof input.filePath === "string" ? [{ kind: "read", path: input.filePath }] : [];
    case "CronCreate":
      return input.durable === true ? [{ kind: "write", path: ".claude/scheduled_tasks.json" }] : [];
    default:
      return [];
  }
}
