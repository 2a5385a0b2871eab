import type { Call, Caller, Intent } from "../../../model/call";
import { Fault } from "../../../model/fault";
import { canonicalTool } from "../../../rules/tools";

type Input = Readonly<Record<string, unknown>>;

export interface CallContext extends Caller {
  readonly id?: string;
  readonly cwd: string;
}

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
  const subject = subjectOf(tool, input);
  return { ...context, tool, subject: subject ?? "", intents: intentsOf(tool, subject, input) };
}

/** A call from the tool and its subject alone, as `check`, examples and the audit log give it. */
export function callFor(toolName: string, subject: string, context: CallContext): Call {
  const tool = canonicalTool(toolName) ?? toolName;
  const field = fieldOf(tool);
  const isLeftOut = field === undefined || (subject === "" && OPTIONAL_SUBJECT.has(tool));
  return callOf(tool, isLeftOut ? {} : { [field]: subject }, context);
}

function fieldOf(tool: string): string | undefined {
  return Object.hasOwn(SUBJECT_FIELDS, tool) ? SUBJECT_FIELDS[tool] : undefined;
}

function subjectOf(tool: string, input: Input): string | undefined {
  const field = fieldOf(tool);
  if (field === undefined || (input[field] == null && OPTIONAL_SUBJECT.has(tool))) return undefined;
  const subject = input[field];
  if (typeof subject === "string") return subject;
  throw new Fault(
    "payload",
    `The ${tool} call's "tool_input.${field}" is ${subject === undefined ? "missing" : "not a string"}.`,
    `Make the call again with "${field}" as a string.`,
  );
}

function intentsOf(tool: string, subject: string | undefined, input: Input): Intent[] {
  const use: Intent = { kind: "tool", name: tool, subject };
  switch (tool) {
    case "Bash":
    case "Monitor":
      if (subject === undefined) return [use];
      // Monitor's other source is a WebSocket, which its command does not account for.
      return [{ kind: "shell", command: subject }, ...(tool === "Monitor" && input.ws != null ? [use] : [])];
    case "PowerShell":
      return [{ kind: "powershell", command: subject ?? "" }];
    case "Read":
    case "Glob":
      return [{ kind: "read", path: subject || "." }];
    case "Grep":
      return grepped(subject || ".", input.glob).map((path) => ({ kind: "read", path }));
    case "Write":
    case "Edit":
    case "NotebookEdit":
      return [{ kind: "write", path: subject ?? "" }];
    case "Agent": {
      const start: Intent = { ...use, subject: subject || "general-purpose" };
      return input.isolation == null ? [start] : [start, { kind: "tool", name: "EnterWorktree" }];
    }
    case "CronCreate":
      return input.durable === true ? [use, { kind: "write", path: ".claude/scheduled_tasks.json" }] : [use];
    default:
      return [use];
  }
}

/** `glob: "*.pem"` singles files out as surely as a path does. */
function grepped(path: string, glob: unknown): string[] {
  return typeof glob === "string" && glob !== "" && !glob.startsWith("!") ? [path, `${path}/${glob}`] : [path];
}
