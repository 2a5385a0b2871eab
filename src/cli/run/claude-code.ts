import { resolve } from "node:path";
import type { Fence } from "../../fence/fence";
import { type ClientCommand, readClientCommand } from "../../hosts/claude-code/launch/command";
import { conflictOf } from "../../hosts/claude-code/launch/conflicts";
import { GIVEN_VARIABLE, givenRules } from "../../hosts/claude-code/launch/given";
import { argumentsOf, type Launch } from "../../hosts/claude-code/launch/launch";
import { mergeLaunch } from "../../hosts/claude-code/launch/merge";
import { rewritersIn, rewritersOfPlugin } from "../../hosts/claude-code/launch/other-hooks";
import type { Environment } from "../../model/files";
import { type Fields, fieldsOf } from "../../model/json";
import { type LaunchOptions, launchHere } from "../flags";
import { UsageError } from "../output";
import { type Ending, runChild } from "./child";
import { readOwnSettings, withSettingsFile } from "./settings";

/** Tells our hook of the other hooks and the rules that come on the command line. */
function withGiven(launch: Launch, command: ClientCommand, settings: Fields, { machine }: Fence): Launch {
  const plugins = command.options.filter(({ name }) => name === "--plugin-dir").flatMap(({ values }) => values);
  const hooks = ["Bash", "Monitor"].flatMap((tool) => [
    ...rewritersIn(settings, tool),
    ...plugins.flatMap((folder) => rewritersOfPlugin(resolve(folder), tool, machine)),
  ]);
  const given = { hooks: [...new Set(hooks)], ...givenRules(command, settings) };
  if (Object.values(given).flat().length === 0) return launch;
  const env = { ...fieldsOf(launch.settings.env), [GIVEN_VARIABLE]: JSON.stringify(given) };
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
  const merged = mergeLaunch(withGiven(launch, command, settings, fence), command, settings);
  return withSettingsFile(merged.settings, (file) =>
    runChild([...command.program, ...argumentsOf(merged, file), ...command.others], env),
  );
}
