// Where ssh really connects for a name, by its options and the user's configuration.
import { LIMITS } from "../../model/limits";
import { baseName, parentOf, resolvePath, withHome } from "../../model/path";
import { matchesWildcard } from "../../model/wildcard";
import { dropPrefix, flatten, literal, prefixOf, textOf, unflatten, type Word } from "../../model/word";
import type { RunContext } from "../spec/invocation";
import { pathFrom } from "../spec/paths";
import { hostOfLogin, UNKNOWN_HOST } from "./address";

export interface SshSetting {
  /** In lower case. */
  readonly name: string;
  readonly value: Word;
}

const MAX_INCLUDES = 50;

/** One `-o` value, or one line of the file. */
export function sshSetting(line: Word): SshSetting {
  const [start = "", name = ""] = /^\s*(\w+)[\s=]+/.exec(prefixOf(line)) ?? [];
  return { name: name.toLowerCase(), value: dropPrefix(line, start.length) };
}

/** The host itself and each that it is reached through. As in ssh, the first value of a setting counts. */
export function sshHosts(host: Word, runContext: RunContext, given: readonly SshSetting[] = [], file?: Word): Word[] {
  const alias = textOf(host);
  const path = file ? pathFrom(runContext.cwd, file) : `${runContext.home}/.ssh/config`;
  if (alias === undefined || path === undefined || given.some(({ name }) => name === "")) return [UNKNOWN_HOST];
  const settings = [...given, ...settingsFor(alias, path, runContext)];
  const first = (wanted: string): string | undefined => {
    const found = settings.find(({ name }) => name === wanted);
    return found && flatten(found.value);
  };
  const jumps = (first("proxyjump") ?? "none").split(",").filter((jump) => jump !== "none");
  const hostName = (name: string): string => name.replaceAll("%h", () => alias);
  const realName = (jump: Word): Word => {
    const own = settingsFor(flatten(jump), path, runContext).find(({ name }) => name === "hostname");
    return own ? hostOfLogin(own.value) : jump;
  };
  return [
    hostOfLogin(unflatten(hostName(first("hostname") ?? alias))),
    ...jumps.map((jump) => realName(hostOfLogin(unflatten(jump)))),
  ];
}

/** A `Match` block is passed over: its conditions may run commands. */
function settingsFor(alias: string, path: string, { files, home }: RunContext): SshSetting[] {
  const settings: SshSetting[] = [];
  let opened = 0;
  const fits = (pattern: string): boolean => matchesWildcard(pattern.toLowerCase().replaceAll("?", "*"), alias);
  const read = (file: string): void => {
    let applies = true;
    for (const line of (++opened > MAX_INCLUDES ? "" : (files.text(file, LIMITS.scriptBytes) ?? "")).split("\n")) {
      const setting = sshSetting(literal(line.replaceAll('"', "").replace(/\s#.*/, "").trim()));
      const words = flatten(setting.value).split(/\s+/);
      if (setting.name === "match") applies = false;
      else if (setting.name === "host") {
        applies = words.some(fits) && !words.some((word) => word.startsWith("!") && fits(word.slice(1)));
      } else if (applies && setting.name === "include") {
        for (const pattern of words.map((word) => resolvePath(`${home}/.ssh`, withHome(word, home)))) {
          const names = files.list(parentOf(pattern)).filter((name) => matchesWildcard(baseName(pattern), name));
          for (const name of names.toSorted()) read(`${parentOf(pattern)}/${name}`);
        }
      } else if (applies) settings.push(setting);
    }
  };
  read(path);
  return settings;
}
