// What goes with the hooks: the resident server's entry, and the status line.
import { fieldsOf, isObject, type JsonPath, parseJson } from "../../../model/json";
import { resolvePath } from "../../../model/path";
import { isMarked, itemsOf } from "../../setup/hooks-shape";
import { findNode, removeValue, setValue, valueIn } from "../../setup/json-edit";
import { type FileEdit, SetupError, type Site } from "../../setup/setup";
import { SCRIPT_NAME, type ScriptScope, scriptCommand } from "./commands";
import { SERVER } from "./resident";

const APPROVED = "enabledMcpjsonServers";

/** `/stage` takes no model turn, so nothing else would redraw the line. */
const REFRESH_SECONDS = 5;

const SERVER_ENTRY = { command: "/bin/sh", args: ["-c", scriptCommand("serve", "project")] };

export function serversPath({ root }: Site): string {
  return resolvePath(root, ".mcp.json");
}

export function serverEntryIn(text: string): unknown {
  return fieldsOf(fieldsOf(parseJson(text)).mcpServers)[SERVER];
}

/** Takes the list or object that holds it too, if that holds nothing else. */
function withoutEntry(text: string, path: JsonPath): string {
  const isAlone = findNode(text, path.slice(0, -1))?.children?.length === 1;
  return removeValue(text, isAlone ? path.slice(0, -1) : path);
}

/** The edit of `.mcp.json` that adds or removes the server. A file that held nothing else goes. */
export function serverEdits(isWanted: boolean, site: Site): FileEdit[] {
  const path = serversPath(site);
  const purpose = "the resident server";
  if (!isWanted && site.machine.files.kind(path) !== "file") return [];
  const present = site.read(path);
  const entry = serverEntryIn(present);
  const isOurs = JSON.stringify(entry ?? "").includes(SCRIPT_NAME);
  if (!isWanted) {
    const text = isOurs ? withoutEntry(present, ["mcpServers", SERVER]) : undefined;
    return text === undefined ? [] : [{ path, purpose, text: text.trim() === "{}" ? undefined : text }];
  }
  const value = present.trim() === "" ? {} : parseJson(present);
  if (!isObject(value) || !isObject(value.mcpServers === undefined ? {} : value.mcpServers)) {
    const cause = `${site.show(path)} is not strict JSON with an object under "mcpServers".`;
    throw new SetupError(cause, "Correct it, then run init again. Nothing was changed.");
  }
  if (entry !== undefined && !isOurs) {
    throw new SetupError(`${site.show(path)} has another server named "${SERVER}".`, "Rename it, then run init again.");
  }
  return [{ path, purpose, text: isOurs ? present : setValue(present, ["mcpServers", SERVER], SERVER_ENTRY) }];
}

/** The settings' text with or without the approval that lets the server start unasked. */
export function withServerApproval(text: string, isWanted: boolean): string {
  const approved = itemsOf(fieldsOf(valueIn(text))[APPROVED]);
  const at = approved.indexOf(SERVER);
  if (isWanted) return at < 0 ? setValue(text, [APPROVED, approved.length], SERVER) : text;
  return at < 0 ? text : withoutEntry(text, [APPROVED, at]);
}

export function withStatusLine(text: string, scope: ScriptScope): string {
  const command = scriptCommand("status", scope);
  const isCurrent = findNode(text, ["statusLine", "command"])?.value === command;
  return isCurrent
    ? text
    : setValue(text, ["statusLine"], { type: "command", command, refreshInterval: REFRESH_SECONDS });
}

export function withoutStatusLine(text: string): string {
  return isMarked(fieldsOf(fieldsOf(valueIn(text)).statusLine)) ? removeValue(text, ["statusLine"]) : text;
}
