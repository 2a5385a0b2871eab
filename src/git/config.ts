// The configuration that git would read from files, in git's own order.
import type { Files } from "../model/files";
import { LIMITS } from "../model/limits";
import { parentOf, resolvePath, withHome } from "../model/path";
import { literal, textOf, type Word } from "../model/word";
import { parseGitConfig } from "./config-file";
import type { GitDirectories } from "./repository";

export interface Setting {
  /** In lower case. Absent when a hole hides it. */
  readonly key: string | undefined;
  readonly value: Word;
  /** It may not hold: it comes from an `includeIf`, whose condition is not evaluated, or from an earlier clause. */
  readonly conditional?: boolean;
}

export interface Configuration {
  /** Weakest first. */
  readonly settings: readonly Setting[];
  /** Every file that git would read was found and understood. */
  readonly isComplete: boolean;
}

/** Where git is started. */
export interface GitEnvironment {
  readonly files: Files;
  readonly home: string;
  readonly cwd?: string;
  variable(name: string): Word | undefined;
}

const MAX_FILES = 50;

function homeOf({ variable, home }: GitEnvironment): string {
  return textOf(variable("HOME")) ?? home;
}

/** The folder of the user's `config` and `ignore` files. */
export function userFolder(environment: GitEnvironment): string {
  return `${textOf(environment.variable("XDG_CONFIG_HOME")) || `${homeOf(environment)}/.config`}/git`;
}

/** The system's, the user's and the repository's files with their includes, then what the command itself sets. */
export function readGitConfig(
  repository: GitDirectories | undefined,
  environment: GitEnvironment,
  given: readonly Setting[] = [],
): Configuration {
  const { files, variable, cwd = "/" } = environment;
  const home = homeOf(environment);
  const settings: Setting[] = [];
  let isComplete = true;
  let opened = 0;
  let bytesLeft: number = LIMITS.scriptBytes;

  const add = (setting: Setting, folder: string): void => {
    settings.push(setting);
    const include = /^include(if\..*)?\.path$/.exec(setting.key ?? "");
    if (include) load(textOf(setting.value), folder, setting.conditional === true || include[1] !== undefined);
  };
  const load = (name: string | undefined, folder: string, conditional: boolean): void => {
    const path = resolvePath(folder, withHome(name ?? "", home));
    if (name !== undefined && (path === "/dev/null" || !files.kind(path))) return;
    const text = ++opened > MAX_FILES || bytesLeft < 0 ? undefined : files.text(path, LIMITS.scriptBytes);
    bytesLeft -= text?.length ?? 0;
    const entries = text === undefined ? undefined : parseGitConfig(text);
    if (!entries) isComplete = false;
    for (const { key, value } of entries ?? []) {
      add({ key: key.toLowerCase(), value: literal(value), conditional }, parentOf(path));
    }
  };

  const replaced = (name: string, usual: string[]): (string | undefined)[] =>
    variable(name) ? [textOf(variable(name))] : usual;
  const names = [
    ...(isTrue(variable("GIT_CONFIG_NOSYSTEM"))
      ? []
      : replaced("GIT_CONFIG_SYSTEM", ["/etc/gitconfig", "/opt/homebrew/etc/gitconfig"])),
    ...replaced("GIT_CONFIG_GLOBAL", [`${userFolder(environment)}/config`, `${home}/.gitconfig`]),
    ...(repository ? [`${repository.common}/config`] : []),
  ];
  for (const name of names) load(name, cwd, false);
  // It only counts under `extensions.worktreeConfig`.
  if (repository) load(`${repository.own}/config.worktree`, cwd, true);
  for (const setting of given) add(setting, cwd);
  return { settings, isComplete };
}

function isTrue(value: Word | undefined): boolean {
  return /^(?:1|true|yes|on)$/i.test(textOf(value) ?? "");
}

/** Every value of a key that may be given many times, such as `remote.origin.push`. */
export function allValues(key: string, settings: readonly Setting[]): Word[] {
  const wanted = key.toLowerCase();
  return settings.filter((setting) => setting.key === wanted).map(({ value }) => value);
}

/** The last value that surely holds, and each that may override it. `undefined` among them: the key may be unset. */
export function possibleValues(key: string, settings: readonly Setting[]): (Word | undefined)[] {
  const wanted = key.toLowerCase();
  const found = settings.filter((setting) => setting.key === wanted);
  const lastSure = found.findLastIndex(({ conditional }) => !conditional);
  const values = found.slice(Math.max(lastSure, 0)).map(({ value }) => value);
  return lastSure < 0 ? [undefined, ...values] : values;
}
