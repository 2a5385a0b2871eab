import type { Command } from "commander";
import { type Change, type Direction, policyChanges } from "../audit/diff/changes";
import { isInPackage, machineAt } from "../audit/diff/machine-at";
import { type ChangedVerdict, VerdictChanges } from "../audit/diff/verdicts";
import { grouped, shorten } from "../audit/log/describe";
import type { Filter } from "../audit/log/filter";
import { projectLog } from "../audit/log/losses";
import { sourcesAt } from "../audit/replay/sources";
import { gapNotes } from "../audit/report/wording";
import { type Fence, fenceOf } from "../fence/fence";
import type { Machine } from "../model/files";
import { findProject, policyFrom } from "../policy/file/load";
import { thisMachine } from "../system/disk";
import { withFilterOptions } from "./log/options";
import { startFolder } from "./open";
import { colour, counted, EXIT, paintVerdict, plain, print, printJson, table } from "./output";
import { judgesOf, rejudgeAloud } from "./replay/watch";
import { examplesOf, impersonal } from "./test/examples";

const VERDICTS_SHOWN = 20;
const CALL_LENGTH = 80;

const PAINT: Readonly<Record<Direction, (text: string) => string>> = {
  looser: colour.red,
  stricter: colour.green,
  neutral: colour.dim,
};

export function register(program: Command): void {
  const command = program
    .command("diff")
    .description("say what has changed in the policy since a commit; exit 1 if anything is loosened")
    .argument("<ref>", "a branch, tag or commit, such as origin/main")
    .argument("[path...]", "audit logs or transcripts to judge by both (default: this project's log)");
  withFilterOptions(command).option("--json", "print the result as JSON").action(diff);
}

/** The project's policy alone, in its default stage, so that the result is the same for everyone. */
function fenceIn(source: Machine, root: string, machine: Machine): Fence {
  const policy = policyFrom(findProject(root, source).file, root, source);
  const chosen = policy.defaultStage === undefined ? undefined : ({ name: policy.defaultStage, by: "policy" } as const);
  return fenceOf(policy, chosen, impersonal(machine, root), { cwd: root });
}

function diff(ref: string, paths: readonly string[], options: Filter & { readonly json?: boolean }): void {
  const machine = thisMachine();
  const { root } = findProject(startFolder(machine), machine);
  const earlier = machineAt(ref, root, machine);
  const [before, after] = [fenceIn(earlier, root, machine), fenceIn(machine, root, machine)];
  const changes = policyChanges({ before: before.policy, after: after.policy });

  const verdicts = new VerdictChanges(judgesOf(before), judgesOf(after));
  verdicts.addExamples([...examplesOf(before.policy, earlier), ...examplesOf(after.policy, machine)]);
  const sources =
    paths.length > 0
      ? sourcesAt(paths, machine)
      : { log: projectLog(machine, root, after.policy.log), transcripts: [] };
  const gaps = rejudgeAloud(sources, after, options, (result) => verdicts.addLogged(result));

  const { totals } = verdicts;
  const loosened = totals.looser > 0 || changes.some(({ direction }) => direction === "looser");
  if (loosened) process.exitCode = EXIT.finding;
  if (options.json) {
    printJson({ version: 1, ref, loosened, changes, verdicts: verdicts.list(), totals, gaps });
    return;
  }
  const outcome = loosened ? "is looser than" : changes.length > 0 ? "is no looser than" : "means the same as";
  const judged = `${counted(totals.examples, "example")} and ${counted(totals.logged, "past call")}`;
  print(
    colour.bold(`The policy ${outcome} that of ${plain(ref)}.`),
    ...changeLines(changes),
    "",
    `Of ${judged}, ${grouped(totals.looser)} got looser and ${grouped(totals.stricter)} stricter.`,
    ...verdictLines(verdicts.list()),
    ...gapNotes(gaps).map(plain),
    ...(before.policy.sources.some(isInPackage)
      ? ["Both policies extend the packages that are installed now, so a new version of one does not show here."]
      : []),
  );
}

function changeLines(changes: readonly Change[]): string[] {
  const placeOf = ({ stages }: Change): string =>
    stages.length === 0 ? "Top level" : `${stages.length > 1 ? "Stages" : "Stage"} "${stages.join('", "')}"`;
  return [...new Set(changes.map(placeOf))].flatMap((place) => {
    const rows = changes
      .filter((change) => placeOf(change) === place)
      .map(({ direction, text }) => [PAINT[direction](direction), plain(text)]);
    return ["", colour.bold(plain(place)), ...table(rows, { indent: 2, widths: ["stricter".length] })];
  });
}

function verdictLines(verdicts: readonly ChangedVerdict[]): string[] {
  const paint = (result: ChangedVerdict["after"]): string =>
    paintVerdict(result === "sandboxed" ? "allow" : result, result);
  const rows = verdicts.slice(0, VERDICTS_SHOWN).map(({ before, after, call, from, calls, stage, agent }) => {
    const where = [from === "log" ? counted(calls, "call") : "example", stage && `in ${stage}`, agent && `by ${agent}`];
    return [
      `${paint(before)} → ${paint(after)}`,
      shorten(plain(call), CALL_LENGTH),
      colour.dim(plain(where.filter(Boolean).join(" "))),
    ];
  });
  const more = verdicts.length - VERDICTS_SHOWN;
  return [...table(rows, { indent: 2 }), ...(more > 0 ? [colour.dim(`  and ${grouped(more)} more; see --json`)] : [])];
}
