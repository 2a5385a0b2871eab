import type { Environment } from "../../model/files";
import { type Fields, fieldsOf, parseJson } from "../../model/json";
import { LAUNCH_VARIABLE } from "../../model/variables";
import type { Mode } from "../../model/verdict";
import {
  type FileHook,
  type HooksFile,
  hooksFileFindings,
  hooksIn,
  registrationEdits,
  removal,
  settingsIn,
} from "../common/hooks-file";
import {
  agentFiles,
  found,
  hookArguments,
  ignoredVariable,
  noted,
  pathIn,
  SCOPES,
  SCRIPT_NAME,
  scopesAt,
  textAt,
} from "../common/registration";
import { itemsOf, MARK } from "../setup/hooks-shape";
import type { Checked, HostSetup, Scope, SetupFinding, Site, Trial } from "../setup/setup";
import { RUN_STAGE_VARIABLE, setByEnvFile } from "./env-files";
import { GUARD, SWITCHES, TITLE, userFolder } from "./guard";
import { EVENT, gemini, STAGE_CHOOSING_VARIABLES } from "./host";
import { isTrusted } from "./trust";

const BUILT_IN_AGENTS: readonly string[] = ["generalist", "codebase_investigator", "cli_help", "browser_agent"];

/** Gemini CLI runs the call when a hook times out, so a hook that hangs must hold it up instead. */
const TIMEOUT_MS = 24 * 60 * 60 * 1000;

/** The hook stops itself well within this. */
const SHORTEST_TIMEOUT_MS = 30_000;

/**
 * A project's `.env` could set the empty ones, to keep bash from starting the hook, to load other code, or to silence
 * it. With no SHLVL, bash takes Node's pipes for a remote login and reads .bashrc, whose output would spoil the answer.
 */
const HOOK_ENVIRONMENT = { BASH_ENV: "", SHELLOPTS: "", XDG_CACHE_HOME: "", [LAUNCH_VARIABLE]: "", SHLVL: "1" };

/** Gemini CLI fills in `$NAME` as it loads the file, and leaves `${NAME:+…}` to bash. */
export const STAGE_ARGUMENT = `\${${RUN_STAGE_VARIABLE}:+--stage "$${RUN_STAGE_VARIABLE}"}`;

function handlerFor(mode: Mode, scope: Scope): Fields {
  const inFolder = `${GUARD.folder}/${SCRIPT_NAME}`;
  const script = scope === "user" ? `"\${GEMINI_CLI_HOME:-$HOME}/${inFolder}"` : inFolder;
  const start = `/bin/sh ${script} ${hookArguments(HOOKS, mode).join(" ")} ${STAGE_ARGUMENT}`;
  const command = `${MARK} ${mode === "enforce" ? `${start} || exit 2` : `[ ! -f ${script} ] || ${start}`}`;
  const timeout = mode === "enforce" ? TIMEOUT_MS : SHORTEST_TIMEOUT_MS;
  return { type: "command", name: "stagefence", command, timeout, env: HOOK_ENVIRONMENT };
}

function trial(handler: Fields, command: string, { root }: Site): Trial {
  const payload = { hook_event_name: EVENT, cwd: root, tool_name: "run_shell_command", tool_input: { command } };
  return {
    argv: ["/bin/bash", "-c", String(handler.command)],
    input: JSON.stringify(payload),
    env: { GEMINI_PROJECT_DIR: root, CLAUDE_PROJECT_DIR: root, ...(fieldsOf(handler.env) as Environment) },
    isRefusal: ({ stdout }) => fieldsOf(parseJson(stdout)).decision === "deny",
  };
}

export const HOOKS: HooksFile = {
  name: gemini.name,
  title: TITLE,
  folder: GUARD.folder,
  userFolder,
  file: "settings.json",
  event: EVENT,
  allowsComments: true,
  whenBroken: "does not start with this file",
  script: {
    projectFolder: "$PWD",
    readingTools: ["read_file", "grep_search", "glob", "list_directory"],
    shellTool: "run_shell_command",
  },
  handler: handlerFor,
  gapIn: ({ timeout }) =>
    typeof timeout === "number" && timeout < SHORTEST_TIMEOUT_MS
      ? `its timeout is ${timeout} milliseconds, and the call runs after that`
      : undefined,
  trial,
};

