import { type Command, Option } from "commander";
import { applyChanges } from "../setup/changes";
import { hostNamed, shownPath } from "../setup/site";
import { planUninstall } from "../setup/uninstall";
import { hostOption, invocation, type SetupOptions, scopeOf } from "./init/options";
import { colour, plain, print, printJson, warn } from "./output";

function uninstall(options: SetupOptions): void {
  const here = invocation(options);
  const { changes, warnings } = planUninstall({ ...here, scope: scopeOf(options) });
  if (!options.dryRun) applyChanges(changes);
  if (options.json) {
    const files = changes.map(({ path, action }) => ({ path, action }));
    printJson({ dryRun: options.dryRun === true, files, warnings });
    return;
  }
  const verb = options.dryRun ? "Would remove" : "Removed";
  for (const { path, action, purpose } of changes) {
    print(`${verb} ${action === "removed" ? "" : `${purpose} from `}${colour.bold(plain(shownPath(path, here)))}.`);
  }
  const restart = `Restart ${hostNamed(options.host).title} if it is running: it keeps the hook until then.`;
  if (changes.length === 0) print("There is no registration to remove.");
  else print(options.dryRun ? "Nothing was written." : `The policy and the audit log stay. ${restart}`);
  for (const warning of warnings) warn(warning);
}

export function register(program: Command): void {
  program
    .command("uninstall")
    .description("remove the hook from the project's settings; the policy stays")
    .addOption(hostOption())
    .addOption(new Option("--user", "from ~/.claude/settings.json instead").conflicts("local"))
    .option("--local", "from .claude/settings.local.json only")
    .addOption(new Option("--managed", "from the managed settings instead").conflicts(["user", "local"]))
    .option("--dry-run", "say what would change, and write nothing")
    .option("--json", "print the result as JSON")
    .action(uninstall);
}
