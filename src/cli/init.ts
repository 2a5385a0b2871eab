import { type Command, Option } from "commander";
import { configFolder } from "../hosts/claude-code/native/settings";
import { eventsFor, portableCommand } from "../hosts/claude-code/registration/registration";
import type { Machine } from "../model/files";
import { resolvePath } from "../model/path";
import { policyPath } from "../policy/file/load";
import type { Policy } from "../policy/policy";
import { thisMachine } from "../system/disk";
import { INSTALL_ADVICE } from "./doctor/finding";
import { probe } from "./doctor/probe";
import { registrationFindings, skippedFiles } from "./doctor/registration";
import { planPolicy } from "./init/policy";
import { withRegistration } from "./init/settings";
import { loadSettings, readSettingsFile } from "./loaded-settings";
import { projectRoot } from "./open";
import { colour, plain, print, printJson, UsageError, warn } from "./output";
import { machineWith, readUserFile, shownPath, type UserFile, writeUserFiles } from "./user-file";

interface InitOptions {
  readonly audit?: boolean;
  readonly enforce?: boolean;
  readonly stage?: string;
  readonly user?: boolean;
  readonly local?: boolean;
  readonly dryRun?: boolean;
  readonly json?: boolean;
}

interface Change {
  readonly file: UserFile;
  readonly action: "created" | "updated" | "unchanged";
}

interface Plan {
  readonly root: string;
  readonly policy: Policy;
  readonly policyChange: Change;
  readonly settingsChange: Change;
}

function changeOf(before: UserFile, text: string): Change {
  const action = !before.exists ? "created" : text === before.text ? "unchanged" : "updated";
  return { file: { ...before, text }, action };
}

function readableSettings(path: string, home: string): UserFile {
  const file = readUserFile(path);
  const reading = readSettingsFile(file);
  if ("settings" in reading) return file;
  const { line, cause, fix } = reading.problem;
  throw new UsageError(
    `${shownPath(path, home)}, line ${line}: ${cause}. Claude Code skips such a file, so a hook in it would never run.`,
    `${fix} Then run init again. Nothing was changed.`,
  );
}

function planInit(options: InitOptions, machine: Machine): Plan {
  const root = options.user ? machine.home : projectRoot(machine);
  const settingsPath = options.user
    ? `${configFolder(machine)}/settings.json`
    : resolvePath(root, options.local ? ".claude/settings.local.json" : ".claude/settings.json");
  const settings = readableSettings(settingsPath, machine.home);
  const policyFile = readUserFile(policyPath(root));
  const mode = options.audit ? "audit" : options.enforce ? "enforce" : undefined;
  const { file, policy } = planPolicy(policyFile, root, { mode, defaultStage: options.stage }, machine);
  return {
    root,
    policy,
    policyChange: changeOf(policyFile, file.text),
    settingsChange: changeOf(settings, withRegistration(settings.text, policy.mode)),
  };
}

function warningsFor(
  { root, policy, policyChange, settingsChange }: Plan,
  isForUser: boolean,
  machine: Machine,
): string[] {
  const files = loadSettings(machineWith(machine, [policyChange.file, settingsChange.file]), root);
  const warnings = [...skippedFiles(files), ...registrationFindings(files, machine, policy.mode)].map(
    ({ file, message, fix }) => `${file ? `${shownPath(file, machine.home)}: ` : ""}${message} ${fix}`,
  );
  // The user's registration serves every project, so only a global install will do.
  if (probe(portableCommand("enforce"), isForUser ? undefined : root, machine.env).outcome !== "silent")
    return warnings;
  const result = policy.mode === "enforce" ? "every tool call will be blocked" : "nothing will be logged";
  const advice = INSTALL_ADVICE[isForUser ? "global" : "any"];
  return [
    ...warnings,
    `The registration finds no ${isForUser ? "global " : ""}install of stagefence, so ${result}. ${advice}`,
  ];
}

function nextSteps({ root, policy }: Plan, options: InitOptions, machine: Machine): string[] {
  // A local install is not on PATH. Without `--no`, npx would look for the name on the registry if it were gone.
  const isLocal = machine.files.kind(resolvePath(root, "node_modules/.bin/stagefence")) !== undefined;
  const program = isLocal ? "npx --no stagefence" : "stagefence";
  const scope = options.user ? " --user" : options.local ? " --local" : "";
  const step = (args: string, purpose: string): string => `  ${colour.bold(`${program} ${args.padEnd(25)}`)}${purpose}`;
  const steps = [
    step("check 'git -C . push'", "see how a command is judged"),
    step("doctor", "check that the hook holds"),
  ];
  if (policy.mode === "enforce") return steps;
  return [
    ...steps,
    step("report", "see what would have been denied"),
    step(`init --enforce${scope}`, "start blocking it"),
  ];
}

function printPlan(plan: Plan, options: InitOptions, machine: Machine): void {
  const { policy, policyChange, settingsChange } = plan;
  const verbs = options.dryRun
    ? { created: "Would create", updated: "Would update", unchanged: "Would keep" }
    : { created: "Created", updated: "Updated", unchanged: "Kept" };
  const line = ({ action, file }: Change, what: string): string =>
    `${verbs[action]} ${colour.bold(plain(shownPath(file.path, machine.home)))}: ${plain(what)}`;
  const stage = policy.defaultStage === undefined ? "no default stage" : `default stage "${policy.defaultStage}"`;
  const already = settingsChange.action === "unchanged" ? "already " : "";
  print(
    line(policyChange, `${policy.mode} mode, ${stage}.`),
    line(settingsChange, `hook ${already}registered for ${eventsFor(policy.mode).join(", ")}.`),
    ...(options.dryRun ? ["Nothing was written."] : ["", "Try next:", ...nextSteps(plan, options, machine)]),
  );
}

function init(options: InitOptions): void {
  const machine = thisMachine();
  const plan = planInit(options, machine);
  // The policy goes first: a running Claude Code picks the registration up within seconds.
  const changes = [plan.policyChange, plan.settingsChange];
  if (!options.dryRun) writeUserFiles(changes.filter(({ action }) => action !== "unchanged").map(({ file }) => file));
  const warnings = warningsFor(plan, options.user === true, machine);
  if (options.json) {
    printJson({
      mode: plan.policy.mode,
      defaultStage: plan.policy.defaultStage ?? null,
      dryRun: options.dryRun === true,
      files: changes.map(({ file, action }) => ({ path: file.path, action })),
      warnings,
    });
    return;
  }
  printPlan(plan, options, machine);
  for (const warning of warnings) warn(warning);
}

export function register(program: Command): void {
  program
    .command("init")
    .description("register the hook, and write a starter policy if there is none")
    .addOption(new Option("--audit", "only log what would be denied").conflicts("enforce"))
    .option("--enforce", "block what the policy denies (the default for a new policy)")
    .option("--stage <name>", "set the policy's default stage")
    .addOption(new Option("--user", "for all your projects: ~/.claude/settings.json").conflicts("local"))
    .option("--local", "for you alone: .claude/settings.local.json")
    .option("--dry-run", "say what would change, and write nothing")
    .option("--json", "print the result as JSON")
    .action(init);
}