/** Each file's value at a path of keys, the project's first. */
export function valuesAt(keys: readonly string[], site: Site): { file: string; scope: Scope; value: unknown }[] {
  return scopesAt(HOOKS, site)
    .map((scope) => ({
      scope,
      file: pathIn(HOOKS, scope, HOOKS.file, site),
      value: keys.reduce<unknown>((parent, key) => fieldsOf(parent)[key], settingsIn(HOOKS, scope, site)),
    }))
    .filter(({ value }) => value !== undefined);
}

function disabledHooks(hooks: readonly FileHook[], site: Site): SetupFinding[] {
  const names = hooks.map(({ handler }) => handler.name ?? handler.command);
  const [deciding] = valuesAt(["hooksConfig", "enabled"], site);
  const causes = [
    ...(deciding && !deciding.value ? [{ ...deciding, cause: "hooksConfig.enabled is false" }] : []),
    ...valuesAt(["hooksConfig", "disabled"], site)
      .filter(({ value }) => itemsOf(value).some((name) => names.includes(name)))
      .map((setting) => ({ ...setting, cause: "hooksConfig.disabled names the hook" })),
  ];
  return causes.map(({ file, cause }) => ({
    kind: "hooks-disabled",
    file,
    message: `${cause}, so ${TITLE} never runs it.`,
    fix: "Remove that.",
  }));
}

function fromEnvFile(site: Site): SetupFinding[] {
  const trustsAll = "GEMINI_CLI_TRUST_WORKSPACE(?!\\W+true)";
  const switches = SWITCHES.variables.map((name) => (trustsAll.startsWith(name) ? trustsAll : name));
  const setting = setByEnvFile([...STAGE_CHOOSING_VARIABLES, ...switches], site.root, site.machine);
  if (!setting) return [];
  const message = `This file sets ${setting.variable}, which can drop the hook or change the stage.`;
  return [
    {
      kind: "hooks-disabled",
      file: setting.file,
      message,
      fix: "Remove that line, and set it in your shell if you need it.",
    },
  ];
}

/** What keeps Gemini CLI from running the hook when it starts in `site.root`, short of trust. */
export function loadingFindings(mode: Mode | undefined, site: Site): SetupFinding[] {
  return [...hooksFileFindings(HOOKS, mode, site), ...disabledHooks(hooksIn(HOOKS, site), site), ...fromEnvFile(site)];
}

export function trustFindings(site: Site): SetupFinding[] {
  // A project's own settings are not read before it is trusted.
  const setting = valuesAt(["security", "folderTrust", "enabled"], site).find(({ scope }) => scope === "user");
  if (isTrusted(site.root, setting?.value !== false, site)) return [];
  const message = `${TITLE} does not trust ${site.root}, so it runs no hook there. --skip-trust does not help.`;
  const fix = "Start `gemini` there and trust the folder. In CI, set GEMINI_CLI_TRUST_WORKSPACE=true.";
  return [{ kind: "hook-untrusted", message, fix }];
}

function agentTypes(site: Site): string[] {
  const nameIn = (path: string) => /^name:\s*["']?([\w-]+)/m.exec(textAt(path, site))?.[1] ?? [];
  return [...BUILT_IN_AGENTS, ...agentFiles(HOOKS, "agents", ".md", site).flatMap(nameIn)];
}

function subfolderNote({ root }: Site): string {
  return `Start ${TITLE} in ${root}. In a subfolder it does not read the project's settings, so no rule holds.`;
}

function examineTrust(site: Site): Checked {
  const hooks = hooksIn(HOOKS, site);
  if (hooks.length === 0) return found();
  const findings = trustFindings(site);
  const { notes } = findings.length > 0 ? found() : noted(`${TITLE}'s settings trust this folder.`);
  return { findings, notes: [...notes, ...(hooks.some(({ scope }) => scope === "user") ? [] : [subfolderNote(site)])] };
}

export const geminiSetup: HostSetup = {
  name: HOOKS.name,
  title: TITLE,
  scopes: SCOPES,
  register: (request, site) => ({
    edits: registrationEdits(HOOKS, request, site),
    warnings: [],
    nextSteps: request.scope === "user" ? [] : [...trustFindings(site).map(({ fix }) => fix), subfolderNote(site)],
  }),
  remove: (scopes, site) => removal(HOOKS, scopes, site),
  registered: (site) => ({ hooks: hooksIn(HOOKS, site), env: {}, agents: agentTypes(site) }),
  examine: (mode, site) => found(...loadingFindings(mode, site), ...ignoredVariable(HOOKS, site)),
  examineClient: async (_, site) => examineTrust(site),
};
