import { resolve } from "node:path";
import type { Fence } from "../../fence/fence";
import { type ClientCommand, readClientCommand } from "../../hosts/claude-code/launch/command";
import { conflictOf } from "../../hosts/claude-code/launch/conflicts";
import { argumentsOf, type Launch } from "../../hosts/claude-code/launch/launch";
import { mergeLaunch } from "../../hosts/claude-code/launch/merge";
import { GIVEN_HOOKS_VARIABLE, rewritersIn, rewritersOfPlugin } from "../../hosts/claude-code/launch/other-hooks";
import type { Environment } from "../../model/files";
import { type Fields, fieldsOf } from "../../model/json";
import { type LaunchOptions, launchHere } from "../flags";
import { UsageError } from "../output";
import { type Ending, runChild } from "./child";
import { readOwnSettings, withSettingsFile } from "./settings";

/** Tells our hook of the others that come on the command line. */
function withGivenHooks(launch: Launch, { options }: ClientCommand, settings: Fields, { machine }: Fence): Launch {
  const plugins = options.filter(({ name }) => name === "--plugin-dir").flatMap(({ values }) => values);
  const hooks = ["Bash", "Monitor"].flatMap((tool) => [
    ...rewritersIn(settings, tool),
    ...plugins.flatMap((folder) => rewritersOfPlugin(resolve(folder), tool, machine)),
  ]);
  if (hooks.length === 0) return launch;
  const env = { ...fieldsOf(launch.settings.env), [GIVEN_HOOKS_VARIABLE]: JSON.stringify([...new Set(hooks)]) };
  return { ...launch, settings: { ...launch.settings, env } };
}

export function runClaudeCode(
  words: readonly string[],
  fence: Fence,
  options: LaunchOptions,
  env: Environment,
): Promise<Ending> {
  const launch = launchHere(fence, options);
  if (!launch) return runChild(words, env);
  const command = readClientCommand(words);
  const settings = readOwnSettings(command.given.settings.at(-1));
  const conflict = conflictOf(launch, command, settings, env);
  if (conflict) {
    throw new UsageError(`${conflict.what} ${conflict.harm}.`, `Leave it out, so that stage "${options.stage}" holds.`);
  }
  const merged = mergeLaunch(withGivenHooks(launch, command, settings, fence), command, settings);
  return withSettingsFile(merged.settings, (file) =>
    runChild([...command.program, ...argumentsOf(merged, file), ...command.others], env),
  );
}
