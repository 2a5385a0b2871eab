import type { Machine } from "../../../model/files";
import { fieldsOf } from "../../../model/json";
import type { Mode } from "../../../model/verdict";
import { itemsOf } from "../../setup/hooks-shape";
import { type SetupFinding, type Site, scopeFlag } from "../../setup/setup";
import { isSwitchedOn } from "../launch/launch";
import { HOOKLESS_VARIABLES } from "../switches";
import { guardingEvents } from "./registration";
import { SERVER } from "./resident";
import { type LoadedSettings, type PlacedRegistration, registrationsOf } from "./settings-files";

/** `init` leaves alone what a person wrote. */
function registerAgain({ isOurs, scope }: PlacedRegistration, mode: Mode): string {
  const init = `\`stagefence init${scopeFlag(scope)}${scope === "user" ? ` --${mode}` : ""}\``;
  return isOurs ? `Run ${init}.` : `Delete that entry, which stagefence did not write, and run ${init}.`;
}

export function skippedFiles(files: readonly LoadedSettings[]): SetupFinding[] {
  return files.flatMap(({ path, problem }) => {
    if (!problem) return [];
    const message = `Claude Code skips this file, with its hooks and rules: ${problem.cause}.`;
    return [{ kind: "settings-skipped", file: path, line: problem.line, message, fix: problem.fix }];
  });
}

function disabledHooks(files: readonly LoadedSettings[], machine: Machine): SetupFinding[] {
  const causes: { file?: string; key: string }[] = [];
  const managed = files.filter(({ scope }) => scope === "managed");
  const isManaged = registrationsOf(managed, "PreToolUse").length > 0;
  // Only managed settings can switch a managed hook off.
  const deciding = (isManaged ? managed : files).find(({ settings }) => settings.disableAllHooks !== undefined);
  if (deciding?.settings.disableAllHooks === true) causes.push({ file: deciding.path, key: "disableAllHooks" });
  const exclusive = managed.find(({ settings }) => settings.allowManagedHooksOnly === true);
  if (exclusive && !isManaged) causes.push({ file: exclusive.path, key: "allowManagedHooksOnly" });
  const user = files.find(({ scope }) => scope === "user");
  // Of the settings files, only the user's can set these.
  for (const key of HOOKLESS_VARIABLES) {
    if (isSwitchedOn(fieldsOf(user?.settings.env)[key])) causes.push({ file: user?.path, key });
    else if (isSwitchedOn(machine.env[key])) causes.push({ key });
  }
  return causes.map(({ file, key }) => ({
    kind: "hooks-disabled",
    file,
    message: `${key} is set, so Claude Code never runs the hook.`,
    fix: file ? `Remove "${key}" from that file.` : `Unset ${key} where Claude Code starts.`,
  }));
}

function repeated(registrations: readonly PlacedRegistration[], site: Site): SetupFinding[] {
  if (registrations.length < 2) return [];
  const places = [...new Set(registrations.map(({ file }) => site.show(file)))];
  const inScope = (scope: string): PlacedRegistration | undefined =>
    registrations.find((found) => found.scope === scope);
  const spare = inScope("local") ?? inScope("user") ?? inScope("project");
  const fix = registrations.some(({ isOurs }) => !isOurs)
    ? "Delete the entry that stagefence did not write."
    : places.length > 1 && spare
      ? `Keep one: run \`stagefence uninstall${scopeFlag(spare.scope)}\`.`
      : `Run \`stagefence init${scopeFlag(spare?.scope ?? "project")}\`, which keeps one.`;
  const times = registrations.length === 2 ? "twice" : `${registrations.length} times`;
  const message = `The hook is registered ${times}, in ${places.join(" and ")}. Unless the commands are the same, each call is judged and logged by each.`;
  return [{ kind: "registered-twice", message, fix }];
}

/** One registration that fails closed is enough to make the whole fail closed. */
function mismatched(registrations: readonly PlacedRegistration[], mode: Mode): SetupFinding[] {
  const strictest = registrations.find((registration) => registration.mode === "enforce") ?? registrations[0];
  if (!strictest || strictest.mode === mode || strictest.scope === "managed") return [];
  const message =
    mode === "enforce"
      ? "The policy enforces, but the registration is for audit mode: it lets through a call that the hook cannot decide."
      : "The policy is in audit mode, but the registration enforces: it blocks every call if the hook is missing or the policy breaks.";
  return [{ kind: "mode-mismatch", file: strictest.file, message, fix: registerAgain(strictest, mode) }];
}

function incomplete(files: readonly LoadedSettings[], first: PlacedRegistration, mode: Mode): SetupFinding[] {
  const gaps = guardingEvents(first.mode === "audit" ? "audit" : mode).flatMap((event) => {
    const registrations = registrationsOf(files, event);
    const whole = registrations.filter(({ seesEveryCall }) => seesEveryCall);
    if (registrations.length === 0) return [`${event} is missing`];
    if (whole.length === 0) return [`${event} is narrowed by "matcher", "if", "async" or "once"`];
    const failsOpen = whole.every(({ handler, mode }) => mode === "enforce" && handler.onFailure !== "block");
    return mode === "enforce" && failsOpen ? [`${event} lacks "onFailure": "block"`] : [];
  });
  if (gaps.length === 0) return [];
  const message = `Some calls can pass the hook by: ${gaps.join("; ")}.`;
  return [{ kind: "registration-incomplete", file: first.file, message, fix: registerAgain(first, mode) }];
}

export function hasPlugin(files: readonly LoadedSettings[]): boolean {
  const switches = files.flatMap(({ settings }) => Object.entries(fieldsOf(settings.enabledPlugins)));
  return switches.find(([name]) => name.startsWith("stagefence@"))?.[1] === true;
}

function disabledServer(files: readonly LoadedSettings[]): SetupFinding[] {
  const file = files.find(({ settings }) => itemsOf(settings.disabledMcpjsonServers).includes(SERVER))?.path;
  if (file === undefined) return [];
  const message = "The resident server is disabled, so its hooks get no answer.";
  return [{ kind: "hook-failed", file, message, fix: `Remove "${SERVER}" from "disabledMcpjsonServers".` }];
}

/** What keeps Claude Code from running the hook as the policy needs. `mode` is absent while the policy is broken. */
export function registrationFindings(
  files: readonly LoadedSettings[],
  site: Site,
  mode: Mode | undefined,
): SetupFinding[] {
  const registrations = registrationsOf(files, "PreToolUse");
  const [first] = registrations;
  const disabled = disabledHooks(files, site.machine);
  if (!first) {
    if (hasPlugin(files)) return disabled;
    const message = "No settings file that Claude Code reads here registers the hook, so no rule holds.";
    return [{ kind: "not-registered", message, fix: "Run `stagefence init`." }, ...disabled];
  }
  const forMode = mode ? [...mismatched(registrations, mode), ...incomplete(files, first, mode)] : [];
  return [
    ...disabled,
    ...(first.isResident ? disabledServer(files) : []),
    ...repeated(registrations, site),
    ...forMode,
  ];
}
