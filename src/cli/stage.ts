import type { Command } from "commander";
import { quote } from "shell-quote";
import { parseDuration } from "../fence/command";
import { timeLeft } from "../fence/stage";
import type { Machine } from "../model/files";
import type { Policy } from "../policy/policy";
import { stateFolder } from "../state/folders";
import { saveConversationStage, saveStage } from "../state/stage";
import { thisMachine } from "../system/disk";
import { openProjectPolicy } from "./open";
import { colour, EXIT, plain, print, printJson, UsageError } from "./output";
import { type Choice, choicesOf } from "./stage-choices";

interface Options {
  readonly clear?: boolean;
  readonly json?: boolean;
  readonly session?: string;
}

export function register(program: Command): void {
  program
    .command("stage")
    .description("show this checkout's stage, or set it from the next call on")
    .argument("[name]", "the stage to move to")
    .argument("[time]", "with --session, how long it holds: 30m, 2h")
    .option("--session <id>", "for this conversation alone")
    .option("--clear", "go back to the policy's defaultStage")
    .option("--json", "print the result as JSON")
    .action(stage);
}

function describe({ by, file }: Choice): string {
  const where = file === undefined ? "" : ` in ${plain(file)}`;
  switch (by) {
    case "flag":
      return `the hook's --stage flag${where}`;
    case "environment":
      return `STAGEFENCE_STAGE${where}`;
    case "mode":
      return "the permission mode";
    case "conversation":
      return "/stage or --session";
    case "command":
      return "`stagefence stage`";
    case "policy":
      return `defaultStage${where}`;
  }
}

function change(
  name: string | undefined,
  time: string | undefined,
  { session }: Options,
  machine: Machine,
  policy: Policy,
): void {
  // Throws for a name that no stage has, before anything is saved.
  if (name !== undefined) policy.stage(name);
  const until = time === undefined ? undefined : Date.now() + parseDuration(time);
  try {
    if (session === undefined) saveStage(machine, policy.root, name);
    else saveConversationStage(stateFolder(machine, policy.root), session, name, until);
  } catch (error) {
    throw new UsageError(
      `The stage cannot be saved: ${error instanceof Error ? error.message : error}.`,
      "Make that folder writable, set XDG_STATE_HOME to one that is, or start Claude Code with STAGEFENCE_STAGE set.",
    );
  }
}

function statusLines(choices: readonly Choice[], policy: Policy, changed: boolean, session?: string): string[] {
  const [active] = choices;
  if (active === undefined) return ["No stage is active."];
  const lines = [`Stage: ${colour.bold(plain(active.name))} (set by ${describe(active)})`];
  const saved = choices.find(({ by }) => by === (session === undefined ? "command" : "conversation"));
  const place = session === undefined ? "this checkout" : "that conversation";
  const scope = session === undefined ? "every conversation in this checkout" : "that conversation";
  if (saved !== undefined && saved !== active) {
    lines.push(colour.yellow(`"${plain(saved.name)}" is saved for ${place}, but ${describe(active)} overrides it.`));
  } else if (changed) lines.push(`It holds from the next call, in ${scope}.`);
  if (active.until !== undefined) lines.push(`It ends in ${timeLeft(active.until, Date.now())}.`);
  if (!policy.stageNames.includes(active.name)) {
    lines.push(colour.red(`No stage has that name, so every call is blocked. Correct ${describe(active)}.`));
  }
  if (policy.mode === "audit") lines.push("The policy is in audit mode: verdicts are only logged.");
  return lines;
}

function stage(name: string | undefined, time: string | undefined, options: Options): void {
  if (time !== undefined && options.session === undefined) {
    throw new UsageError(
      "Only one conversation's stage can be set for a while.",
      "Add --session ID, or type /stage there.",
    );
  }
  if (name !== undefined && options.clear) {
    throw new UsageError(
      "A name and --clear cannot be given together.",
      `To move to it: ${quote(["stagefence", "stage", name])}`,
    );
  }
  const machine = thisMachine();
  const policy = openProjectPolicy(machine);
  const changed = name !== undefined || options.clear === true;
  if (changed) change(name, time, options, machine, policy);
  const choices = choicesOf(machine, policy, options.session);
  const [active] = choices;
  if (active !== undefined && !policy.stageNames.includes(active.name)) process.exitCode = EXIT.finding;
  if (options.json) {
    const saved = choices.find(({ by }) => by === "command")?.name ?? null;
    const { name: stage = null, by = null, file = null } = active ?? {};
    printJson({ stage, by, file, saved, mode: policy.mode, stages: policy.stageNames });
    return;
  }
  print(...statusLines(choices, policy, changed, options.session));
  if (!changed) print(`Stages: ${policy.stageNames.map(plain).join(", ")}`);
}
