import { fieldsOf } from "../../model/json";
import { baseName } from "../../model/path";
import type { Mode } from "../../model/verdict";
import {
  agentFiles,
  commandFor,
  found,
  hookArguments,
  type Layout,
  modeIn,
  noted,
  pathIn,
  registrationFindings,
  SCOPES,
  SCRIPT_NAME,
  scopesAt,
  stillRegistered,
  textAt,
} from "../common/registration";
import { valueIn } from "../setup/json-edit";
import {
  type Checked,
  type FileEdit,
  type HostChange,
  type HostSetup,
  type RegisteredHook,
  type RegisterRequest,
  type Scope,
  SetupError,
  type SetupFinding,
  type Site,
} from "../setup/setup";
import { type ScriptFacts, scriptEdits } from "../setup/start-script";
import { GUARD, TITLE, userFolder } from "./guard";
import { EVENT, openCode } from "./host";
import { HEADER, pluginText } from "./plugin";
import { loadedPlugins } from "./probe";

const LAYOUT: Layout = {
  name: openCode.name,
  title: TITLE,
  folder: GUARD.folder,
  userFolder,
  file: "plugins/stagefence.js",
};

const BUILT_IN_AGENTS: readonly string[] = ["build", "plan", "general", "explore"];

const SCRIPT: ScriptFacts = { projectFolder: "$PWD", readingTools: ["read", "grep", "glob"], shellTool: "bash" };

function registeredText(mode: Mode): string {
  const words = hookArguments(LAYOUT, mode).map((word) => JSON.stringify(word));
  return pluginText(`["/bin/sh", \`\${here}/../${SCRIPT_NAME}\`, ${words.join(", ")}]`, mode, "registered");
}

function isCurrent(text: string, mode: Mode): boolean {
  return text.replaceAll("\r\n", "\n") === registeredText(mode);
}

function hooksIn(site: Site): RegisteredHook[] {
  return scopesAt(LAYOUT, site).flatMap((scope): RegisteredHook[] => {
    const file = pathIn(LAYOUT, scope, LAYOUT.file, site);
    const text = textAt(file, site);
    if (!text.includes(HEADER)) return [];
    const mode = modeIn(text);
    const argv = ["/bin/sh", pathIn(LAYOUT, scope, SCRIPT_NAME, site), ...hookArguments(LAYOUT, mode)];
    const trial: RegisteredHook["trial"] = (command) => ({
      argv,
      input: JSON.stringify({ hook: EVENT, input: { tool: "bash" }, output: { args: { command } } }),
      // The script blocks too when the hook is missing, in other words.
      isRefusal: ({ status, stderr }) => status === 2 && stderr.startsWith("stagefence:"),
    });
    return [{ file, scope, mode, trial }];
  });
}

function register({ scope, mode }: RegisterRequest, site: Site): HostChange {
  const path = pathIn(LAYOUT, scope, LAYOUT.file, site);
  const present = site.read(path);
  if (present.trim() !== "" && !present.includes(HEADER)) {
    throw new SetupError(`${site.show(path)} was not written by stagefence.`, "Rename it, then run init again.");
  }
  const text = isCurrent(present, mode) ? present : registeredText(mode);
  const script = scriptEdits(pathIn(LAYOUT, scope, SCRIPT_NAME, site), SCRIPT, site);
  return { edits: [{ path, text, purpose: "the plugin that starts the hook" }, ...script], warnings: [] };
}

function remove(scopes: readonly Scope[], site: Site): HostChange {
  const hooks = hooksIn(site);
  const edits = scopesAt(LAYOUT, site)
    .filter((scope) => scopes.includes(scope))
    .flatMap((scope): FileEdit[] => [
      ...hooks.filter((hook) => hook.scope === scope).map(({ file }) => ({ path: file, purpose: "the plugin" })),
      ...scriptEdits(pathIn(LAYOUT, scope, SCRIPT_NAME, site), undefined, site),
    ]);
  return { edits, warnings: stillRegistered(LAYOUT, hooks, scopes, site) };
}

function examine(mode: Mode | undefined, site: Site): Checked {
  const hooks = hooksIn(site);
  const changed = hooks
    .filter((hook) => !isCurrent(textAt(hook.file, site), hook.mode))
    .map(({ file, scope }): SetupFinding => {
      const message = "The plugin was edited, or comes from another release, so it may not ask the hook.";
      return { kind: "registration-incomplete", file, message, fix: `Run ${commandFor("init", LAYOUT, scope)}.` };
    });
  return found(...registrationFindings(LAYOUT, hooks, mode, site), ...changed);
}

function agentTypes(site: Site): string[] {
  const folders = [site.root, ...scopesAt(LAYOUT, site).map((scope) => pathIn(LAYOUT, scope, ".", site))];
  const configs = folders.flatMap((folder) => [`${folder}/opencode.json`, `${folder}/opencode.jsonc`]);
  return [
    ...BUILT_IN_AGENTS,
    ...["agent", "agents"]
      .flatMap((folder) => agentFiles(LAYOUT, folder, ".md", site))
      .map((path) => baseName(path).slice(0, -".md".length)),
    ...configs.flatMap((path) => Object.keys(fieldsOf(fieldsOf(valueIn(textAt(path, site))).agent))),
  ];
}

function examineLoading(site: Site): Checked {
  const [hook] = hooksIn(site);
  if (!hook) return found();
  const loaded = loadedPlugins(["opencode"], site.root, {}, site);
  if (loaded?.length) return noted(`${TITLE} loads the plugin.`);
  const { file } = hook;
  if (!loaded) {
    const message = `${TITLE} drops a plugin that fails to load without a word, and could not be asked about this one.`;
    return found({ kind: "client-unchecked", file, message, fix: "See that `opencode debug config` works here." });
  }
  const message = `${TITLE} does not load the plugin, so no rule holds there.`;
  const fix = `Unset OPENCODE_PURE and OPENCODE_DISABLE_PROJECT_CONFIG, or run ${commandFor("init", LAYOUT, hook.scope)}.`;
  return found({ kind: "hooks-disabled", file, message, fix });
}

export const openCodeSetup: HostSetup = {
  name: LAYOUT.name,
  title: TITLE,
  scopes: SCOPES,
  register,
  remove,
  registered: (site) => ({ hooks: hooksIn(site), env: {}, agents: agentTypes(site) }),
  examine,
  examineClient: async (_, site) => examineLoading(site),
};
