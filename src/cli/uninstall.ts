import { type Command, Option } from "commander";
import { registrationsIn } from "../hosts/claude-code/registration/registration";
import { parseJson } from "../model/json";
import { thisMachine } from "../system/disk";
import { withoutRegistration } from "./init/settings";
import { type LoadedSettings, loadSettings, scopeFlag } from "./loaded-settings";
import { projectRoot } from "./open";
import { colour, plain, print, printJson, UsageError, warn } from "./output";
import { readUserFile, shownPath, type UserFile, writeUserFiles } from "./user-file";

interface UninstallOptions {
  readonly user?: boolean;
  readonly local?: boolean;
  readonly dryRun?: boolean;
  readonly json?: boolean;
}

/** The file without our registration; nothing if it has none. */
function unregistered({ path, problem }: LoadedSettings, home: string): UserFile[] {
  const file = readUserFile(path);
  if (problem && parseJson(file.text) === undefined && file.text.includes("stagefence")) {
    throw new UsageError(
      `${shownPath(path, home)}, line ${problem.line}: ${problem.cause}.`,
      `${problem.fix} Then run uninstall again. Nothing was changed.`,
    );
  }
  const text = withoutRegistration(file.text);
  return text === file.text ? [] : [{ ...file, text }];
}

function whatRemains(file: LoadedSettings, isChosen: boolean, home: string): string[] {
  const registrations = registrationsIn(file.settings);
  const path = shownPath(file.path, home);
  if (file.scope === "managed" && registrations.length > 0) return [`${path} still registers the hook.`];
  if (registrations.some(({ isOurs }) => !isOurs)) {
    return [`${path} still runs the hook through an entry that stagefence did not write. Delete it by hand.`];
  }
  if (isChosen || registrations.length === 0) return [];
  return [`${path} still registers the hook. To remove that, run \`stagefence uninstall${scopeFlag(file.scope)}\`.`];
}

function uninstall(options: UninstallOptions): void {
  const machine = thisMachine();
  const { home } = machine;
  const scopes = options.user ? ["user"] : options.local ? ["local"] : ["local", "project"];
  const files = loadSettings(machine, projectRoot(machine));
  const chosen = files.filter(({ scope }) => scopes.includes(scope));
  const changed = chosen.flatMap((file) => unregistered(file, home));
  if (!options.dryRun) writeUserFiles(changed);
  const warnings = files.flatMap((file) => whatRemains(file, chosen.includes(file), home));
  if (options.json) {
    const updated = changed.map(({ path }) => ({ path, action: "updated" }));
    printJson({ dryRun: options.dryRun === true, files: updated, warnings });
    return;
  }
  const verb = options.dryRun ? "Would remove" : "Removed";
  for (const { path } of changed) print(`${verb} the hook from ${colour.bold(plain(shownPath(path, home)))}.`);
  if (changed.length === 0) print("There is no registration to remove.");
  else if (options.dryRun) print("Nothing was written.");
  else print("The policy and the audit log stay. A running Claude Code may keep the hook until it starts again.");
  for (const warning of warnings) warn(warning);
}

export function register(program: Command): void {
  program
    .command("uninstall")
    .description("remove the hook from the project's settings; the policy stays")
    .addOption(new Option("--user", "from ~/.claude/settings.json instead").conflicts("local"))
    .option("--local", "from .claude/settings.local.json only")
    .option("--dry-run", "say what would change, and write nothing")
    .option("--json", "print the result as JSON")
    .action(uninstall);
}
