import { type Configuration, readGitConfig, type Setting } from "../../git/config";
import { dropPrefix, hole, literal, prefixOf, showWord, textOf, type Word } from "../../model/word";
import type { Parsed } from "../spec/argv";
import type { Action, RunContext } from "../spec/invocation";
import { globalValues, repositoryOf } from "./repository";

const MAX_VARIABLES = 100;

/** Tells later clauses of the call that a setting has changed. */
export function noteSetting(key: string, value: Word): Action {
  return { kind: "note", key: `git config ${key.toLowerCase()}`, value };
}

/** What an earlier clause set a key to. That clause may not have run. */
export function notedSettings(key: string, { recall }: RunContext): Setting[] {
  const value = recall(`git config ${key.toLowerCase()}`);
  return value ? [{ key: key.toLowerCase(), value, conditional: true }] : [];
}

/** What `-c` and `--config-env` set. */
export function settingsInOptions(parsed: Parsed, runContext: RunContext): Setting[] {
  const fromVariable = ({ key, value }: Setting): Setting => ({
    key,
    value: runContext.variable(textOf(value) ?? "") ?? hole(`$${showWord(value)}`),
  });
  return [
    ...globalValues(parsed, "-c").map(splitSetting),
    ...globalValues(parsed, "--config-env").map(splitSetting).map(fromVariable),
  ];
}

/** What the environment and the options set, weakest first. */
function settingsInCall(parsed: Parsed, runContext: RunContext): Setting[] {
  const count = Math.min(Number(textOf(runContext.variable("GIT_CONFIG_COUNT"))) || 0, MAX_VARIABLES);
  const numbered = Array.from({ length: count }, (_, index) => ({
    key: textOf(runContext.variable(`GIT_CONFIG_KEY_${index}`))?.toLowerCase(),
    value: runContext.variable(`GIT_CONFIG_VALUE_${index}`) ?? [],
  }));
  // How git hands `-c` down to its children: 'key'='value', or 'key=value' in older versions.
  const handedDown = textOf(runContext.variable("GIT_CONFIG_PARAMETERS"))?.matchAll(/'([^'=]+)(?:'='|=)([^']*)'/g);
  const inherited = [...(handedDown ?? [])].map(([, key, value]) => ({
    key: key?.toLowerCase(),
    value: literal(value ?? ""),
  }));
  return [...numbered, ...inherited, ...settingsInOptions(parsed, runContext)];
}

function splitSetting(word: Word): Setting {
  const equals = prefixOf(word).indexOf("=");
  if (equals < 0) return { key: textOf(word)?.toLowerCase(), value: literal("true") };
  return { key: prefixOf(word).slice(0, equals).toLowerCase(), value: dropPrefix(word, equals + 1) };
}

/** All that git would read: its files, then the call's own settings. */
export function readConfiguration(parsed: Parsed, runContext: RunContext): Configuration {
  const repository = repositoryOf(parsed, runContext);
  const directories = repository === "none" ? undefined : repository;
  const { settings, isComplete } = readGitConfig(directories, runContext, settingsInCall(parsed, runContext));
  return { settings, isComplete: isComplete && repository !== undefined };
}
