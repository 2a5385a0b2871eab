import { parseGitConfig } from "../../git/config-file";
import { LIMITS } from "../../model/limits";
import { parentOf, resolvePath } from "../../model/path";
import { dropPrefix, hole, literal, prefixOf, showWord, textOf, type Word } from "../../model/word";
import type { Parsed } from "../spec/argv";
import type { Surroundings } from "../spec/invocation";
import { globalValues, repositoryOf } from "./repository";

export interface Setting {
  /** In lower case. Absent when a hole hides it. */
  readonly key: string | undefined;
  readonly value: Word;
  /** It comes from an `includeIf`, whose condition is not evaluated. */
  readonly conditional?: boolean;
}

const MAX_VARIABLES = 100;
const MAX_FILES = 50;

/** The name under which `git config KEY VALUE` is noted for later clauses of the call. */
export function noteKey(key: string): string {
  return `git config ${key.toLowerCase()}`;
}

/** What `-c` and `--config-env` set. */
export function settingsInOptions(parsed: Parsed, surroundings: Surroundings): Setting[] {
  const fromVariable = ({ key, value }: Setting): Setting => ({
    key,
    value: surroundings.variable(textOf(value) ?? "") ?? hole(`$${showWord(value)}`),
  });
  return [
    ...globalValues(parsed, "-c").map(splitSetting),
    ...globalValues(parsed, "--config-env").map(splitSetting).map(fromVariable),
  ];
}

/** What the environment and the options set, weakest first. */
export function settingsInCall(parsed: Parsed, surroundings: Surroundings): Setting[] {
  const count = Math.min(Number(textOf(surroundings.variable("GIT_CONFIG_COUNT"))) || 0, MAX_VARIABLES);
  const numbered = Array.from({ length: count }, (_, index) => ({
    key: textOf(surroundings.variable(`GIT_CONFIG_KEY_${index}`))?.toLowerCase(),
    value: surroundings.variable(`GIT_CONFIG_VALUE_${index}`) ?? [],
  }));
  // How git hands `-c` down to its children: 'key'='value', or 'key=value' in older versions.
  const handedDown = textOf(surroundings.variable("GIT_CONFIG_PARAMETERS"))?.matchAll(/'([^'=]+)(?:'='|=)([^']*)'/g);
  const inherited = [...(handedDown ?? [])].map(([, key, value]) => ({
    key: key?.toLowerCase(),
    value: literal(value ?? ""),
  }));
  return [...numbered, ...inherited, ...settingsInOptions(parsed, surroundings)];
}

function splitSetting(word: Word): Setting {
  const equals = prefixOf(word).indexOf("=");
  if (equals < 0) return { key: textOf(word)?.toLowerCase(), value: literal("true") };
  return { key: prefixOf(word).slice(0, equals).toLowerCase(), value: dropPrefix(word, equals + 1) };
}

export interface Configuration {
  /** Weakest first. */
  readonly settings: readonly Setting[];
  /** Every file that git would read was found and understood. */
  readonly isComplete: boolean;
}

/** All that git would read: the system's, the user's and the repository's files, their includes, then the call. */
export function readConfiguration(parsed: Parsed, surroundings: Surroundings): Configuration {
  const { files, variable } = surroundings;
  const home = textOf(variable("HOME")) ?? surroundings.home;
  const settings: Setting[] = [];
  const repository = repositoryOf(parsed, surroundings);
  let isComplete = repository !== undefined;
  let opened = 0;
  let bytesLeft: number = LIMITS.scriptBytes;

  const add = (setting: Setting, folder: string): void => {
    settings.push(setting);
    const include = /^include(if\..*)?\.path$/.exec(setting.key ?? "");
    if (include) load(textOf(setting.value), folder, setting.conditional === true || include[1] !== undefined);
  };
  const load = (name: string | undefined, folder: string, conditional: boolean): void => {
    const path = resolvePath(folder, name?.startsWith("~/") ? home + name.slice(1) : (name ?? ""));
    if (name !== undefined && (path === "/dev/null" || !files.kind(path))) return;
    const text = ++opened > MAX_FILES || bytesLeft < 0 ? undefined : files.text(path, LIMITS.scriptBytes);
    bytesLeft -= text?.length ?? 0;
    const entries = text === undefined ? undefined : parseGitConfig(text);
    if (!entries) isComplete = false;
    for (const { key, value } of entries ?? []) {
      add({ key: key.toLowerCase(), value: literal(value), conditional }, parentOf(path));
    }
  };

  const xdg = textOf(variable("XDG_CONFIG_HOME")) || `${home}/.config`;
  const replaced = (name: string, usual: string[]): (string | undefined)[] =>
    variable(name) ? [textOf(variable(name))] : usual;
  const skipsSystem = /^(1|true|yes|on)$/i.test(textOf(variable("GIT_CONFIG_NOSYSTEM")) ?? "");
  const names = [
    ...(skipsSystem ? [] : replaced("GIT_CONFIG_SYSTEM", ["/etc/gitconfig", "/opt/homebrew/etc/gitconfig"])),
    ...replaced("GIT_CONFIG_GLOBAL", [`${xdg}/git/config`, `${home}/.gitconfig`]),
    ...(typeof repository === "object" ? [`${repository.common}/config`] : []),
  ];
  const cwd = surroundings.cwd ?? "/";
  for (const name of names) load(name, cwd, false);
  // It only counts under `extensions.worktreeConfig`.
  if (typeof repository === "object") load(`${repository.own}/config.worktree`, cwd, true);
  for (const setting of settingsInCall(parsed, surroundings)) add(setting, cwd);
  return { settings, isComplete };
}
