import { parseJson } from "../../../model/json";
import { resolvePath } from "../../../model/path";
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
import { portableCommand, SCRIPT_NAME, type ScriptScope } from "./commands";
import { hooksFor, registrationsIn } from "./registration";
import { type LoadedSettings, loadSettings, readSettingsAt } from "./settings-files";

export const SCRIPT_FACTS: ScriptFacts = {
  projectFolder: "${CLAUDE_PROJECT_DIR:-$PWD}",
  readingTools: ["Read", "Grep", "Glob"],
  shellTool: "Bash",
};

function folderOf(scope: Scope, { machine, root }: Site): string {
  return scope === "user" ? configFolder(machine) : resolvePath(root, ".claude");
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

export function register({ scope, mode }: RegisterRequest, site: Site): HostChange {
  const path = `${folderOf(scope, site)}/${scope === "local" ? "settings.local.json" : "settings.json"}`;
  const hooks = hooksFor(portableCommand(mode, scope as ScriptScope), mode);
  const text = withHooks(loadableText(path, site), hooks, isMarked);
  const script = scriptEdits(scriptPath(scope, site), SCRIPT_FACTS, site);
  return { edits: [{ path, text, purpose: "the hook's registration" }, ...script], warnings: [] };
}

/** Nothing if the file has no registration of ours. */
function unregistered({ path, problem }: LoadedSettings, site: Site): FileEdit[] {
  const present = site.read(path);
  if (problem && parseJson(present) === undefined && present.includes("stagefence")) {
    throw new SetupError(
      `${site.show(path)}, line ${problem.line}: ${problem.cause}.`,
      `${problem.fix} Then run uninstall again. Nothing was changed.`,
    );
  }
  const text = withoutHooks(present, isMarked);
  return text === present ? [] : [{ path, text, purpose: "the hook" }];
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
  const scripts = [...new Set(scopes.map((scope) => scriptPath(scope, site)))].filter((script) => !isInUse(script));
  return {
    edits: [...edits, ...scripts.flatMap((script) => scriptEdits(script, undefined, site))],
    warnings: files.flatMap((file) => whatRemains(file, chosen.includes(file), site)),
  };
}
