import { fieldsOf, parseJson } from "../../../model/json";
import { parentOf, resolvePath } from "../../../model/path";
import { LAUNCH_VARIABLE, OPTIONS_VARIABLE } from "../../../model/variables";
import { withHooks, withoutHooks } from "../../setup/hooks-block";
import { isMarked } from "../../setup/hooks-shape";
import {
  type FileEdit,
  type HostChange,
  type RegisterRequest,
  type Scope,
  SetupError,
  type Site,
  scopeFlag,
} from "../../setup/setup";
import { type ScriptFacts, scriptEdits } from "../../setup/start-script";
import { configFolder } from "../native/settings";
import { pinnedCommand, portableCommand, SCRIPT_NAME, type ScriptScope } from "./commands";
import { serverEdits, withoutStatusLine, withServerApproval, withStatusLine } from "./companions";
import { hooksFor, isOurHandler, registrationsIn } from "./registration";
import { SERVER } from "./resident";
import { type LoadedSettings, loadSettings, managedFolder, readSettingsAt } from "./settings-files";
import { skillChange } from "./stage-skill";

export const SCRIPT_FACTS: ScriptFacts = {
  projectFolder: "${CLAUDE_PROJECT_DIR:-$PWD}",
  readingTools: ["Read", "Grep", "Glob"],
  shellTool: "Bash",
};

const REGISTRATION = "the hook's registration";

function folderOf(scope: Scope, { machine, root }: Site): string {
  return scope === "user" ? configFolder(machine) : resolvePath(root, ".claude");
}

function settingsPath(scope: ScriptScope, site: Site): string {
  return `${folderOf(scope, site)}/${scope === "local" ? "settings.local.json" : "settings.json"}`;
}

export function scriptPath(scope: Scope, site: Site): string {
  return `${folderOf(scope, site)}/${SCRIPT_NAME}`;
}

function loadableText(path: string, site: Site): string {
  const text = site.read(path);
  const reading = readSettingsAt(path, site.machine);
  if ("settings" in reading) return text;
  const { line, cause, fix } = reading.problem;
  throw new SetupError(
    `${site.show(path)}, line ${line}: ${cause}. Claude Code skips such a file, so a hook in it would never run.`,
    `${fix} Then run init again. Nothing was changed.`,
  );
}

/** It names this install by absolute paths, so no project's `node_modules` can stand in for it. */
function registerManaged({ hook, platform }: RegisterRequest, site: Site): HostChange {
  const path = `${managedFolder(platform)}/managed-settings.d/50-stagefence.json`;
  // With these variables, a hook follows the one that `run` added.
  const command = pinnedCommand(["/usr/bin/env", "-u", OPTIONS_VARIABLE, "-u", LAUNCH_VARIABLE, ...hook], "enforce");
  const text = withHooks(loadableText(path, site), hooksFor(command, "enforce"), isOurHandler);
  return { edits: [{ path, text, purpose: REGISTRATION }], warnings: [] };
}

/** In the shared settings a status line would hide each teammate's own, so it goes in the person's. */
function withStatusLineEdit(settings: FileEdit, scope: ScriptScope, site: Site): HostChange {
  const taken = loadSettings(site.machine, site.root).find(
    (file) => file.settings.statusLine !== undefined && !isMarked(fieldsOf(file.settings.statusLine)),
  );
  if (taken) {
    const advice = "To show the stage in it, pipe its input to `stagefence status`.";
    return { edits: [settings], warnings: [`${site.show(taken.path)} has a status line, which was kept. ${advice}`] };
  }
  if (scope !== "project") {
    const text = withStatusLine(settings.text ?? "", scope);
    return { edits: [{ ...settings, text, purpose: `${settings.purpose}, and the status line` }], warnings: [] };
  }
  const path = settingsPath("local", site);
  const text = withStatusLine(loadableText(path, site), "local");
  return { edits: [settings, { path, text, purpose: "the status line" }], warnings: [] };
}

