import type { Command } from "commander";
import type { SetupFinding } from "../hosts/setup/setup";
import { BUILT_IN } from "../policy/file/built-in";
import type { Policy, Stage } from "../policy/policy";
import type { Rule } from "../rules/rule";
import { type Examination, examine } from "../setup/doctor/examine";
import { shownPath } from "../setup/site";
import { hostOption, invocation } from "./init/options";
import { describeChoice } from "./open";
import { colour, counted, EXIT, paintVerdict, plain, print, printJson } from "./output";

const LISTS = ["deny", "ask", "allow"] as const;
const LINE_WIDTH = 100;

interface DoctorOptions {
  readonly host?: string;
  readonly client?: boolean;
  readonly all?: boolean;
  readonly json?: boolean;
}

type Show = (path: string) => string;

function stagesOf(policy: Policy | undefined): Stage[] {
  return policy?.stageNames.map((name) => policy.stage(name)) ?? [];
}

/** Rules are never split, so that each can be searched for. */
function wrapRules(rules: readonly Rule[]): string[] {
  const lines: string[] = [];
  for (const text of rules.map((rule) => plain(rule.text))) {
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
  const everywhere = [...policy.deny, ...(policy.user?.deny ?? [])];
  const ruleCount = (stage: Stage): number => LISTS.reduce((sum, list) => sum + stage[list].length, 0);
  return [
    ...(everywhere.length > 0 ? [`  ${colour.bold("every stage")}`, ...ruleLines({ deny: everywhere }, show)] : []),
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

function findingLines({ kind, file, line, stage, message, fix }: SetupFinding, show: Show): string[] {
  const place = file === undefined ? "" : ` in ${show(file)}${line === undefined ? "" : `:${line}`}`;
  const inStage = stage === undefined ? "" : `, stage "${plain(stage)}"`;
  return ["", `${colour.red(colour.bold(kind))}${place}${inStage}`, `  ${plain(message)}`, `  Fix: ${plain(fix)}`];
}

function printExamination(examination: Examination, all: boolean, show: Show): void {
  const { policy, chosen, registrations, findings, notes } = examination;
  const source = policy?.file === undefined ? "none, so the built-in stages serve" : show(policy.file);
  const places = [...new Set(registrations.map(({ file }) => show(file)))];
  print(
    `Project  ${plain(examination.root)}`,
    `Policy   ${policy ? `${source} (${policy.mode} mode)` : "broken"}`,
    `Stage    ${plain(describeChoice(chosen))}`,
    `Hook     ${places.length > 0 ? `registered in ${places.join(" and ")}` : "not registered"}`,
    `Log      ${show(examination.logFolder)}`,
    ...(policy ? ["", "Stages", ...stageLines(policy, chosen?.name, all, show), ...agentLines(policy)] : []),
    ...(notes.length > 0 ? ["", ...notes.map(plain)] : []),
    ...findings.flatMap((finding) => findingLines(finding, show)),
    "",
    findings.length === 0 ? colour.green("No findings.") : colour.red(`${counted(findings.length, "finding")}.`),
  );
}

function rulesJson(rules: readonly Rule[]): object[] {
  return rules.map(({ text, reason, source }) => ({ rule: text, reason, file: source.file }));
}

function examinationJson({ root, policy, chosen, registrations, logFolder, findings, notes }: Examination): object {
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
    deny: rulesJson([...(policy?.deny ?? []), ...(policy?.user?.deny ?? [])]),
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
