import type { Call, CallContext, Intent } from "../model/call";
import { canonicalTool } from "./tools";

const WEB_AND_SKILL_TOOLS: readonly string[] = ["WebFetch", "WebSearch", "Skill"];

/** A call in the words of the rules, which every host's tools are turned into: a tool, and what it acts on. */
export function callFor(toolName: string, subject: string, context: CallContext): Call {
  const tool = canonicalTool(toolName) ?? toolName;
  const intent = intentOf(tool, subject);
  const hasSubject = intent.kind !== "tool" || intent.subject !== undefined;
  return { ...context, tool, subject: hasSubject ? subject : "", intents: [intent] };
}

function intentOf(tool: string, subject: string): Intent {
  switch (tool) {
    case "Bash":
      return { kind: "shell", command: subject };
    case "Monitor":
      return subject === "" ? { kind: "tool", name: tool } : { kind: "shell", command: subject };
    case "PowerShell":
      return { kind: "powershell", command: subject };
    case "Read":
    case "Glob":
      return { kind: "read", path: subject || "." };
    case "Grep":
      return { kind: "read", path: subject || ".", search: {} };
    case "Write":
    case "Edit":
    case "NotebookEdit":
      return { kind: "write", path: subject };
    case "Agent":
      return { kind: "tool", name: tool, subject: subject || "general-purpose" };
    default:
      return { kind: "tool", name: tool, subject: WEB_AND_SKILL_TOOLS.includes(tool) ? subject : undefined };
  }
}
