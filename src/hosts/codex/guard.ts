import type { HostGuard } from "../../judge/protection/guarded";
import type { Machine } from "../../model/files";
import { guardedReading } from "../../programs/invoke";
import { clientChange, guardedNames, guardedPlaces, type SettingsFolder, type Switches } from "../common/guard";

export const TITLE = "Codex CLI";

const FOLDER: SettingsFolder = {
  name: ".codex",
  what: `${TITLE}'s settings`,
  open: ["worktrees", "skills", "prompts", "memories"],
  linked: ["hooks.json", "config.toml", ".env"],
};

/** The keys of its configuration that switch hooks off, or a terminal on. */
export const HOOK_KEYS = String.raw`hooks|features["'\s]*(?:=|\.[\s"']*(?:\w*hooks|unified_exec_tty))`;

/** Matches a value of `-c` that sets one of the keys. */
export function configKeys(keys: readonly string[]): RegExp {
  return new RegExp(String.raw`^[\s"']*(?:${keys.join("|")})`);
}

export const SWITCHES: Switches = {
  title: TITLE,
  variables: ["CODEX_HOME"],
  options: {
    "--disable": /hooks/,
    "--enable": /unified_exec_tty/,
    "--config": configKeys([HOOK_KEYS, "projects"]),
    // The hook's trust is kept in the user's configuration.
    "--ignore-user-config": true,
    "--remote": true,
    "--cloud": true,
  },
  changesSettings: /^(?:features (?:enable|disable)|plugin (?:add|install|remove|uninstall)|mcp (?:add|remove)) /,
};

export function userFolder({ env, home }: Machine): string {
  return env.CODEX_HOME || `${home}/${FOLDER.name}`;
}

export const GUARD: HostGuard = {
  folder: FOLDER.name,
  names: [guardedNames(FOLDER, "etc/codex")],
  places: (project) => guardedPlaces(FOLDER, userFolder(project.machine), project),
  program: /(?:^|\/)codex(?:@[^/]*|\.js)?$/,
  change: (command) => clientChange(command, guardedReading("codex", command.args), SWITCHES),
};