export function register(request: RegisterRequest, site: Site): HostChange {
  const { scope, mode } = request;
  if (request.resident && scope !== "project") {
    throw new SetupError(
      `--resident cannot be used with${scopeFlag(scope)}: the server is registered in the project's .mcp.json.`,
      "To have it for yourself alone, install the plugin instead.",
    );
  }
  if (scope === "managed") return registerManaged(request, site);
  const path = settingsPath(scope, site);
  const present = loadableText(path, site);
  const wasResident = registrationsIn(parseJson(present)).some(({ isResident }) => isResident);
  const isResident = scope === "project" && (request.resident ?? wasResident);
  const hooks = hooksFor(portableCommand(mode, scope), mode, isResident ? SERVER : undefined);
  const text = withServerApproval(withHooks(present, hooks, isOurHandler), isResident);
  const settings = { path, text, purpose: REGISTRATION };
  const { edits, warnings } = request.statusLine
    ? withStatusLineEdit(settings, scope, site)
    : { edits: [settings], warnings: [] };
  const skill = skillChange(folderOf(scope, site), true, site);
  return {
    edits: [
      ...edits,
      ...scriptEdits(scriptPath(scope, site), SCRIPT_FACTS, site),
      ...skill.edits,
      ...(scope === "project" ? serverEdits(isResident, site) : []),
    ],
    warnings: [...warnings, ...skill.warnings],
    nextSteps: isResident === wasResident ? [] : ["Restart Claude Code if it is running."],
  };
}

/** Nothing if the file has no registration of ours. */
function unregistered({ path, scope, problem }: LoadedSettings, site: Site): FileEdit[] {
  const present = site.read(path);
  if (problem && parseJson(present) === undefined && present.includes("stagefence")) {
    throw new SetupError(
      `${site.show(path)}, line ${problem.line}: ${problem.cause}.`,
      `${problem.fix} Then run uninstall again. Nothing was changed.`,
    );
  }
  const unhooked = withoutStatusLine(withoutHooks(present, isOurHandler));
  const text = scope === "project" ? withServerApproval(unhooked, false) : unhooked;
  if (text === present) return [];
  return [{ path, text: scope === "managed" && text.trim() === "{}" ? undefined : text, purpose: "the hook" }];
}

function whatRemains(file: LoadedSettings, isChosen: boolean, site: Site): string[] {
  const registrations = registrationsIn(file.settings);
  const path = site.show(file.path);
  if (registrations.some(({ isOurs }) => !isOurs)) {
    return [`${path} still runs the hook through an entry that stagefence did not write. Delete it by hand.`];
  }
  if (isChosen || registrations.length === 0) return [];
  return [`${path} still registers the hook. To remove that, run \`stagefence uninstall${scopeFlag(file.scope)}\`.`];
}

export function remove(scopes: readonly Scope[], site: Site): HostChange {
  const files = loadSettings(site.machine, site.root);
  const chosen = files.filter(({ scope }) => scopes.includes(scope));
  const edits = chosen.flatMap((file) => unregistered(file, site));
  const textAfter = (path: string): string => edits.find((edit) => edit.path === path)?.text ?? site.read(path);
  const isInUse = (script: string): boolean =>
    files.some(({ path, scope }) => scriptPath(scope, site) === script && textAfter(path).includes(SCRIPT_NAME));
  const scripts = new Set(scopes.filter((scope) => scope !== "managed").map((scope) => scriptPath(scope, site)));
  return {
    edits: [
      ...edits,
      ...(scopes.includes("project") ? serverEdits(false, site) : []),
      ...[...scripts].flatMap((script) =>
        isInUse(script)
          ? []
          : [...scriptEdits(script, undefined, site), ...skillChange(parentOf(script), false, site).edits],
      ),
    ],
    warnings: files.flatMap((file) => whatRemains(file, chosen.includes(file), site)),
  };
}
