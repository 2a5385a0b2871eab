// A client takes the changed command of one hook alone, so another that changes it could leave ours unsandboxed.
import { parse } from "jsonc-parser";
import type { Machine } from "../../model/files";
import { decodeText } from "../../model/text";
import { handlersIn } from "../setup/hooks-shape";

const MAX_BYTES = 4 * 1024 * 1024;

const OUR_COMMAND = /^: stagefence;|stagefence(?:\.sh)?["']? hook\b|stagefence\/dist\/hook\.cjs/;

/** Ours, or one that a person wrote. */
export function startsHook(command: unknown): boolean {
  return typeof command === "string" && OUR_COMMAND.test(command);
}

/** Empty if there is no such file. */
export function textIn(path: string, { files }: Machine): string {
  return decodeText(files.bytes(path, MAX_BYTES) ?? new Uint8Array());
}

/** Only a plain list of other tools' names surely leaves the tool out. */
function mayMatch(matcher: unknown, tool: string): boolean {
  const names = typeof matcher === "string" && /^[\w|]+$/.test(matcher) ? matcher.split("|") : [""];
  return names.some((name) => tool.includes(name));
}

/** The commands of the hooks besides ours that a JSON file has for a tool. */
export function otherHooksIn(path: string, event: string, tool: string, machine: Machine): string[] {
  return handlersIn(parse(textIn(path, machine)))
    .filter((placed) => placed.event === event && mayMatch(placed.matcher, tool) && !placed.handler.async)
    .map(({ handler }) => String(handler.command ?? handler.server))
    .filter((command) => !startsHook(command));
}

export function untrustedAmong(hooks: readonly string[], trusted: readonly string[]): string[] {
  return hooks.filter((hook) => !trusted.some((part) => hook.includes(part)));
}

export function obstacleAmong(hooks: readonly string[], trusted: readonly string[]): string | undefined {
  const [other] = untrustedAmong(hooks, trusted);
  return other === undefined ? undefined : `another hook (${JSON.stringify(other.slice(0, 80))}) could undo that`;
}
