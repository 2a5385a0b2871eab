import type { Command } from "commander";
import { quote } from "shell-quote";
import { readSettings } from "../hosts/claude-code/native/settings";
import { pinnedStage } from "../hosts/claude-code/registration/config-change";
import { registrationsIn } from "../hosts/claude-code/registration/registration";
import type { Machine } from "../model/files";
import { fieldsOf } from "../model/json";
import { loadPolicy } from "../policy/file/load";
import type { Policy } from "../policy/policy";
import { clearStage, savedStage, saveStage } from "../state/stage";
import { thisMachine } from "../system/disk";
import { startFolder } from "./open";
import { colour, EXIT, plain, print, printJson, UsageError } from "./output";

interface Options {
  readonly clear?: boolean;
  readonly json?: boolean;
}

/** One way in which a stage is chosen. */
interface Choice {
  readonly stage: string;
  readonly by: "flag" | "environment" | "command" | "policy";
  /** The file that makes the choice, where one does. */
  readonly file?: string;
}

export function register(program: Command): void {
  program
    .command("stage")
    .description("show this checkout's stage, or set it from the next call on")
    .argument("[name]", "the stage to move to")
    .option("--clear", "go back to the policy's defaultStage")
    .option("--json", "print the result as JSON")
    .action(stage);
}

/** Every choice that the hook would meet, the one that wins first. Settings reach its flags and its environment. */
function choicesOf(machine: Machine, policy: Policy): Choice[] {
  const settings = readSettings(machine, policy.root);
  const choice = (stage: unknown, by: Choice["by"], file?: string): Choice[] =>
    typeof stage === "string" && stage !== "" ? [{ stage, by, file }] : [];
  return [
    ...settings.flatMap(({ value, path }) =>
      registrationsIn(value)
        .filter(({ event }) => event === "PreToolUse")
        .flatMap((found) => choice(pinnedStage(found), "flag", path)),
    ),
    ...settings.flatMap(({ value, path }) => choice(fieldsOf(value?.env).STAGEFENCE_STAGE, "environment", path)),
    ...choice(machine.env.STAGEFENCE_STAGE, "environment"),
    ...choice(savedStage(machine, policy.root), "command"),
    ...choice(policy.defaultStage, "policy", policy.file),
  ];
}

function describe({ by, file }: Choice): string {
  const where = file === undefined ? "" : ` in ${plain(file)}`;
  switch (by) {
    case "flag":
      return `the hook's --stage flag${where}`;
    case "environment":
      return `STAGEFENCE_STAGE${where}`;
    case "command":
      return "`stagefence stage`";
    case "policy":
      return `defaultStage${where}`;
  }
}

function change(name: string | undefined, machine: Machine, policy: Policy): void {
  // Throws for a name that no stage has, before anything is saved.
  if (name !== undefined) policy.stage(name);
  try {
    if (name === undefined) clearStage(machine, policy.root);
    else saveStage(machine, policy.root, name);
  } catch (error) {
    throw new UsageError(
      `The stage cannot be saved: ${error instanceof Error ? error.message : error}.`,
      "Make that folder writable, set XDG_STATE_HOME to one that is, or start Claude Code with STAGEFENCE_STAGE set.",
    );
  }
}

function statusLines(choices: readonly Choice[], policy: Policy, changed: boolean): string[] {
  const [active] = choices;
  if (active === undefined) return ["No stage is active."];
  const lines = [`Stage: ${colour.bold(plain(active.stage))} (set by ${describe(active)})`];
  const saved = choices.find(({ by }) => by === "command");
  if (saved !== undefined && saved !== active) {
    lines.push(
      colour.yellow(`"${plain(saved.stage)}" is saved for this checkout, but ${describe(active)} overrides it.`),
    );
  } else if (changed) lines.push("It holds from the next call, in every conversation in this checkout.");
  if (!policy.stageNames.includes(active.stage)) {
    lines.push(colour.red(`No stage has that name, so every call is blocked. Correct ${describe(active)}.`));
  }
  if (policy.mode === "audit") lines.push("The policy is in audit mode: verdicts are only logged.");
  return lines;
}

function stage(name: string | undefined, options: Options): void {
  if (name !== undefined && options.clear) {
    throw new UsageError(
      "A name and --clear cannot be given together.",
      `To move to it: ${quote(["stagefence", "stage", name])}`,
    );
  }
  const machine = thisMachine();
  const policy = loadPolicy(startFolder(machine), machine);
  const changed = name !== undefined || options.clear === true;
  if (changed) change(name, machine, policy);
  const choices = choicesOf(machine, policy);
  const [active] = choices;
  if (active !== undefined && !policy.stageNames.includes(active.stage)) process.exitCode = EXIT.finding;
  if (options.json) {
    const saved = choices.find(({ by }) => by === "command")?.stage ?? null;
    const { stage = null, by = null, file = null } = active ?? {};
    printJson({ stage, by, file, saved, mode: policy.mode, stages: policy.stageNames });
    return;
  }
  print(...statusLines(choices, policy, changed));
  if (!changed) print(`Stages: ${policy.stageNames.map(plain).join(", ")}`);
}
