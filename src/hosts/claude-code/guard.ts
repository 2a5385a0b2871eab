import { type ClientCommand, type GuardedPlace, HOOK, type HostGuard, POLICY } from "../../judge/protection/guarded";
import type { Reading } from "../../model/effect";
import type { Machine } from "../../model/files";
import { fieldsOf, isObject, parseJson } from "../../model/json";
import type { Project } from "../../model/project";
import { flatten, maySpill, showWord, textOf } from "../../model/word";
import { guardedReading } from "../../programs/invoke";
import { hasOption } from "../../programs/spec/argv";
import { agentFolders, contentsOf } from "./native/agent-files";
import { configFolder, settingsPlaces } from "./native/settings";
import { FENCE_VARIABLES, HOOKLESS_FLAGS, STAGE_COMMAND } from "./switches";

const SETTINGS = "Claude Code's settings";
const AGENTS = "an agent's definition";

/** Only Markdown files define agents. A name with no ending may be a folder. */
const NO_AGENT_FILE = /\.(?!md$)\w+$/;

const MAX_SERVERS_BYTES = 4 * 1024 * 1024;

const SETTING_SOURCES = ["user", "project", "local"];

/** The plugin's copy of the hook, and the files that could put another server in the resident one's place. */
function residentPlaces(machine: Machine, root: string): string[] {
  const plugins = `${configFolder(machine)}/plugins`;
  const servers = `${root}/.mcp.json`;
  const isResident = machine.files.text(servers, MAX_SERVERS_BYTES)?.includes("stagefence.sh");
  return [
    `${plugins}/cache/stagefence`,
    `${plugins}/installed_plugins.json`,
    ...(isResident ? [servers, `${machine.env.CLAUDE_CONFIG_DIR || machine.home}/.claude.json`] : []),
  ];
}

function places({ machine, root }: Project): GuardedPlace[] {
  const folders = agentFolders(machine, root).map(({ folder }) => folder);
  // Dotfile managers link single agent files and folders into place, so their targets count too.
  const linked = folders
    .flatMap((folder) => Object.values(contentsOf(folder, machine.files)).flat())
    .filter((path) => machine.files.linkTarget(path) !== undefined);
  return [
    { path: `${configFolder(machine)}/stagefence.json`, what: POLICY },
    { path: `${configFolder(machine)}/stagefence.sh`, what: HOOK },
    ...residentPlaces(machine, root).map((path) => ({ path, what: HOOK })),
    ...settingsPlaces(machine, root).map(({ path }) => ({ path, what: SETTINGS })),
    ...folders.map((path) => ({ path, what: AGENTS, except: NO_AGENT_FILE })),
    ...linked.map((path) => ({ path, what: AGENTS })),
  ];
}

function valuesOf(option: string, { options }: Reading): string[] {
  return options.filter(({ names }) => names.includes(option)).map(({ value = [] }) => flatten(value));
}

/** Settings in a file may change before Claude Code reads them, so only inline ones can be known to be harmless. */
function areHarmlessSettings(text: string): boolean {
  const settings = parseJson(text);
  if (!isObject(settings) || settings.disableAllHooks) return false;
  return !FENCE_VARIABLES.some((name) => name in fieldsOf(settings.env));
}

function looseningFlag({ args }: ClientCommand, reading: Reading): string | undefined {
  const dropsSource = (sources: string): boolean => SETTING_SOURCES.some((name) => !sources.split(",").includes(name));
  const values = reading.options.map(({ value = [] }) => flatten(value));
  return (
    HOOKLESS_FLAGS.find((flag) => hasOption(reading, flag) || values.includes(flag)) ??
    ["--restricted", "--managed-settings"].find((flag) => hasOption(reading, flag)) ??
    (valuesOf("--setting-sources", reading).some(dropsSource) ? "--setting-sources" : undefined) ??
    (valuesOf("--settings", reading).every(areHarmlessSettings) ? undefined : "--settings") ??
    args
      .filter(maySpill)
      .map(showWord)
      .find((text) => text.includes("stagefence"))
  );
}

function change(command: ClientCommand): string | undefined {
  const reading = guardedReading("claude", command.args);
  if (command.args.length <= 3 && hasOption(reading, "--help", "--version")) return undefined;
  const words = reading.positionals.map(({ word }) => flatten(word));
  const changesServer = words[0] === "mcp" && !/^(?:get|list)$/.test(words[1] ?? "") && words.includes("stagefence");
  if (changesServer) return "changes stagefence's resident server";
  // Its spec lists only the subcommands that change settings, and those that hold them.
  const subcommands = reading.positionals.filter(({ place, word }) => place === "subcommand" && textOf(word)).length;
  if (subcommands > 0) return subcommands > 1 ? `changes ${SETTINGS}` : undefined;
  // A prompt on its standard input cannot be seen, and `/stage` in it would pass for the person's.
  if (hasOption(reading, "--continue", "--resume", "--session-id") && !hasOption(reading, "--fork-session")) {
    return "joins a conversation, in which it could change the stage";
  }
  if (command.args.some((arg) => STAGE_COMMAND.test(flatten(arg)))) return "changes the stage";
  const variable = command.variables.find((name) => name === "*" || FENCE_VARIABLES.includes(name));
  const cause =
    variable === "*" ? "an emptied environment" : variable ? `another ${variable}` : looseningFlag(command, reading);
  return cause && `starts Claude Code with ${cause}, which can drop the hook or change the stage`;
}

export const GUARD: HostGuard = {
  folder: ".claude",
  names: [
    { pattern: /\/\.claude\/settings(?:\.local)?\.json$|\/managed-settings(?:\.json$|\.d(?:\/|$))/, what: SETTINGS },
    { pattern: /\/\.claude\/agents(?:\/|$)/, what: AGENTS, except: NO_AGENT_FILE },
    { pattern: /\/\.claude$/, what: `a folder that holds ${SETTINGS}` },
    {
      // A forged one would hide a subagent's ancestors. A missing one does not, since they are noted.
      pattern: /\/subagents\/(?:workflows\/[^/]+\/)?agent-[^/]+\.meta\.json$/,
      what: "Claude Code's record of which agent started which",
      isRecord: true,
    },
  ],
  places,
  program: /(?:^|\/)claude(?:@[^/]*|-code(?:@[^/]*)?(?:\/[\w./-]+)?)?$/,
  typed: STAGE_COMMAND,
  change,
};
