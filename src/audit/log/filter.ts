import { hostOf } from "./describe";
import type { LogRecord } from "./record";

const UNIT_SECONDS: Readonly<Record<string, number>> = { s: 1, m: 60, h: 3600, d: 86_400, w: 604_800 };

export interface Filter {
  readonly verdict?: readonly string[];
  readonly stage?: string;
  readonly agent?: string;
  readonly tool?: string;
  readonly user?: string;
  readonly host?: string;
  /** Milliseconds since 1970. */
  readonly since?: number;
  readonly until?: number;
}

/** A time with no zone is local. A bare date stands for that day's start or end. */
export function parseTime(text: string, edge: "start" | "end", now: number): number | undefined {
  const [, amount, unit = ""] = /^(\d+(?:\.\d+)?)([smhdw])$/.exec(text) ?? [];
  if (amount !== undefined) return now - Number(amount) * (UNIT_SECONDS[unit] ?? 0) * 1000;
  const [, date, clock] = /^(\d{4}-\d\d-\d\d)(?:[T ](\d.*))?$/.exec(text) ?? [];
  const time = Date.parse(`${date}T${clock ?? (edge === "start" ? "00:00" : "23:59:59.999")}`);
  return date === undefined || Number.isNaN(time) ? undefined : time;
}

type Filtered = Pick<LogRecord, "time" | "tool"> & Partial<LogRecord>;

/** A policy compares types without regard to case, so the spelling in its `agents` must find that agent's calls. */
function isBy(wanted: string, { agent, agentId }: Filtered): boolean {
  return wanted.toLowerCase() === agent?.toLowerCase() || wanted === (agentId ?? "main");
}

export function passes(record: Filtered, { verdict, stage, agent, tool, user, host, since, until }: Filter): boolean {
  return (
    (verdict === undefined || verdict.includes(record.verdict ?? "")) &&
    (stage === undefined || stage === (record.stage ?? "none")) &&
    (agent === undefined || isBy(agent, record)) &&
    (tool === undefined || tool.toLowerCase() === record.tool.toLowerCase()) &&
    (user === undefined || [record.user, `${record.user}@${record.machine}`].includes(user)) &&
    (host === undefined || host === hostOf(record)) &&
    (since === undefined || Date.parse(record.time) >= since) &&
    (until === undefined || Date.parse(record.time) <= until)
  );
}
