import { quote } from "shell-quote";
import type { Fields } from "../../../model/json";
import { LAUNCH_VARIABLE } from "../../../model/variables";
import type { Mode } from "../../../model/verdict";
import type { Stage } from "../../../policy/policy";
import { hooksFor, pinnedCommand } from "../registration/registration";
import { HOOKLESS_VARIABLES } from "../switches";
import { type Anchors, nativeRules } from "./rules";

export interface LaunchRequest extends Anchors {
  readonly stage: Stage;
  readonly mode: Mode;
  /** The command that starts the hook: absolute paths to Node and the bundle. */
  readonly hook: readonly string[];
}

/** What a stage adds to Claude Code's command line. */
export interface Launch {
  readonly allowedTools: readonly string[];
  readonly disallowedTools: readonly string[];
  readonly permissionMode?: string;
  readonly settings: Fields;
}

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

function settingsFor({ stage, mode, hook }: LaunchRequest): Fields {
  const command = pinnedCommand([...hook, "--stage", stage.name, ...(mode === "audit" ? ["--fail-open"] : [])], mode);
  return {
    disableAllHooks: false,
    env: {
      // For the project's own registration, if there is one.
      STAGEFENCE_STAGE: stage.name,
      [LAUNCH_VARIABLE]: "1",
      ...Object.fromEntries(HOOKLESS_VARIABLES.map((name) => [name, "0"])),
    },
    hooks: {
      ...hooksFor(command, mode),
      ...(stage.unattended && mode === "enforce" && { PermissionRequest: groupsRunning(refusePrompt()) }),
      SessionStart: groupsRunning(UNMARK_SHELL),
    },
  };
}

function permissionModeFor(stage: Stage): string | undefined {
  if (stage.default !== "deny") return undefined;
  return stage.unattended ? "dontAsk" : "default";
}

/** Nothing, for a stage that restricts nothing. */
export function planLaunch(request: LaunchRequest): Launch | undefined {
  const { stage, mode } = request;
  if (restrictsNothing(stage)) return undefined;
  const settings = settingsFor(request);
  if (mode === "audit") return { allowedTools: [], disallowedTools: [], settings };
  return {
    allowedTools: nativeRules(stage.allow, "allow", request),
    disallowedTools: nativeRules(stage.deny, "deny", request),
    permissionMode: permissionModeFor(stage),
    settings,
  };
}

/**
 * A tool list swallows every argument up to the next flag, so `--settings` comes last and a prompt may follow.
 * `settings` is that flag's value, where it is not the JSON itself.
 */
export function argumentsOf(launch: Launch | undefined, settings?: string): string[] {
  if (launch === undefined) return [];
  const values = {
    "--allowedTools": launch.allowedTools.join(","),
    "--disallowedTools": launch.disallowedTools.join(","),
    "--permission-mode": launch.permissionMode,
    // With no apostrophe, the JSON is printed in single quotes, which every shell and shell-word splitter reads alike.
    "--settings": settings ?? JSON.stringify(launch.settings).replaceAll("'", "\\u0027"),
  };
  return Object.entries(values).flatMap(([flag, value]) => (value ? [flag, value] : []));
}
