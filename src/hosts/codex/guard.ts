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

export const SWITCHES: Switches = {
  title: TITLE,
  variables: ["CODEX_HOME"],
  options: {
    "--disable": /hooks/,
    "--enable": /unified_exec_tty/,
    "--config": /^[\s"']*(?:hooks|projects|features["'\s]*(?:=|\.[\s"']*(?:\w*hooks|unified_exec_tty)))/,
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
