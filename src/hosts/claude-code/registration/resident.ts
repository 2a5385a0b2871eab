// An `mcp_tool` hook calls a tool of a server that Claude Code keeps running, in place of starting a process.
import { type Fields, parseJson } from "../../../model/json";
import type { Mode } from "../../../model/verdict";

/** The name under which `init` registers the server. */
export const SERVER = "stagefence";

/** The mode is in the tool's name, so it changes with the settings while the server runs on. */
export const TOOLS: Readonly<Record<Mode, string>> = { enforce: "judge", audit: "judge-fail-open" };

/** Such a hook gets only the fields of the payload that it names. */
const FIELDS = [
  "hook_event_name",
  "session_id",
  "transcript_path",
  "cwd",
  "permission_mode",
  "agent_id",
  "agent_type",
  "tool_use_id",
  "tool_name",
  "tool_input",
];

/** A handler, without its `timeout` and `onFailure`. */
export function residentHandler(server: string, mode: Mode): Fields {
  const input = Object.fromEntries(FIELDS.map((name) => [name, `\${${name}}`]));
  return { type: "mcp_tool", server, tool: TOOLS[mode], input };
}

/** A payload as the tool gets it: an absent field is empty, and an object is JSON text. */
export function argumentsFor(payload: Fields): Fields {
  const textOf = (value: unknown = ""): string => (typeof value === "string" ? value : JSON.stringify(value));
  return Object.fromEntries(FIELDS.map((name) => [name, textOf(payload[name])]));
}

/** The reverse: the text that a command hook would have read. */
export function payloadFrom({ tool_input: input, ...rest }: Fields): string {
  const present = Object.entries(rest).filter(([, value]) => value !== "");
  return JSON.stringify({
    ...Object.fromEntries(present),
    tool_input: typeof input === "string" ? parseJson(input) : input,
  });
}
