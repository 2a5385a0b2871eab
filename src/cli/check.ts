import { text as readAll } from "node:stream/consumers";
import type { Command } from "commander";
import { callFor } from "../host/tools";
import type { Fence } from "../io/fence";
import { isStricter } from "../model/verdict";
import type { Decision, Finding } from "../policy/decision";
import { describeEffect } from "../policy/message";
import { canonicalTool } from "../policy/tools";
import { describeChoice, openProjectFence } from "./open";
import { colour, EXIT, paintVerdict, plain, plainLines, print, printJson, UsageError, warn } from "./output";

/** Longer cells push their own line out, and leave the others aligned. */
const MAX_COLUMN = 44;

const NEEDS_SUBJECT = new Set(["Bash", "PowerShell", "Read", "Write", "Edit", "NotebookEdit", "WebFetch", "Skill"]);

interface CheckOptions {
  readonly stage?: string;
  readonly agent?: string;
  readonly tool: string;
  readonly json?: boolean;
}

interface Clause {
  readonly findings: Finding[];
  /** The first of its strictest findings. */
  deciding: Finding;
}

/** Among equal verdicts, a rule explains more than a default, and a default more than needing no grant. */
function explainsMore(finding: Finding, than: Finding): boolean {
  if (finding.verdict !== than.verdict) return isStricter(finding.verdict, than.verdict);
  const weight = ({ rule, basis }: Finding): number => (rule ? 2 : basis === "free" ? 0 : 1);
  return weight(finding) > weight(than);
}

function clausesOf(decision: Decision): Clause[] {
  const clauses = new Map<string, Clause>();
  for (const finding of decision.findings) {
    const { effect } = finding;
    // The whole command as text, which only matters when a rule such as `Bash(curl * | sh)` refuses it.
    if (effect.kind === "tool" && effect.texts && finding.verdict === "allow") continue;
    const key = JSON.stringify([effect.origin.clause, effect.origin.via.map(({ name }) => name), effect.origin.script]);
    const clause = clauses.get(key) ?? { findings: [], deciding: finding };
    clause.findings.push(finding);
    if (explainsMore(finding, clause.deciding)) clause.deciding = finding;
    clauses.set(key, clause);
  }
  return [...clauses.values()];
}

function groundsOf({ basis, rule, layer }: Finding): string {
  if (!layer || basis === "free") return "needs no grant";
  const grounds = {
    rule: rule?.text ?? "a built-in rule",
    opaque: rule ? `may match ${rule.text}` : "not known until run time",
    default: "the default",
    "read-only": "a read-only command",
  }[basis];
  return `${grounds}, by ${layer.name}`;
}

function clauseLines(clauses: readonly Clause[]): string[] {
  const rows = clauses.map(({ findings, deciding }) => {
    const { clause, via, script } = deciding.effect.origin;
    const place = script ? ` (${script.file}:${script.line})` : "";
    return {
      deciding,
      clause: plain(`${"  ".repeat(via.length)}${clause}${place}`),
      effects: plain([...new Set(findings.map(({ effect }) => describeEffect(effect)))].join(", ")),
    };
  });
  const widthOf = (column: "clause" | "effects"): number =>
    rows.reduce((width, row) => (row[column].length > MAX_COLUMN ? width : Math.max(width, row[column].length)), 0);
  const [clauseWidth, effectsWidth] = [widthOf("clause"), widthOf("effects")];
  return rows.map(({ deciding, clause, effects }) =>
    [
      paintVerdict(deciding.verdict, deciding.verdict.padEnd(5)),
      colour.bold(clause.padEnd(clauseWidth)),
      colour.dim(effects.padEnd(effectsWidth)),
      plain(groundsOf(deciding)),
    ].join("  "),
  );
}

function printDecision(decision: Decision, fence: Fence): void {
  const lines = clauseLines(clausesOf(decision));
  const remark =
    decision.mode === "audit" && decision.verdict !== "allow"
      ? " (in audit mode this is only logged)"
      : decision.approved
        ? " (approved with no prompt)"
        : "";
  print(
    plain(`Stage: ${describeChoice(fence.chosen)}`),
    ...(lines.length > 0 ? ["", ...lines] : []),
    "",
    `Verdict: ${colour.bold(paintVerdict(decision.verdict))}${remark}`,
    ...(decision.message === "" ? [] : [plainLines(decision.message)]),
  );
}

function rulingJson({ verdict, basis, rule, layer }: Finding): object {
  return { verdict, basis, rule: rule?.text ?? null, layer: layer?.name ?? null };
}

function decisionJson(decision: Decision): object {
  const { verdict, mode, approved, message, fault, deciding } = decision;
  return {
    verdict,
    mode,
    stage: decision.stage ?? null,
    approved,
    rule: deciding?.rule?.text ?? null,
    layer: deciding?.layer?.name ?? null,
    message,
    fault: fault ? { kind: fault.kind, cause: fault.message, fix: fault.fix } : null,
    clauses: clausesOf(decision).map(({ findings, deciding: first }) => ({
      clause: first.effect.origin.clause,
      via: first.effect.origin.via.map(({ name }) => name),
      script: first.effect.origin.script ?? null,
      ...rulingJson(first),
      effects: findings.map((finding) => ({
        kind: finding.effect.kind,
        description: describeEffect(finding.effect),
        ...rulingJson(finding),
      })),
    })),
  };
}

async function subjectOf(words: readonly string[], tool: string): Promise<string> {
  const example = "stagefence check 'git push origin main'";
  if (words.length > 1) throw new UsageError("check takes one argument.", `Quote the whole command: ${example}`);
  const [word] = words;
  if (word === undefined && NEEDS_SUBJECT.has(tool)) {
    throw new UsageError(`Say what ${tool} is called with.`, `For example: ${example}`);
  }
  return word === "-" ? readAll(process.stdin) : (word ?? "");
}

async function check(words: readonly string[], options: CheckOptions): Promise<void> {
  const known = canonicalTool(options.tool);
  if (known === undefined && !options.tool.startsWith("mcp__")) {
    warn(`stagefence knows no tool "${options.tool}", so it is judged by its name alone.`);
  }
  const subject = await subjectOf(words, known ?? options.tool);
  const fence = openProjectFence({ stage: options.stage });
  const call = callFor(options.tool, subject, { cwd: process.cwd(), agentType: options.agent, ancestors: [] });
  const decision = fence.decide(call);
  if (options.json) printJson(decisionJson(decision));
  else printDecision(decision, fence);
  if (decision.verdict !== "allow") process.exitCode = EXIT.finding;
}

export function register(program: Command): void {
  program
    .command("check")
    .description("show how a call would be judged, clause by clause; nothing is run or logged")
    .usage("[options] <subject>")
    .argument("[subject...]", "the command in quotes, or the tool's path, URL, agent type or skill; - reads stdin")
    .option("--stage <name>", "judge it in this stage")
    .option("--agent <type>", "judge it as this agent's call")
    .option("--tool <name>", "the tool that is called", "Bash")
    .option("--json", "print the result as JSON")
    .action(check);
}
