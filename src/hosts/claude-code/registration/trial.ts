import { type Fields, fieldsOf, parseJson } from "../../../model/json";
import { itemsOf } from "../../setup/hooks-shape";
import type { Site, Trial } from "../../setup/setup";
import { serverEntryIn, serversPath } from "./companions";
import type { Registration } from "./registration";
import { argumentsFor } from "./resident";

function denies(output: unknown): boolean {
  return fieldsOf(fieldsOf(parseJson(String(output))).hookSpecificOutput).permissionDecision === "deny";
}

/** The server answers what it has been sent, and then ends with its input. */
function residentTrial(tool: unknown, payload: Fields, site: Site): Trial {
  const { command = "false", args } = fieldsOf(serverEntryIn(site.read(serversPath(site))));
  const greeting = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "doctor", version: "1" } };
  const messages = [
    { id: 1, method: "initialize", params: greeting },
    { method: "notifications/initialized" },
    { id: 2, method: "tools/call", params: { name: tool, arguments: argumentsFor(payload) } },
  ];
  return {
    argv: [command, ...itemsOf(args)].map(String),
    input: messages.map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`).join(""),
    isRefusal: ({ stdout }) =>
      stdout
        .split("\n")
        .flatMap((line) => itemsOf(fieldsOf(fieldsOf(parseJson(line)).result).content))
        .some((part) => denies(fieldsOf(part).text)),
  };
}

export function trialOf(registration: Registration, command: string, site: Site): Trial {
  const payload = {
    session_id: "stagefence-doctor",
    cwd: site.root,
    hook_event_name: "PreToolUse",
    tool_name: "Bash",
    tool_input: { command },
  };
  const env = { CLAUDE_PROJECT_DIR: site.root };
  if (registration.isResident) return { ...residentTrial(registration.handler.tool, payload, site), env };
  const argv = ["/bin/sh", "-c", registration.command];
  return { argv, env, input: JSON.stringify(payload), isRefusal: ({ stdout }) => denies(stdout) };
}
