import { fieldsOf } from "../../../model/json";
import type { Mode } from "../../../model/verdict";
import {
  type Checked,
  combined,
  type HostSetup,
  type HostState,
  type SetupFinding,
  type Site,
} from "../../setup/setup";
import { checkStart, checkVersion } from "./client";
import { SCRIPT_NAME } from "./commands";
import { pinnedStage } from "./config-change";
import { hasPlugin, registrationFindings, skippedFiles } from "./findings";
import { register, remove, scriptPath } from "./register";
import { loadSettings, type PlacedRegistration, registrationsOf } from "./settings-files";
import { trialOf } from "./trial";

function registered(site: Site): HostState {
  const files = loadSettings(site.machine, site.root);
  const variables = files.toReversed().flatMap(({ settings }) => Object.entries(fieldsOf(settings.env)));
  return {
    env: Object.fromEntries(variables.map(([name, value]) => [name, String(value)])),
    hasStatusLine: files.some(({ settings }) => settings.statusLine !== undefined),
    hooks: registrationsOf(files, "PreToolUse").map((registration) => ({
      file: registration.file,
      scope: registration.scope,
      mode: registration.mode,
      stage: pinnedStage(registration),
      trial: (command) => trialOf(registration, command, site),
    })),
  };
}

/** A team that ignores all of `.claude` but its settings would commit a registration without the script. */
function ignoredScript(registrations: readonly PlacedRegistration[], site: Site): SetupFinding[] {
  const shared = registrations.find(({ scope, command }) => scope === "project" && command.includes(SCRIPT_NAME));
  if (!shared) return [];
  const script = scriptPath("project", site);
  const { stdout } = site.run({ argv: ["git", "check-ignore", "-z", "--stdin"], input: `${script}\0${shared.file}\0` });
  if (stdout !== `${script}\0`) return [];
  const message =
    "git ignores this script but not the settings that start it, so a fresh clone would block every call.";
  return [{ kind: "script-ignored", file: script, message, fix: `Add !.claude/${SCRIPT_NAME} to .gitignore.` }];
}

function examine(mode: Mode | undefined, site: Site): Checked {
  const files = loadSettings(site.machine, site.root);
  const registrations = registrationsOf(files, "PreToolUse");
  const isOnlyShared = registrations.length > 0 && registrations.every(({ scope }) => scope === "project");
  const inSubfolder = `Start Claude Code in ${site.root}. In a subfolder it skips that settings.json; \`stagefence init --local\` holds there too.`;
  return {
    findings: [
      ...skippedFiles(files),
      ...registrationFindings(files, site, mode),
      ...ignoredScript(registrations, site),
    ],
    notes: [
      ...(isOnlyShared && site.show(site.root) !== "." ? [inSubfolder] : []),
      ...(hasPlugin(files) ? ["The plugin is enabled. `stagefence doctor --client` checks that it loads."] : []),
    ],
  };
}

export const claudeCodeSetup: HostSetup = {
  name: "claude-code",
  title: "Claude Code",
  scopes: ["project", "local", "user", "managed"],
  offers: { resident: true, statusLine: true },
  register,
  remove,
  registered,
  examine,
  examineClient: async ({ mode, starts }, site) =>
    combined([checkVersion(mode, site), ...(starts ? [checkStart(site)] : [])]),
};
