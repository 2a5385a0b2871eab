import { shownFrom } from "../../model/path";
import type { LogRecord } from "./record";

export const NO_RULE = "no rule allows it";

/** The agent's type. A transcript does not always tell a subagent's. */
export function agentOf({ agent, agentId }: LogRecord): string {
  return agent ?? (agentId === undefined ? "main" : "subagent");
}

/** Records that name no host are from the releases that served Claude Code alone. */
export function hostOf({ host }: Pick<LogRecord, "host">): string {
  return host ?? "claude-code";
}

/** How an allowed call got through, if not simply by the rules. */
export function passageOf({ sandboxed, allowedOnce }: LogRecord): string | undefined {
  if (allowedOnce !== undefined) return `allowed once by a person (${allowedOnce})`;
  return sandboxed ? "in the sandbox" : undefined;
}

/** `lead > builder`: the agent after those that started it. */
export function descentOf(record: LogRecord): string {
  return [...(record.ancestors ?? []).toReversed(), agentOf(record)].join(" > ");
}

/** The deciding rule, or what decided in place of one. */
export function causeOf({ rule, basis, fault }: LogRecord): string {
  if (fault !== undefined) return `could not be judged (${fault})`;
  if (rule !== undefined) return basis === "opaque" ? `might match ${rule}` : rule;
  if (basis === "default") return NO_RULE;
  return basis === "opaque" ? "unknown until run time" : "built-in guard";
}

/** The command, or else the tool and what it acts on, with a path in the project made relative. */
export function callText({ tool, subject, root }: LogRecord): string {
  if (tool === "") return "(unreadable payload)";
  if (tool === "Bash") return subject;
  return `${tool} ${shownFrom(root, subject)}`.trimEnd();
}

export function shorten(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, Math.max(length - 1, 0)).replace(/[\ud800-\udbff]$/, "")}…`;
}

/** `2026-03-01 09:30:00`, in this machine's zone. */
export function localTime(time: string): string {
  const date = new Date(time);
  return utcTime(date.getTime() - date.getTimezoneOffset() * 60_000);
}

export function utcTime(time: string | number): string {
  return new Date(time).toJSON()?.slice(0, 19).replace("T", " ") ?? "";
}

/** `12,345`. */
export function grouped(count: number): string {
  return count.toLocaleString("en-US");
}
