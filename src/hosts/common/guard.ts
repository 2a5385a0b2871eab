import type { ClientCommand, GuardedName, GuardedPlace } from "../../judge/protection/guarded";
import type { Reading } from "../../model/effect";
import { type Project, servingFolders } from "../../model/project";
import { OWN_VARIABLES } from "../../model/variables";
import { flatten } from "../../model/word";
import { hasOption } from "../../programs/spec/argv";

/** A client's folder of settings, in a project and in the user's home. */
export interface SettingsFolder {
  /** Its name in a project: `.codex`. */
  readonly name: string;
  /** Completes "It changes …". */
  readonly what: string;
  /** The entries in it where an agent has honest work. All else is guarded, so also what a later release adds. */
  readonly open: readonly string[];
  /** The entries that a dotfile manager may link to another place. */
  readonly linked: readonly string[];
}

function openEntry({ open }: SettingsFolder): string {
  return `(?:${open.join("|")}|[^/]+\\.md)(?:/|$)`;
}

/** Matches each of `paths`, as the end of a folder's path, and what is guarded beneath it. */
export function guardedNames(folder: SettingsFolder, ...paths: readonly string[]): GuardedName {
  const folders = [folder.name, ...paths].join("|").replaceAll(".", "\\.");
  return { pattern: new RegExp(`/(?:${folders})(?:$|/(?!${openEntry(folder)}))`), what: folder.what };
}

/** The folders that exist, so that removing a folder above one counts, and so does a write through a link. */
export function guardedPlaces(folder: SettingsFolder, userFolder: string, project: Project): GuardedPlace[] {
  const { files } = project.machine;
  const { name, what, linked } = folder;
  return [...servingFolders(project).map((above) => `${above}/${name}`), userFolder]
    .filter((path) => files.kind(path) !== undefined)
    .flatMap((path) => [
      { path, what, except: new RegExp(`^/${openEntry(folder)}`) },
      ...linked
        .map((entry) => ({ path: `${path}/${entry}`, what }))
        .filter((entry) => files.linkTarget(entry.path) !== undefined),
    ]);
}

/** What in a client's command line or environment can drop the hook or change the stage. */
export interface Switches {
  readonly title: string;
  readonly variables: readonly string[];
  /** Each option, with the values for which it does so. `true`: with any, or none. */
  readonly options: Readonly<Record<string, RegExp | true>>;
  /** Matches the operands, apart by spaces, of a subcommand that changes its settings. */
  readonly changesSettings: RegExp;
}

/** The first of the switches' options that is given, as it was. A value that is only known at run time may be any. */
export function switchIn({ options }: Reading, switches: Switches): string | undefined {
  for (const { names, value } of options) {
    const [name, values] = Object.entries(switches.options).find(([option]) => names.includes(option)) ?? [];
    if (values === true) return name;
    const text = flatten(value ?? []);
    if (values?.test(text)) return `${name} ${text.replace(/[=\0].*/s, "")}`;
    if (values && /^[^=]*\0/.test(text)) return name;
  }
  return undefined;
}

export function clientChange(command: ClientCommand, reading: Reading, switches: Switches): string | undefined {
  const { title, variables, changesSettings } = switches;
  if (command.args.length <= 3 && hasOption(reading, "--help", "--version")) return undefined;
  // A prompt is one operand with spaces in it, so it cannot pass for a subcommand.
  const operands = reading.positionals.map(({ word }) => flatten(word).replaceAll(" ", "_"));
  if (changesSettings.test(`${operands.join(" ")} `)) return `changes ${title}'s settings`;
  const variable = command.variables.find((name) => ["*", ...OWN_VARIABLES, ...variables].includes(name));
  const cause =
    variable === "*" ? "an emptied environment" : variable ? `another ${variable}` : switchIn(reading, switches);
  return cause && `starts ${title} with ${cause}, which can drop the hook or change the stage`;
}
