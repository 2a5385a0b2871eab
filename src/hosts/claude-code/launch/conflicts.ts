import type { Environment } from "../../../model/files";
import type { Fields } from "../../../model/json";
import { type Project, servingFolders } from "../../../model/project";
import { readSettings } from "../native/settings";
import { registrationsIn } from "../registration/registration";
import { HOOKLESS_FLAGS, HOOKLESS_VARIABLES } from "../switches";
import type { ClientCommand, Option } from "./command";
import { isSwitchedOn, type Launch } from "./launch";

/** Something of the user's with which the stage would not hold. */
export interface Conflict {
  readonly what: string;
  /** Completes "`what` …". */
  readonly harm: string;
}

const DROPS_HOOK = "switches hooks off";
const RUNS_ELSEWHERE = "runs the conversation elsewhere, without the hook";
const BYPASSES = "puts a default-deny stage on bypassPermissions";

const LOADS_WORK_TREE = "loads the work tree's settings, which a given policy keeps out";

const ELSEWHERE_FLAGS: ReadonlySet<string> = new Set(["--cloud", "--remote", "--environment", "--desktop"]);

/** The second lets a key press, or plan mode, reach bypass later. */
const BYPASS_FLAGS: ReadonlySet<string> = new Set([
  "--dangerously-skip-permissions",
  "--allow-dangerously-skip-permissions",
]);

const HOOK_SWITCHES = /"(disableAllHooks|allowManagedHooksOnly)"\s*:\s*true/;

function optionConflict({ name, values }: Option, { permissionMode, isPinned }: Launch): Conflict | undefined {
  const hookless = [name, ...values].find((word) => HOOKLESS_FLAGS.includes(word));
  if (hookless) return { what: hookless, harm: DROPS_HOOK };
  if (ELSEWHERE_FLAGS.has(name)) return { what: name, harm: RUNS_ELSEWHERE };
  const hookSwitch = name === "--managed-settings" ? HOOK_SWITCHES.exec(values.join())?.[1] : undefined;
  if (hookSwitch) return { what: `${hookSwitch} in ${name}`, harm: DROPS_HOOK };
  if (isPinned && name === "--setting-sources" && /project|local/.test(values.join())) {
    return { what: `${name} ${values.join()}`, harm: LOADS_WORK_TREE };
  }
  if (permissionMode === undefined) return undefined;
  if (BYPASS_FLAGS.has(name)) return { what: name, harm: BYPASSES };
  const isBypassMode = name === "--permission-mode" && values[0] === "bypassPermissions";
  return isBypassMode ? { what: `${name} bypassPermissions`, harm: BYPASSES } : undefined;
}

/** The launch's settings would override these, but whoever set one expects another client than they would get. */
function variableConflict(env: Environment): Conflict | undefined {
  const name = HOOKLESS_VARIABLES.find((variable) => isSwitchedOn(env[variable]));
  return name && { what: `${name} in the environment`, harm: DROPS_HOOK };
}

/** One that an older `init --user` or a person wrote may take the hook from the work tree's node_modules. */
export function startsWorkTreeHook(project: Project): boolean {
  const { machine, root } = project;
  const isSupplied = servingFolders(project).some((folder) => machine.files.kind(`${folder}/node_modules/stagefence`));
  const registrations = readSettings(machine, root).flatMap(({ scope, value }) =>
    scope === "user" ? registrationsIn(value) : [],
  );
  return (
    isSupplied &&
    registrations.some(({ command }) => /\$d\/node_modules|CLAUDE_PROJECT_DIR.*node_modules|\bnpx\b/.test(command))
  );
}

export function conflictOf(
  launch: Launch,
  command: ClientCommand,
  settings: Fields,
  env: Environment,
): Conflict | undefined {
  if (settings.disableAllHooks === true) return { what: "disableAllHooks in --settings", harm: DROPS_HOOK };
  const conflicts = command.options.map((option) => optionConflict(option, launch));
  return conflicts.find((conflict) => conflict !== undefined) ?? variableConflict(env);
}
