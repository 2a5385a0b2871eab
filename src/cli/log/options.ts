import { type Command, InvalidArgumentError } from "commander";
import { parseTime } from "../../audit/log/filter";

/** The options that every reader of calls has. `--stage` is not among them, since a replay means something else by it. */
export function withFilterOptions(command: Command): Command {
  return command
    .option("--agent <type>", 'only calls by this agent: its type or id, or "main"')
    .option("--tool <name>", "only calls of this tool")
    .option("--user <name>", "only logged calls of this person: NAME or NAME@MACHINE")
    .option("--host <name>", "only calls from this client, such as claude-code")
    .option("--since <time>", "only calls from then on: 30m, 2h, 7d, 2026-03-01 or 2026-03-01T09:30", timeAt("start"))
    .option("--until <time>", "only calls up to then", timeAt("end"));
}

function timeAt(edge: "start" | "end"): (text: string) => number {
  return (text) =>
    parseTime(text, edge, Date.now()) ??
    refuse("Give an age such as 30m, 2h or 7d, or a date such as 2026-03-01 or 2026-03-01T09:30.");
}

export function parseVerdicts(text: string, earlier: readonly string[] = []): string[] {
  const verdicts = text.split(",").map((verdict) => verdict.trim());
  const areKnown = verdicts.every((verdict) => ["allow", "ask", "deny"].includes(verdict));
  return areKnown ? [...earlier, ...verdicts] : refuse("A verdict is allow, ask or deny.");
}

export function parseCount(text: string): number {
  return /^\d+$/.test(text) ? Number(text) : refuse("Give a whole number.");
}

function refuse(advice: string): never {
  throw new InvalidArgumentError(advice);
}
