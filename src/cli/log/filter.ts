import { type Command, InvalidArgumentError } from "commander";
import type { LogRecord } from "../../audit/log/record";

const UNIT_SECONDS: Readonly<Record<string, number>> = { s: 1, m: 60, h: 3600, d: 86_400, w: 604_800 };
const VERDICTS: readonly string[] = ["allow", "ask", "deny"];

export interface Filter {
  readonly verdict?: readonly string[];
  readonly stage?: string;
  readonly agent?: string;
  readonly tool?: string;
  /** Milliseconds since 1970. */
  readonly since?: number;
  readonly until?: number;
}

/** The options that every reader of calls has. `--stage` is not among them, since a replay means something else by it. */
export function withFilterOptions(command: Command): Command {
  return command
    .option("--agent <type>", 'only calls by this agent: its type or id, or "main"')
    .option("--tool <name>", "only calls of this tool")
    .option("--since <time>", "only calls from then on: 30m, 2h, 7d, 2026-03-01 or 2026-03-01T09:30", (text) =>
      parseTime(text),
    )
    .option("--until <time>", "only calls up to then", (text) => parseTime(text, "end"));
}

/** A time with no zone is local. A bare date stands for that day's start or end. */
export function parseTime(text: string, edge: "start" | "end" = "start", now = Date.now()): number {
  const [, amount, unit = ""] = /^(\d+(?:\.\d+)?)([smhdw])$/.exec(text) ?? [];
  if (amount !== undefined) return now - Number(amount) * (UNIT_SECONDS[unit] ?? 0) * 1000;
  const [, date, clock] = /^(\d{4}-\d\d-\d\d)(?:[T ](\d.*))?$/.exec(text) ?? [];
  const time = Date.parse(`${date}T${clock ?? (edge === "start" ? "00:00" : "23:59:59.999")}`);
  if (date !== undefined && !Number.isNaN(time)) return time;
  throw new InvalidArgumentError(
    "Give an age such as 30m, 2h or 7d, or a date such as 2026-03-01 or 2026-03-01T09:30.",
  );
}

export function parseVerdicts(text: string, earlier: readonly string[] = []): string[] {
  const verdicts = text.split(",").map((verdict) => verdict.trim());
  if (verdicts.every((verdict) => VERDICTS.includes(verdict))) return [...earlier, ...verdicts];
  throw new InvalidArgumentError("A verdict is allow, ask or deny.");
}

export function parseCount(text: string): number {
  if (/^\d+$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a whole number.");
}

type Filtered = Pick<LogRecord, "time" | "tool" | "agent" | "agentId"> & Partial<Pick<LogRecord, "verdict" | "stage">>;

/** A policy compares types without regard to case, so the spelling in its `agents` must find that agent's calls. */
function isBy(wanted: string, { agent, agentId }: Filtered): boolean {
  return wanted.toLowerCase() === agent?.toLowerCase() || wanted === (agentId ?? "main");
}

export function passes(record: Filtered, { verdict, stage, agent, tool, since, until }: Filter): boolean {
  return (
    (verdict === undefined || verdict.includes(record.verdict ?? "")) &&
    (stage === undefined || stage === (record.stage ?? "none")) &&
    (agent === undefined || isBy(agent, record)) &&
    (tool === undefined || tool.toLowerCase() === record.tool.toLowerCase()) &&
    (since === undefined || Date.parse(record.time) >= since) &&
    (until === undefined || Date.parse(record.time) <= until)
  );
}
