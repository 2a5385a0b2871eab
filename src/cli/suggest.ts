import type { Command } from "commander";
import { grouped } from "../audit/log/describe";
import type { Filter } from "../audit/log/filter";
import { projectLog } from "../audit/log/losses";
import { fileCount, projectTranscripts, type Sources, sourcesAt } from "../audit/replay/sources";
import { gapNotes } from "../audit/report/wording";
import { type Left, type Proposal, Proposer, type Suggestions } from "../audit/suggest/proposals";
import type { Fence } from "../fence/fence";
import { emptyLogMessage } from "./log/chosen-log";
import { parseCount, withFilterOptions } from "./log/options";
import { openProjectFence } from "./open";
import { colour, counted, plain, print, printJson, table } from "./output";
import { rejudgeAloud } from "./replay/watch";

const MAX_RULE_COLUMN = 48;
const SOFTENINGS_SHOWN = 10;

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
  const sources = paths.length > 0 ? sourcesAt(paths, fence.machine) : projectSources(fence);
  const proposer = new Proposer(fence);
  const gaps = rejudgeAloud(sources, fence, options, (result) => proposer.add(result));
  const { calls, left, proposals, softenings: all } = proposer.finish();
  const softenings = all.filter((softening) => softening.calls >= options.min);
  const suggestions = proposals.filter((proposal) => proposal.calls >= options.min);
  if (options.json) {
    printJson({ version: 1, calls, suggestions, policy: policyOf(suggestions), softenings, left, gaps });
  } else if (paths.length === 0 && fileCount(sources) === 0) {
    print(emptyLogMessage(sources.log.folders.slice(0, 1)));
  } else {
    const origin =
      sources.transcripts.length === 0
        ? "the audit log"
        : sources.log.files.length === 0
          ? "transcripts"
          : "logs and transcripts";
    const notes = [...leftNotes(left), ...gapNotes(gaps).map(plain)];
    printProposals(suggestions, `${counted(calls, "call")} from ${origin}`);
    if (notes.length > 0) print("", ...notes);
    printSoftenings(softenings);
  }
}

function projectSources({ policy, machine }: Fence): Sources {
  const log = projectLog(machine, policy.root, policy.log);
  return log.files.length > 0 ? { log, transcripts: [] } : { ...projectTranscripts(policy.root, machine), log };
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
  for (const [stage, own] of stagesOf(proposals)) {
    const rows = own.map(({ calls, rule, runsProjectCode }) => [
      grouped(calls),
      plain(rule),
      runsProjectCode ? colour.yellow("! runs project code") : "",
    ]);
    const lines = table([["calls", "rule"].map(colour.dim), ...rows], {
      indent: 4,
      right: [0],
      maxWidth: MAX_RULE_COLUMN,
    });
    print("", colour.bold(`Rules that stage "${plain(stage)}" lacks`), ...lines);
  }
  if (proposals.some(({ runsProjectCode }) => runsProjectCode)) {
    print("", "! Whoever can edit the project's scripts, tests or configuration can do anything through such a rule.");
  }
  print("", "Keep the rules that you mean, and merge them into .claude/stagefence.json:", "");
  printJson(policyOf(proposals));
}

function printSoftenings(softenings: Suggestions["softenings"]): void {
  if (softenings.length === 0) return;
  const rows = softenings
    .slice(0, SOFTENINGS_SHOWN)
    .map(({ calls, key, entry, limit, layer }) => [
      grouped(calls),
      plain(`"${key}": ${entry}`),
      colour.dim(plain(`${limit}, in ${layer}`)),
    ]);
  const more = softenings.length - SOFTENINGS_SHOWN;
  print(
    "",
    colour.bold("If one of these limits is not what you mean, its entry would spare the calls"),
    ...table([["calls", "entry", "limit"].map(colour.dim), ...rows], {
      indent: 4,
      right: [0],
      maxWidth: MAX_RULE_COLUMN,
    }),
    ...(more > 0 ? [colour.dim(`    and ${grouped(more)} more, which --json lists`)] : []),
  );
}

function leftNotes({ stopped, tooWide, unlisted }: Left): string[] {
  return [
    stopped > 0 &&
      `No rule for ${counted(stopped, "call")} that a deny or ask rule, a guard or an unknown value stops.`,
    tooWide > 0 &&
      `No rule for ${counted(tooWide, "call")} that only a wide one would allow, such as a bare interpreter.`,
    unlisted > 0 &&
      `The list is cut: it lacks the rarest rules, for ${counted(unlisted, "call")}. Add these and run it again, or narrow it with --tool or --since.`,
  ].filter((note) => note !== false);
}
