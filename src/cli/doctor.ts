import type { Command } from "commander";
import { BUILT_IN } from "../policy/file/built-in";
import type { Policy, Stage } from "../policy/policy";
import { type Rule, showRule } from "../rules/rule";
import { type Examination, examine } from "../setup/doctor/examine";
import { shownPath } from "../setup/site";
import { printVerdict, type Show } from "./doctor/findings";
import { hostOption, invocation } from "./init/options";
import { describeChoice } from "./open";
import { colour, counted, EXIT, paintVerdict, plain, print, printJson, table } from "./output";

const LISTS = ["deny", "ask", "allow"] as const;
const LINE_WIDTH = 100;

interface DoctorOptions {
  readonly host?: string;
  readonly client?: boolean;
  readonly all?: boolean;
  readonly json?: boolean;
}

function stagesOf(policy: Policy | undefined): Stage[] {
  return policy?.stageNames.map((name) => policy.stage(name)) ?? [];
}

function topLevel(policy: Policy | undefined, list: "deny" | "ask"): Rule[] {
  return [policy, policy?.user, policy?.organisation].flatMap((part) => part?.[list] ?? []);
}

/** Rules are never split, so that each can be searched for. */
function wrapRules(rules: readonly Rule[]): string[] {
  const lines: string[] = [];
  for (const text of rules.map((rule) => plain(showRule(rule)))) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + text.length < LINE_WIDTH - 12) lines[lines.length - 1] = `${last}, ${text}`;
    else lines.push(text);
  }
  return lines;
}

/** The rules, under the file that each came from. */
function ruleLines(lists: Partial<Pick<Stage, (typeof LISTS)[number]>>, show: Show): string[] {
  const files = new Set(LISTS.flatMap((list) => lists[list] ?? []).map(({ source }) => source.file));
  return [...files].flatMap((file) => [
    `    ${colour.dim(file === BUILT_IN ? file : `from ${show(file)}`)}`,
    ...LISTS.flatMap((list) =>
      wrapRules(lists[list]?.filter(({ source }) => source.file === file) ?? []).map(
        (line) => `      ${paintVerdict(list, list.padEnd(5))} ${line}`,
      ),
    ),
  ]);
}

function stageHeading(stage: Stage, isActive: boolean): string {
  const traits = [
    `default ${stage.default}`,
    stage.opaque !== stage.default && `opaque ${stage.opaque}`,
    stage.readOnlyCommands && "read-only commands",
    stage.unattended && "unattended",
  ];
  return `  ${colour.bold(plain(stage.name))}${isActive ? " (active)" : ""}: ${traits.filter(Boolean).join(", ")}`;
}

function stageLines(policy: Policy, active: string | undefined, all: boolean, show: Show): string[] {
  const bound = [...policy.agents.values()].map(({ stage }) => stage);
  const isOfInterest = (stage: Stage): boolean =>
    all ||
    [active, ...bound].includes(stage.name) ||
    LISTS.some((list) => stage[list].some(({ source }) => source.file !== BUILT_IN));
  const everywhere = { deny: topLevel(policy, "deny"), ask: topLevel(policy, "ask") };
  const everywhereLines = ruleLines(everywhere, show);
  const ruleCount = (stage: Stage): number => LISTS.reduce((sum, list) => sum + stage[list].length, 0);
  return [
    ...(everywhereLines.length > 0 ? [`  ${colour.bold("every stage")}`, ...everywhereLines] : []),
    ...stagesOf(policy).flatMap((stage) => {
      const heading = stageHeading(stage, stage.name === active);
      if (isOfInterest(stage) || ruleCount(stage) === 0) return [heading, ...ruleLines(stage, show)];
      return [`${heading}${colour.dim(`; ${counted(ruleCount(stage), "built-in rule")} (--all lists them)`)}`];
    }),
  ];
}

function agentLines({ agents }: Policy): string[] {
  const lines = [...agents].map(([name, { stage, delegates }]) => {
    const parts = [stage && `stage ${stage}`, delegates.length > 0 && `delegates to ${delegates.join(", ")}`];
    return `  ${colour.bold(plain(name))}: ${plain(parts.filter(Boolean).join("; "))}`;
  });
  return lines.length > 0 ? ["", "Agents", ...lines] : [];
}

function layerLines({ layers }: Examination, show: Show): string[] {
  const rows = layers.map(({ kind, name, mode, files }) => [
    colour.bold(name === undefined ? kind : `${kind} ${plain(name)}`),
    mode,
    files.map(show).join(", "),
  ]);
  return rows.length > 0 ? ["", "Layers, of which the strictest wins", ...table(rows, { indent: 2 })] : [];
}

function printExamination(examination: Examination, all: boolean, show: Show): void {
  const { policy, chosen, registrations } = examination;
  const source = policy?.file === undefined ? "none, so the built-in stages serve" : show(policy.file);
  const places = [...new Set(registrations.map(({ file }) => show(file)))];
  print(
    `Project  ${plain(examination.root)}`,
    `Policy   ${policy ? `${source} (${policy.mode} mode)` : "broken"}`,
    `Stage    ${plain(describeChoice(chosen))}`,
    `Hook     ${places.length > 0 ? `registered in ${places.join(" and ")}` : "in no settings file"}`,
    `Log      ${show(examination.logFolder)}`,
    ...layerLines(examination, show),
    ...(policy ? ["", "Stages", ...stageLines(policy, chosen?.name, all, show), ...agentLines(policy)] : []),
    "",
  );
  printVerdict(examination, show);
}

function rulesJson(rules: readonly Rule[]): object[] {
  return rules.map(({ text, reason, source }) => ({ rule: text, reason, file: source.file }));
}

function examinationJson({
  root,
  policy,
  chosen,
  registrations,
  layers,
  logFolder,
  findings,
  notes,
}: Examination): object {
  return {
    ok: findings.length === 0,
    findings,
    notes,
    root,
    policy: policy?.file ?? null,
    mode: policy?.mode ?? null,
    stage: chosen?.name ?? null,
    log: logFolder,
    registrations: registrations.map(({ file, scope, mode }) => ({ file, scope, mode })),
    layers,
    deny: rulesJson(topLevel(policy, "deny")),
    ask: rulesJson(topLevel(policy, "ask")),
    agents: [...(policy?.agents ?? [])].map(([name, { stage = null, delegates }]) => ({ name, stage, delegates })),
    stages: stagesOf(policy).map((stage) => ({
      name: stage.name,
      default: stage.default,
      opaque: stage.opaque,
      readOnlyCommands: stage.readOnlyCommands,
      unattended: stage.unattended,
      ...Object.fromEntries(LISTS.map((list) => [list, rulesJson(stage[list])])),
    })),
  };
}

async function doctor(options: DoctorOptions): Promise<void> {
  const here = invocation(options);
  const examination = await examine({ ...here, startsClient: options.client === true });
  if (options.json) printJson(examinationJson(examination));
  else printExamination(examination, options.all === true, (path) => plain(shownPath(path, here)));
  if (examination.findings.length > 0) process.exitCode = EXIT.finding;
}

export function register(program: Command): void {
  program
    .command("doctor")
    .description("try the registered hook, and report whatever keeps a rule from holding")
    .addOption(hostOption())
    .option("--client", "also start the client, with no model call, to see that it loads the hook")
    .option("--all", "also list the rules of built-in stages that are not in use")
    .option("--json", "print the result as JSON")
    .action(doctor);
}
