import { type Fields, fieldsOf, parseJson } from "../../model/json";
import { LAUNCH_VARIABLE } from "../../model/variables";
import type { Mode } from "../../model/verdict";
import { type HooksFile, hooksFileFindings, hooksIn, registrationEdits, removal } from "../common/hooks-file";
import { startsHook } from "../common/other-hooks";
import {
  agentFiles,
  commandFor,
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
import { MARK } from "../setup/hooks-shape";
import {
  type Checked,
  combined,
  type FileEdit,
  type HostSetup,
  type Scope,
  type SetupFinding,
  type Site,
  type Trial,
} from "../setup/setup";
import { featureIn, isToml, TERMINAL_FEATURE, tableIn, withoutTerminal, withTerminal } from "./features";
import { GUARD, TITLE, userFolder } from "./guard";
import { listHooks, willRun } from "./hook-list";
import { codex, EVENT } from "./host";

const CONFIG = "config.toml";

/** The hook stops itself long before this. */
const TIMEOUT_SECONDS = 30;

const BUILT_IN_AGENTS: readonly string[] = ["default", "explorer", "worker"];

const TRUST_STEP = "Start `codex` here, and when it asks, trust the project and stagefence's hook (or use /hooks).";

export function handlerFor(command: string, mode: Mode): Fields {
  return { type: "command", command, timeout: TIMEOUT_SECONDS, ...(mode === "enforce" && { onFailure: "block" }) };
}

/**
 * Codex hands the command to the user's own shell, which may be fish, and may have started in a subfolder. A launch
 * that it inherits is another client's.
 */
function commandIn(mode: Mode, scope: Scope): string {
  const script = `"$d/${GUARD.folder}/${SCRIPT_NAME}"`;
  const find =
    scope === "user"
      ? `f="\${CODEX_HOME:-$HOME/${GUARD.folder}}/${SCRIPT_NAME}"`
      : `d=$PWD; until [ -f ${script} -o -z "$d" ]; do d=\${d%/*}; done; f=${script}`;
  const start = `/bin/sh "$f" ${hookArguments(HOOKS, mode).join(" ")}`;
  return `${MARK} /bin/sh -c 'unset ${LAUNCH_VARIABLE}; ${find}; ${mode === "enforce" ? `${start} || exit 2` : `[ ! -f "$f" ] || ${start}`}'`;
}

function trial(handler: Fields, command: string, { root }: Site): Trial {
  return {
    argv: ["/bin/sh", "-c", String(handler.command)],
    input: JSON.stringify({ hook_event_name: EVENT, cwd: root, tool_name: "Bash", tool_input: { command } }),
    isRefusal: ({ stdout }) => fieldsOf(fieldsOf(parseJson(stdout)).hookSpecificOutput).permissionDecision === "deny",
  };
}

const HOOKS: HooksFile = {
  name: codex.name,
  title: TITLE,
  folder: GUARD.folder,
  userFolder,
  file: "hooks.json",
  event: EVENT,
  allowsComments: false,
  whenBroken: "runs none of this file's hooks",
  script: { projectFolder: "$PWD", readingTools: ["view_image"], shellTool: "Bash" },
  handler: (mode, scope) => handlerFor(commandIn(mode, scope), mode),
  gapIn: ({ onFailure }) => (onFailure === "block" ? undefined : 'it lacks "onFailure": "block"'),
  trial,
};

function configEdits(scope: Scope, change: (text: string) => string, site: Site): FileEdit[] {
  const path = pathIn(HOOKS, scope, CONFIG, site);
  const present = site.read(path);
  const text = change(present);
  if (text === present) return [];
  return [{ path, text: text === "" ? undefined : text, purpose: "the switch that turns interactive terminals off" }];
}

/** The project's configuration beats the user's. */
function settingOf(feature: string, site: Site): { file: string; value: unknown } | undefined {
  return scopesAt(HOOKS, site)
    .map((scope) => pathIn(HOOKS, scope, CONFIG, site))
    .map((file) => ({ file, value: featureIn(textAt(file, site), feature) }))
    .find(({ value }) => value !== undefined);
}

function featureFindings(mode: Mode | undefined, site: Site): SetupFinding[] {
  const broken = scopesAt(HOOKS, site)
    .map((scope) => pathIn(HOOKS, scope, CONFIG, site))
    .filter((file) => !isToml(textAt(file, site)));
  const findings = broken.map((file): SetupFinding => {
    const message = "This file is not valid TOML, so what it says of hooks is not known.";
    return { kind: "settings-skipped", file, message, fix: "Mend it, then run init again." };
  });
  const hooks = settingOf("hooks", site);
  if (hooks?.value === false) {
    const message = `features.hooks is false, so ${TITLE} never runs the hook.`;
    findings.push({ kind: "hooks-disabled", file: hooks.file, message, fix: "Remove that line." });
  }
  const terminal = settingOf(TERMINAL_FEATURE, site);
  const [hook] = hooksIn(HOOKS, site);
  if (hook && mode === "enforce" && terminal?.value !== false) {
    findings.push({
      kind: "registration-incomplete",
      file: terminal?.file ?? pathIn(HOOKS, hook.scope, CONFIG, site),
      message: "The model can type commands into an interactive terminal, where the hook does not see them.",
      fix: `Set ${TERMINAL_FEATURE} = false under [features].`,
    });
  }
  return findings;
}

/** Codex starts a hook with the user's shell, and ignores an answer that comes after other text. */
export function noisyShell(site: Site): SetupFinding[] {
  const shell = site.machine.env.SHELL || "/bin/sh";
  // As a first shell on a socket, bash would read other files than it does for Codex.
  if (site.run({ argv: [shell, "-c", ":"], env: { SHLVL: "1" } }).stdout.trim() === "") return [];
  const message = `${shell} prints text as it starts, so ${TITLE} would run a command bare that the hook sends to the sandbox.`;
  return [{ kind: "hook-failed", message, fix: "Have its start-up files print only in an interactive shell." }];
}

function agentTypes(site: Site): string[] {
  const tableAt = (path: string): Fields => tableIn(textAt(path, site));
  return [
    ...BUILT_IN_AGENTS,
    ...agentFiles(HOOKS, "agents", ".toml", site).map((path) => String(tableAt(path).name)),
    ...scopesAt(HOOKS, site).flatMap((scope) =>
      Object.keys(fieldsOf(tableAt(pathIn(HOOKS, scope, CONFIG, site)).agents)),
    ),
  ];
}

async function examineTrust(site: Site): Promise<Checked> {
  const [registered] = hooksIn(HOOKS, site);
  if (!registered) return found();
  const { file } = registered;
  const listed = await listHooks(["codex"], site.root, site);
  if (typeof listed === "string") {
    const message = `${TITLE} skips a hook that the user has not trusted, and could not be asked about this one: ${listed}.`;
    return found({ kind: "client-unchecked", file, message, fix: "Put `codex` on PATH, then run doctor again." });
  }
  const ours = listed.filter(({ command }) => startsHook(command));
  if (ours.some(willRun)) return noted(`${TITLE} lists the hook as enabled and trusted.`);
  const [hook] = ours;
  if (hook && !hook.enabled) {
    const message = `The hook is switched off in ${TITLE}.`;
    return found({ kind: "hooks-disabled", file, message, fix: "Start `codex`, enter /hooks, and switch it on." });
  }
  const cause = !hook
    ? "does not load the hook, as happens in a project that is not trusted"
    : `skips the hook without a word: ${hook.trustStatus === "modified" ? "it has changed since it was trusted" : "it is not trusted"}`;
  return found({ kind: "hook-untrusted", file, message: `${TITLE} ${cause}.`, fix: TRUST_STEP });
}

export const codexSetup: HostSetup = {
  name: HOOKS.name,
  title: TITLE,
  scopes: SCOPES,
  register: (request, site) => ({
    edits: [
      ...registrationEdits(HOOKS, request, site),
      ...configEdits(request.scope, request.mode === "enforce" ? withoutTerminal : withTerminal, site),
    ],
    warnings: [],
    nextSteps: [
      `${TRUST_STEP} Until then ${TITLE} skips it and no rule holds; each person does this once in each clone. Then run ${commandFor("doctor", HOOKS, "project")}.`,
    ],
  }),
  remove(scopes, site) {
    const { edits, warnings } = removal(HOOKS, scopes, site);
    const chosen = scopesAt(HOOKS, site).filter((scope) => scopes.includes(scope));
    return { edits: [...edits, ...chosen.flatMap((scope) => configEdits(scope, withTerminal, site))], warnings };
  },
  registered: (site) => ({ hooks: hooksIn(HOOKS, site), env: {}, agents: agentTypes(site) }),
  examine: (mode, site) =>
    found(...hooksFileFindings(HOOKS, mode, site), ...featureFindings(mode, site), ...ignoredVariable(HOOKS, site)),
  examineClient: async (_, site) => combined([await examineTrust(site), found(...noisyShell(site))]),
};
