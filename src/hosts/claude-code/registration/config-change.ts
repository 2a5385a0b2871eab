// Claude Code reloads its settings while it runs, and asks its ConfigChange hooks first. A blocked change stays on
// disk, and the next change that passes loads it too. So all the files are judged together, whichever one changed.

import type { Machine } from "../../../model/files";
import { type Fields, fieldsOf } from "../../../model/json";
import { resolvePath } from "../../../model/path";
import { printable } from "../../../model/printable";
import { LAUNCH_VARIABLE } from "../../../model/variables";
import { REGISTERED } from "../../setup/hooks-shape";
import { readManagedSettings, readSettings, type SettingsFile } from "../native/settings";
import { readAsHost } from "../native/skipped-file";
import { FENCE_VARIABLES } from "../switches";
import { INLINE_COMMAND, portableCommand } from "./commands";
import { guardingEvents, type Registration, registrationsIn } from "./registration";
import { residentHandler, SERVER } from "./resident";

export interface ConfigChangeContext {
  readonly machine: Machine;
  readonly stageFlag?: string;
}

const WATCHED_SOURCES: readonly unknown[] = ["user_settings", "project_settings", "local_settings"];

const STAGE_FLAG = /\s--stage[\s=]+["']?([^\s"';]+)["']?/g;

/** The stage that a registration passes with `--stage`. */
export function pinnedStage({ command }: Pick<Registration, "command">): string | undefined {
  return [...command.matchAll(STAGE_FLAG)].at(-1)?.[1];
}

function switchesHooksOff(files: readonly SettingsFile[]): string | undefined {
  const deciding = files.find((file) => file.value?.disableAllHooks !== undefined);
  return deciding?.value?.disableAllHooks ? `${deciding.path} sets "disableAllHooks"` : undefined;
}

/** What the settings set when Claude Code started is in our own environment, so only a new value counts. */
function overridesVariable(
  files: readonly SettingsFile[],
  { machine, stageFlag }: ConfigChangeContext,
): string | undefined {
  for (const name of FENCE_VARIABLES) {
    const file = files.find(({ value }) => fieldsOf(value?.env)[name] !== undefined);
    if (file === undefined) continue;
    const value = String(fieldsOf(file.value?.env)[name]);
    const isPinned = name === "STAGEFENCE_STAGE" && value === stageFlag;
    if (!isPinned && value !== (machine.env[name] ?? "")) return `${file.path} sets "env.${name}"`;
  }
  return undefined;
}

function isIntact(
  { command, handler, isOurs, isResident, mode, seesEveryCall }: Registration,
  { machine, stageFlag }: ConfigChangeContext,
): boolean {
  if (isResident) {
    const sendsAll = JSON.stringify(handler.input) === JSON.stringify(residentHandler(SERVER, mode).input);
    return mode === "enforce" && seesEveryCall && sendsAll && handler.onFailure === "block";
  }
  const keepsStage = pinnedStage({ command }) === stageFlag;
  // A later release may write other text, so only what this one knows is compared in full.
  const known: readonly unknown[] = [REGISTERED.byInlineCommand, REGISTERED.byScript];
  const isComparable = isOurs && known.includes(machine.env[REGISTERED.variable]);
  const written = (["project", "local", "user"] as const).map((scope) => portableCommand("enforce", scope));
  const isUnedited = !isComparable || [...written, INLINE_COMMAND].includes(command.replace(STAGE_FLAG, ""));
  return mode === "enforce" && (seesEveryCall || !isOurs) && keepsStage && isUnedited;
}

/** A hook that a plugin, managed settings, `--settings` or a person's wrapper script started cannot be seen to be dropped. */
function isStartedByFiles(files: readonly SettingsFile[], source: unknown, context: ConfigChangeContext): boolean {
  const { env } = context.machine;
  if (env[REGISTERED.variable]) return env[REGISTERED.variable] !== REGISTERED.byPlugin;
  if (env.CLAUDE_PLUGIN_ROOT || env[LAUNCH_VARIABLE]) return false;
  const registers = ({ value }: Pick<SettingsFile, "value">): boolean => registrationsIn(value).length > 0;
  if (readManagedSettings(context.machine, "/").some(registers)) return false;
  if (files.some(registers)) return true;
  const mayWrapHook = files.some(({ value }) => /stagefence|hook\.cjs/.test(JSON.stringify(value?.hooks ?? null)));
  return source === "project_settings" && !mayWrapHook;
}

function dropsRegistration(files: readonly SettingsFile[], context: ConfigChangeContext): string | undefined {
  const readings = files.map((file) => ({ ...file, ...readAsHost(file.text ?? "") }));
  const loaded = readings.flatMap((reading) => ("settings" in reading ? registrationsIn(reading.settings) : []));
  const isFromInit = context.machine.env[REGISTERED.variable] || loaded.some(({ isOurs }) => isOurs);
  const lost = (isFromInit ? guardingEvents("enforce") : ["PreToolUse"]).find(
    (event) => !loaded.some((found) => found.event === event && isIntact(found, context)),
  );
  if (lost === undefined) return undefined;
  for (const { path, text, problem } of readings) {
    if (typeof problem === "object" && text?.includes("stagefence")) {
      return `Claude Code would skip ${path}, which registers stagefence: ${problem.cause} (line ${problem.line})`;
    }
  }
  return `stagefence's ${lost} hook is removed or altered`;
}

/** Why a live change of settings must not be loaded. Nothing if it may be. */
export function judgeConfigChange(payload: Fields, context: ConfigChangeContext): string | undefined {
  const { machine } = context;
  const { source, cwd, file_path: changed } = payload;
  if (typeof source === "string" && !WATCHED_SOURCES.includes(source)) return undefined;
  const start = resolvePath("/", machine.env.CLAUDE_PROJECT_DIR || (typeof cwd === "string" ? cwd : "/"));
  const loaded = readSettings(machine, start);
  // A launched client's `--settings` outrank every file, so an old value in another file does no harm there.
  const files = machine.env[LAUNCH_VARIABLE] ? loaded.filter(({ path }) => path === changed) : loaded;
  const cause =
    switchesHooksOff(files) ??
    overridesVariable(files, context) ??
    (isStartedByFiles(loaded, source, context) ? dropsRegistration(loaded, context) : undefined);
  return (
    cause &&
    `stagefence kept this change of settings from being loaded: ${printable(cause)}. Undo that, or restart Claude Code to apply it.`
  );
}
