import { fieldsOf } from "../../model/json";
import { servingFolders } from "../../model/project";
import { literal } from "../../model/word";
import { digest } from "../../policy/digest";
import { guardedReading } from "../../programs/invoke";
import { type Launcher, pinnedHook, refuseSwitches } from "../common/launcher";
import { itemsOf } from "../setup/hooks-shape";
import { valueIn } from "../setup/json-edit";
import { SetupError, type Site } from "../setup/setup";
import { GUARD, SWITCHES, TITLE } from "./guard";
import { openCode } from "./host";
import { pluginText } from "./plugin";
import { loadedPlugins } from "./probe";

/** OpenCode runs a project's plugins even under OPENCODE_DISABLE_PROJECT_CONFIG. */
function refuseOwnSettings(start: string, { machine, root, show }: Site): void {
  const path = servingFolders({ machine, root, start })
    .flatMap((folder) => [GUARD.folder, "opencode.json", "opencode.jsonc"].map((name) => `${folder}/${name}`))
    .find((candidate) => machine.files.kind(candidate) !== undefined);
  if (path === undefined) return;
  throw new SetupError(
    `${TITLE} was not started: with the policy given, nothing of the work tree's may load, and ${show(path)} would.`,
    "Remove it from this checkout first.",
  );
}

export const launchOpenCode: Launcher = async (request, site) => {
  const { program, args, cwd, mode } = request;
  refuseSwitches(guardedReading("opencode", args.map(literal)), SWITCHES, request);
  if (request.distrustsWorkTree) refuseOwnSettings(cwd, site);
  const text = pluginText(JSON.stringify(pinnedHook(openCode.name, request)), mode, "pinned");
  const name = `opencode-${digest(text)}.js`;
  const plugin = request.keep(name, text);
  const own = fieldsOf(valueIn(site.machine.env.OPENCODE_CONFIG_CONTENT ?? ""));
  const env = {
    OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...own, plugin: [...itemsOf(own.plugin), plugin] }),
  };
  const loaded = loadedPlugins(program, cwd, env, site);
  if (loaded?.some((address) => address.includes(name))) return { argv: [...program, ...args], env };
  throw new SetupError(
    `${TITLE} was not started, since ${loaded ? "it would not load stagefence's plugin" : "it could not be asked whether it loads stagefence's plugin"}.`,
    loaded ? "Unset OPENCODE_PURE." : `See that \`${program.join(" ")} debug config\` works here.`,
  );
};
