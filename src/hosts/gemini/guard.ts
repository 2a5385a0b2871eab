import type { HostGuard } from "../../judge/protection/guarded";
import type { Machine } from "../../model/files";
import { guardedReading } from "../../programs/invoke";
import { clientChange, guardedNames, guardedPlaces, type SettingsFolder, type Switches } from "../common/guard";
import { RUN_STAGE_VARIABLE } from "./env-files";

export const TITLE = "Gemini CLI";

const FOLDER: SettingsFolder = {
  name: ".gemini",
  what: `${TITLE}'s settings`,
  open: ["worktrees", "skills", "tmp"],
  linked: ["settings.json", "trustedFolders.json", ".env"],
};

export const SWITCHES: Switches = {
  title: TITLE,
  variables: [
    RUN_STAGE_VARIABLE,
    "GEMINI_CLI_HOME",
    "GEMINI_CLI_TRUST_WORKSPACE",
    "GEMINI_CLI_TRUSTED_FOLDERS_PATH",
    "GEMINI_CLI_SYSTEM_SETTINGS_PATH",
    "GEMINI_RESTRICTED_MODE",
  ],
  options: { "--skip-trust": true },
  changesSettings: /^(?:hooks? \S+|extensions? (?:install|uninstall|link|enable|disable|update)|mcp (?:add|remove)) /,
};

export function userFolder({ env, home }: Machine): string {
  return `${env.GEMINI_CLI_HOME || home}/${FOLDER.name}`;
}

export const GUARD: HostGuard = {
  folder: FOLDER.name,
  names: [guardedNames(FOLDER, "etc/gemini-cli", "application support/geminicli")],
  places: (project) => guardedPlaces(FOLDER, userFolder(project.machine), project),
  program: /(?:^|\/)gemini(?:-cli)?(?:@[^/]*|\.js)?$/,
  change: (command) => clientChange(command, guardedReading("gemini", command.args), SWITCHES),
};
