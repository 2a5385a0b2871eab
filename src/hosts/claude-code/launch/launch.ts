import { quote } from "shell-quote";
import type { Fields } from "../../../model/json";
import { printable } from "../../../model/printable";
import { LAUNCH_VARIABLE, LAUNCHED, OPTIONS_VARIABLE } from "../../../model/variables";
import type { Mode } from "../../../model/verdict";
import type { Stage } from "../../../policy/policy";
import type { HookFlags } from "../../host";
import { hooksFor, pinnedCommand } from "../registration/registration";
import { HOOKLESS_VARIABLES } from "../switches";
import { type Anchors, deniesNoStricter, nativeRules } from "./rules";

export interface LaunchRequest extends Anchors {
  readonly stage: Stage;
  readonly mode: Mode;
  /** The command that starts the hook: absolute paths to Node and the bundle. */
  readonly hook: readonly string[];
  /** The command that starts the resident server, if that is to judge the calls. */
  readonly server?: readonly string[];
  /** What the hook is told besides its stage: the policy's source, `--enforce`, `--sandbox`. */
  readonly hookFlags: readonly string[];
  /** The same, for any other hook of ours. */
  readonly options: HookFlags;
  /** The policy is given, so the client must load nothing of the work tree's either. */
  readonly isPinned: boolean;
  /** The agents that come with a given policy. */
  readonly agents?: Fields;
  /** How the commands begin that the hook rewrites calls to. Absent when the sandbox is off. */
  readonly sandbox?: string;
}

/** What a stage adds to Claude Code's command line. */
export interface Launch {
  readonly allowedTools: readonly string[];
  readonly disallowedTools: readonly string[];
  readonly permissionMode?: string;
  readonly settings: Fields;
  readonly mcpConfig?: Fields;
  readonly agents?: Fields;
  readonly isPinned: boolean;
}

/** Not the name of a project's own server, which may be there too. */
export const RUN_SERVER = "stagefence-run";

/** Whether the client takes a variable's value for "on". */
export function isSwitchedOn(value: unknown): boolean {
  return /^(?:1|true|yes|on)$/i.test(String(value).trim());
}

/** A client that the agent starts has no pinned hook, so the project's own must log there. */
const UNMARK_SHELL = `[ -z "$CLAUDE_ENV_FILE" ] || echo unset ${LAUNCH_VARIABLE} >> "$CLAUDE_ENV_FILE"`;

/** Even under `dontAsk`, any hook's `ask` opens a prompt. This answers it. */
function refusePrompt(): string {
  const message = "stagefence: this call needs approval, and the stage is unattended. Go on without it.";
  const answer = { hookEventName: "PermissionRequest", decision: { behavior: "deny", message } };
  return quote(["echo", JSON.stringify({ hookSpecificOutput: answer })]);
}

function groupsRunning(command: string): Fields[] {
  return [{ hooks: [{ type: "command", command }] }];
}

function restrictsNothing(stage: Stage): boolean {
  const hasNoLimits = stage.deny.length === 0 && stage.ask.length === 0;
  return hasNoLimits && stage.default === "allow" && stage.opaque === "allow" && !stage.unattended;
}

/**
 * Plan mode ignores a hook's approval, but not a rule's. And bubblewrap cannot start inside the client's own sandbox.
 * Only under default deny, where the hook checks every such command, may either be opened to them.
 */
function sandboxSettings({ sandbox, stage, mode }: LaunchRequest): Fields {
  if (sandbox === undefined || stage.default !== "deny" || mode === "audit") return {};
  return { permissions: { allow: [`Bash(${sandbox}:*)`] }, sandbox: { excludedCommands: [`${sandbox}:*`] } };
}

function settingsFor(request: LaunchRequest): Fields {
  const { stage, mode, hook, hookFlags, isPinned, server } = request;
  const flags = ["--stage", stage.name, ...hookFlags, ...(mode === "audit" ? ["--fail-open"] : [])];
  const hooks = hooksFor(pinnedCommand([...hook, ...flags], mode), mode, server && RUN_SERVER);
  return {
    disableAllHooks: false,
    ...sandboxSettings(request),
    // `--strict-mcp-config` drops our plugin's server, and its hook would then block every call.
    ...(isPinned && { enabledPlugins: { "stagefence@stagefence": false } }),
    env: {
      // For the project's own registration, if there is one.
      STAGEFENCE_STAGE: stage.name,
      [LAUNCH_VARIABLE]: isPinned ? LAUNCHED.pinned : LAUNCHED.plain,
      ...(hookFlags.length > 0 && { [OPTIONS_VARIABLE]: JSON.stringify(request.options) }),
      ...Object.fromEntries(HOOKLESS_VARIABLES.map((name) => [name, "0"])),
    },
    hooks: {
      ...hooks,
      ...(stage.unattended && mode === "enforce" && { PermissionRequest: groupsRunning(refusePrompt()) }),
      SessionStart: [...(hooks.SessionStart ?? []), ...groupsRunning(UNMARK_SHELL)],
    },
  };
}

function mcpConfigFor({ server, stage, hookFlags }: LaunchRequest): Fields | undefined {
  if (server === undefined) return undefined;
  const [command, ...args] = [...server, "--stage", stage.name, ...hookFlags];
  return { mcpServers: { [RUN_SERVER]: { command, args, env: { NODE_OPTIONS: "" } } } };
}

function permissionModeFor(stage: Stage): string | undefined {
  if (stage.default !== "deny") return undefined;
  return stage.unattended ? "dontAsk" : "default";
}

/** Nothing, for a stage that restricts nothing. */
export function planLaunch(request: LaunchRequest): Launch | undefined {
  const { stage, mode, hookFlags, isPinned, agents } = request;
  if (restrictsNothing(stage) && hookFlags.length === 0) return undefined;
  const always = { settings: settingsFor(request), mcpConfig: mcpConfigFor(request), isPinned, agents };
  if (mode === "audit") return { ...always, allowedTools: [], disallowedTools: [] };
  return {
    ...always,
    allowedTools: nativeRules(stage.allow, request),
    disallowedTools: nativeRules(deniesNoStricter(stage, request.sandbox !== undefined), request),
    permissionMode: permissionModeFor(stage),
  };
}

/** With no apostrophe, the JSON is printed in single quotes, which every shell and shell-word splitter reads alike. */
function asArgument(value: Fields): string {
  return printable(JSON.stringify(value)).replaceAll("'", "\\u0027");
}

/**
 * A tool list swallows every argument up to the next flag, so `--settings` comes last and a prompt may follow.
 * `settings` is that flag's value, where it is not the JSON itself.
 */
export function argumentsOf(launch: Launch | undefined, settings?: string): string[] {
  if (launch === undefined) return [];
  const values = {
    "--mcp-config": launch.mcpConfig && asArgument(launch.mcpConfig),
    "--agents": launch.agents && asArgument(launch.agents),
    "--allowedTools": launch.allowedTools.join(","),
    "--disallowedTools": launch.disallowedTools.join(","),
    "--permission-mode": launch.permissionMode,
    "--settings": settings ?? asArgument(launch.settings),
  };
  return [
    // These keep out the work tree's settings, hooks, skills, agents and MCP servers.
    ...(launch.isPinned ? ["--setting-sources", "user", "--strict-mcp-config"] : []),
    ...Object.entries(values).flatMap(([flag, value]) => (value ? [flag, value] : [])),
  ];
}
