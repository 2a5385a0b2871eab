import type { Command } from "commander";
import { readClientCommand } from "../hosts/claude-code/launch/command";
import { conflictOf } from "../hosts/claude-code/launch/conflicts";
import { argumentsOf, type Launch } from "../hosts/claude-code/launch/launch";
import { mergeLaunch } from "../hosts/claude-code/launch/merge";
import type { Environment } from "../model/files";
import { LAUNCH_VARIABLE } from "../model/variables";
import { launchHere } from "./flags";
import { UsageError } from "./output";
import { type Ending, endLike, runChild } from "./run/child";
import { readOwnSettings, withSettingsFile } from "./run/settings";

const EXAMPLE = 'stagefence run --stage review -- claude -p "Review pull request 12"';

function runFenced(words: readonly string[], launch: Launch, stage: string, env: Environment): Promise<Ending> {
  const command = readClientCommand(words);
  const settings = readOwnSettings(command.given.settings.at(-1));
  const conflict = conflictOf(launch, command, settings, env);
  if (conflict) {
    throw new UsageError(`${conflict.what} ${conflict.harm}.`, `Leave it out, so that stage "${stage}" holds.`);
  }
  const merged = mergeLaunch(launch, command, settings);
  return withSettingsFile(merged.settings, (file) =>
    runChild([...command.program, ...argumentsOf(merged, file), ...command.others], env),
  );
}

async function run(words: readonly string[], { stage }: { stage: string }): Promise<void> {
  const launch = launchHere(stage);
  if (!words[0]) throw new UsageError("There is no command to run.", `Give it after \`--\`: ${EXAMPLE}`);
  // Even with no arguments added, the project's own hook must judge by this stage and not by its default one.
  const env = { ...process.env, STAGEFENCE_STAGE: stage, [LAUNCH_VARIABLE]: undefined };
  endLike(await (launch ? runFenced(words, launch, stage, env) : runChild(words, env)));
}

export function register(program: Command): void {
  program
    .command("run")
    .description("start claude, held to a stage")
    .usage("--stage <name> -- claude [arguments...]")
    .requiredOption("--stage <name>", "the stage to hold it to")
    .argument("[command...]", "claude, and your own arguments for it")
    .passThroughOptions()
    .addHelpText("after", `\nExample:\n  ${EXAMPLE}`)
    .action(run);
}
