import type { HostGuard } from "../../judge/protection/guarded";
import type { Machine } from "../../model/files";
import { guardedReading } from "../../programs/invoke";
import { clientChange, guardedNames, guardedPlaces, type SettingsFolder, type Switches } from "../common/guard";

export const TITLE = "OpenCode";

const FOLDER: SettingsFolder = {
  name: ".opencode",
  what: `${TITLE}'s settings`,
  open: ["skills?", "plans", "themes"],
  linked: ["opencode.json", "opencode.jsonc", "plugins", "plugin", "plugins/stagefence.js"],
};

export const SWITCHES: Switches = {
  title: TITLE,
  variables: [
    "OPENCODE_PURE",
    "OPENCODE_DISABLE_PROJECT_CONFIG",
    "OPENCODE_CONFIG",
    "OPENCODE_CONFIG_CONTENT",
    "OPENCODE_CONFIG_DIR",
    "XDG_CONFIG_HOME",
  ],
  // `debug agent NAME --tool` runs a tool with no plugin asked.
  options: { "--pure": true, "--attach": true, "--tool": true },
  changesSettings: /^(?:plug(?:in)?|uninstall|mcp add) /,
};

export function userFolder({ env, home }: Machine): string {
  return `${env.XDG_CONFIG_HOME || `${home}/.config`}/opencode`;
}

export const GUARD: HostGuard = {
  folder: FOLDER.name,
  names: [
    guardedNames(FOLDER, ".config/opencode", "etc/opencode"),
    { pattern: /\/opencode\.jsonc?$/, what: FOLDER.what },
  ],
  places: (project) => guardedPlaces(FOLDER, userFolder(project.machine), project),
  program: /(?:^|\/)opencode(?:-ai)?(?:@[^/]*)?$/,
  change: (command) => clientChange(command, guardedReading("opencode", command.args), SWITCHES),
};
