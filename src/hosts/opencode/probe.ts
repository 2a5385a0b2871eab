import type { Environment } from "../../model/files";
import type { Site } from "../setup/setup";
import { LOADED, PROBE_VARIABLE } from "./plugin";

/** The addresses of our plugins that OpenCode loads in `cwd`. Nothing if it does not run. It calls no model. */
export function loadedPlugins(
  program: readonly string[],
  cwd: string,
  env: Environment,
  site: Site,
): string[] | undefined {
  // At each start it installs a library for plugins, which ours does not need.
  const quiet = { [PROBE_VARIABLE]: "1", npm_config_offline: "true", OPENCODE_DISABLE_MODELS_FETCH: "1" };
  const { status, stderr } = site.run({ argv: [...program, "debug", "config"], cwd, env: { ...env, ...quiet } });
  if (status !== 0) return undefined;
  return stderr.split("\n").flatMap((line) => line.split(`${LOADED} `)[1] ?? []);
}
