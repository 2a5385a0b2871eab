import { text as readAll } from "node:stream/consumers";
import type { Command } from "commander";
import type { Fence } from "../fence/fence";
import { isPinned } from "../fence/pin/pin";
import { skippedFiles } from "../hosts/claude-code/registration/findings";
import { loadSettings } from "../hosts/claude-code/registration/settings-files";
import type { Decision } from "../judge/decision";
import { lintPolicy } from "../policy/lint/lint";
import { callFor } from "../rules/calls";
import { canonicalTool } from "../rules/tools";
import { decisionJson, explanationLines } from "./explanation";
import { describeChoice, openProjectFence } from "./open";
import { colour, EXIT, paintVerdict, plain, plainLines, print, printJson, UsageError, warn } from "./output";
import { addPolicyOptions, type PolicyOptions, policyOptionsIn } from "./run/options";

/** The tools that need a subject, each with the arguments of an example. */
const EXAMPLES: ReadonlyMap<string, string> = new Map([
  ["Bash", "'git push origin main'"],
  ["PowerShell", "--tool PowerShell 'git push origin main'"],
  ["Read", "--tool Read .env"],
  ["Write", "--tool Write src/a.ts"],
  ["Edit", "--tool Edit src/a.ts"],
  ["NotebookEdit", "--tool NotebookEdit notes.ipynb"],
  ["WebFetch", "--tool WebFetch https://example.com"],
  ["Skill", "--tool Skill deploy"],
]);

/** The findings that mean a rule or a name is not read as its author wrote it. `doctor` has the rest. */
const SLIPS: readonly string[] = ["malformed", "unknown-tool", "near-name", "root-relative-path"];

interface CheckOptions extends PolicyOptions {
  readonly stage?: string;
  readonly agent?: string;
  readonly tool: string;
  readonly json?: boolean;
}

function remarkOn({ mode, verdict, approved, sandboxed }: Decision): string {
  if (mode === "audit" && verdict !== "allow") return " (in audit mode this is only logged)";
  const remarks = [sandboxed && "sandboxed", approved && "approved with no prompt"].filter(Boolean);
  return remarks.length > 0 ? ` (${remarks.join(", ")})` : "";
}

function printDecision(decision: Decision, fence: Fence): void {
  const lines = explanationLines(decision, fence.policy.root);
  print(
    plain(`Stage: ${describeChoice(fence.chosen)}`),
    ...(lines.length > 0 ? ["", ...lines] : []),
    ...[...new Set(decision.rulings.flatMap(({ notes = [] }) => notes))].map((note) => plain(`Note: ${note}`)),
    "",
    `Verdict: ${colour.bold(paintVerdict(decision.verdict))}${remarkOn(decision)}`,
    ...(decision.message === "" ? [] : [plainLines(decision.message)]),
  );
}

async function subjectOf(words: readonly string[], tool: string): Promise<string> {
  if (words.length > 1) {
    throw new UsageError(
      "check takes one argument.",
      `Quote the whole command: stagefence check ${EXAMPLES.get("Bash")}`,
    );
  }
  const [word] = words;
  if (word === undefined && EXAMPLES.has(tool)) {
    throw new UsageError(`Say what ${tool} is called with.`, `For example: stagefence check ${EXAMPLES.get(tool)}`);
  }
  return word === "-" ? readAll(process.stdin) : (word ?? "");
}

async function check(words: readonly string[], options: CheckOptions): Promise<void> {
  const known = canonicalTool(options.tool);
  if (known === undefined && !options.tool.startsWith("mcp__")) {
    warn(`stagefence knows no tool "${options.tool}", so it is judged by its name alone.`);
  }
  const subject = await subjectOf(words, known ?? options.tool);
  const fence = openProjectFence({ ...policyOptionsIn(options), stage: options.stage });
  for (const { kind, message, fix } of lintPolicy(fence.policy)) if (SLIPS.includes(kind)) warn(`${message} ${fix}`);
  const skipped = isPinned(options) ? [] : skippedFiles(loadSettings(fence.machine, fence.root));
  for (const { file, message, fix } of skipped) warn(`${file}: ${message} ${fix}`);
  const call = callFor(options.tool, subject, { cwd: process.cwd(), agentType: options.agent, ancestors: [] });
  const decision = fence.decide(call);
  if (options.json) printJson(decisionJson(decision));
  else printDecision(decision, fence);
  if (decision.verdict !== "allow") process.exitCode = EXIT.finding;
}

export function register(program: Command): void {
  addPolicyOptions(program.command("check"))
    .description("show how a call would be judged, clause by clause; nothing is run or logged")
    .usage("[options] <subject>")
    .argument("[subject...]", "the command in quotes, or the tool's path, URL, agent type or skill; - reads stdin")
    .option("--stage <name>", "judge it in this stage")
    .option("--agent <type>", "judge it as this agent's call")
    .option("--tool <name>", "the tool that is called", "Bash")
    .option("--json", "print the result as JSON")
    .action(check);
}
