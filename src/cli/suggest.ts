import type { Command } from "commander";
import { logFilesIn } from "../audit/log/reader";
import { logFolder } from "../audit/log/writer";
import type { Fence } from "../fence/fence";
import { emptyLogMessage } from "./log/chosen-log";
import { grouped } from "./log/describe";
import { type Filter, parseCount, withFilterOptions } from "./log/filter";
import { projectTranscripts, type Sources, sourcesAt } from "./log/sources";
import { openProjectFence } from "./open";
import { colour, plain, print, printJson } from "./output";
import { rejudge } from "./replay/rejudge";
import { callCount, gapNotes } from "./report/text";
import { type Left, type Proposal, Proposer } from "./suggest/proposals";

const MAX_RULE_COLUMN = 48;

interface SuggestOptions extends Filter {
  readonly min: number;
  readonly json?: boolean;
}

export function register(program: Command): void {
  const command = program
    .command("suggest")
    .description("propose narrow allow rules for calls that only lack one")
    .argument("[path...]", "audit logs or transcripts (default: this project's log, else its transcripts)")
    .option("--stage <name>", "judge every call in this stage");
  withFilterOptions(command)
    .option("--min <count>", "only rules that so many calls need", parseCount, 1)
    .option("--json", "print the proposals as JSON")
    .action(suggest);
}

function suggest(paths: readonly string[], options: SuggestOptions): void {
  const fence = openProjectFence({ stage: options.stage });
  const folder = logFolder(fence.machine, fence.policy.root, fence.policy.log);
  const sources = paths.length > 0 ? sourcesAt(paths) : projectSources(folder, fence);
  const proposer = new Proposer(fence);
  const gaps = rejudge(sources, fence, options, (result) => proposer.add(result));
  const suggestions = proposer.proposals().filter(({ calls }) => calls >= options.min);
  const { calls, left } = proposer;
  if (options.json) {
    printJson({ version: 1, calls, suggestions, policy: policyOf(suggestions), left, gaps });
  } else if (paths.length === 0 && sources.logs.length + sources.transcripts.length === 0) {
    print(emptyLogMessage([folder]));
  } else {
    const origin =
      sources.transcripts.length === 0
        ? "the audit log"
        : sources.logs.length === 0
          ? "transcripts"
          : "logs and transcripts";
    const notes = [...leftNotes(left), ...gapNotes(gaps)];
    printProposals(suggestions, `${callCount(calls)} from ${origin}`);
    if (notes.length > 0) print("", ...notes);
  }
}

function projectSources(folder: string, { policy, machine }: Fence): Sources {
  const logs = logFilesIn(folder);
  return logs.length > 0 ? { logs, transcripts: [] } : projectTranscripts(policy.root, machine);
}

function stagesOf(proposals: readonly Proposal[]): [string, Proposal[]][] {
  const stages = new Set(proposals.map(({ stage }) => stage));
  return [...stages].map((name) => [name, proposals.filter(({ stage }) => stage === name)]);
}

function policyOf(proposals: readonly Proposal[]): object {
  const stages = stagesOf(proposals).map(([name, own]) => [name, { allow: own.map(({ rule }) => rule) }]);
  return { stages: Object.fromEntries(stages) };
}

function printProposals(proposals: readonly Proposal[], judged: string): void {
  if (proposals.length === 0) {
    print(`Nothing to suggest, after judging ${judged} by today's policy.`);
    return;
  }
  print(colour.dim(`Judged ${judged} by today's policy.`));
  const width = Math.min(Math.max(...proposals.map(({ rule }) => rule.length)), MAX_RULE_COLUMN);
  for (const [stage, own] of stagesOf(proposals)) {
    print("", colour.bold(`Rules that stage "${plain(stage)}" lacks`), colour.dim("    calls  rule"));
    for (const { calls, rule, runsProjectCode } of own) {
      const text = runsProjectCode
        ? `${plain(rule).padEnd(width)}  ${colour.yellow("! runs project code")}`
        : plain(rule);
      print(`  ${grouped(calls).padStart(7)}  ${text}`);
    }
  }
  if (proposals.some(({ runsProjectCode }) => runsProjectCode)) {
    print("", "! Whoever can edit the project's scripts, tests or configuration can do anything through such a rule.");
  }
  print("", "Keep the rules that you mean, and merge them into .claude/stagefence.json:", "");
  printJson(policyOf(proposals));
}

function leftNotes({ stopped, tooWide }: Left): string[] {
  return [
    stopped > 0 && `No rule for ${callCount(stopped)} that a deny or ask rule, a guard or an unknown value stops.`,
    tooWide > 0 && `No rule for ${callCount(tooWide)} that only a wide one would allow, such as a bare interpreter.`,
  ].filter((note) => note !== false);
}
