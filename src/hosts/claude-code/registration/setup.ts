import { fieldsOf, parseJson } from "../../../model/json";
import type { Mode } from "../../../model/verdict";
import type { Checked, HostSetup, HostState, SetupFinding, Site, Trial } from "../../setup/setup";
import { checkVersion } from "./client";
import { SCRIPT_NAME } from "./commands";
import { pinnedStage } from "./config-change";
import { registrationFindings, skippedFiles } from "./findings";
import { register, remove, scriptPath } from "./register";
import { loadSettings, type PlacedRegistration, registrationsOf } from "./settings-files";

function trialOf(registration: PlacedRegistration, command: string, { root }: Site): Trial {
  const payload = {
    session_id: "stagefence-doctor",
    transcript_path: "/dev/null/transcript.jsonl",
    cwd: root,
    hook_event_name: "PreToolUse",
    tool_name: "Bash",
    tool_input: { command },
  };
  return {
    argv: ["/bin/sh", "-c", registration.command],
    input: JSON.stringify(payload),
    env: { CLAUDE_PROJECT_DIR: root },
    isRefusal: ({ stdout }) => fieldsOf(fieldsOf(parseJson(stdout)).hookSpecificOutput).permissionDecision === "deny",
  };
}

function registered(site: Site): HostState {
  const files = loadSettings(site.machine, site.root);
  const variables = files.toReversed().flatMap(({ settings }) => Object.entries(fieldsOf(settings.env)));
  return {
    env: Object.fromEntries(variables.map(([name, value]) => [name, String(value)])),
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
    notes: isOnlyShared && site.show(site.root) !== "." ? [inSubfolder] : [],
  };
}

export const claudeCodeSetup: HostSetup = {
  name: "claude-code",
  title: "Claude Code",
  scopes: ["project", "local", "user"],
  register,
  remove,
  registered,
  examine,
  examineClient: async ({ mode }, site) => checkVersion(mode, site),
};
