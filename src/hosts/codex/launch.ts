import { quote } from "shell-quote";
import type { Fields } from "../../model/json";
import { foldersUpFrom, resolvePath } from "../../model/path";
import { flatten, literal } from "../../model/word";
import { guardedReading } from "../../programs/invoke";
import type { Switches } from "../common/guard";
import { type Launcher, type LaunchRequest, pinnedHook, refuseSwitches } from "../common/launcher";
import { isMarked, MARK } from "../setup/hooks-shape";
import { SetupError } from "../setup/setup";
import { TERMINAL_FEATURE } from "./features";
import { configKeys, HOOK_KEYS, SWITCHES, TITLE } from "./guard";
import { type ListedHook, listHooks, willRun } from "./hook-list";
import { codex, EVENT } from "./host";
import { handlerFor, noisyShell } from "./setup";

/** `-c` takes TOML, whose inline tables are JSON's objects with `=` for `:`. */
function inlineTable(fields: Fields): string {
  const entries = Object.entries(fields).map(
    ([key, value]) =>
      `${JSON.stringify(key)}=${typeof value === "object" ? inlineTable(value as Fields) : JSON.stringify(value)}`,
  );
  return `{${entries.join(",")}}`;
}

/** The launch brings its own trust, so it needs none of the user's configuration. */
function switchesFor({ searchesWeb, distrustsWorkTree }: LaunchRequest): Switches {
  const { "--ignore-user-config": _, ...options } = SWITCHES.options;
  const keys = [HOOK_KEYS, !searchesWeb && "web_search(?!\\W+disabled)", distrustsWorkTree && "projects"];
  return {
    ...SWITCHES,
    options: {
      ...options,
      "--config": configKeys(keys.filter((key) => key !== false)),
      ...(!searchesWeb && { "--search": true }),
      ...(distrustsWorkTree && { "--trust": true }),
    },
  };
}

/** Codex loads a folder's own configuration only if it trusts that folder, or one above it. */
function distrustOf(folder: string): string {
  const folders = foldersUpFrom(folder).map((above) => [above, { trust_level: "untrusted" }]);
  return `projects=${inlineTable(Object.fromEntries(folders))}`;
}

function settingsFor(
  command: string,
  folder: string,
  { mode, searchesWeb, distrustsWorkTree }: LaunchRequest,
): string[] {
  return [
    ...(distrustsWorkTree ? [distrustOf(folder)] : []),
    `hooks.${EVENT}=[{hooks=[${inlineTable(handlerFor(command, mode))}]}]`,
    "features.hooks=true",
    ...(mode === "enforce" ? [`features.${TERMINAL_FEATURE}=false`] : []),
    ...(searchesWeb ? [] : ['web_search="disabled"']),
  ];
}

/** Trusts the pinned hook, and no other. What `init` registered would judge by another stage, so it is switched off. */
function stateOf(pinned: ListedHook, listed: readonly ListedHook[]): string {
  const others = listed.filter((hook) => hook !== pinned && !hook.isManaged && isMarked(hook));
  const state = Object.fromEntries(others.map(({ key }) => [key, { enabled: false }]));
  return `hooks.state=${inlineTable({ ...state, [pinned.key]: { enabled: true, trusted_hash: pinned.currentHash } })}`;
}

export const launchCodex: Launcher = async (request, site) => {
  const { program, args } = request;
  const reading = guardedReading("codex", args.map(literal));
  refuseSwitches(reading, switchesFor(request), request);
  const [noise] = noisyShell(site);
  if (noise) throw new SetupError(noise.message, noise.fix);
  const moved = reading.options.findLast(({ names }) => names.includes("--cd"))?.value ?? [];
  const folder = resolvePath(request.cwd, flatten(moved));
  const command = `${MARK} env -u NODE_OPTIONS -u NODE_EXTRA_CA_CERTS ${quote(pinnedHook(codex.name, request))}`;
  const flagsOf = (settings: readonly string[]): string[] => settings.flatMap((setting) => ["-c", setting]);

  const list = async (settings: readonly string[], isRight: (hook: ListedHook) => boolean) => {
    const listed = await listHooks([...program, ...flagsOf(settings)], folder, site);
    const pinned = typeof listed === "string" ? undefined : listed.find((hook) => hook.command === command);
    if (typeof listed !== "string" && pinned && isRight(pinned)) return { pinned, listed };
    throw new SetupError(
      `${TITLE} was not started, since it would not run the hook: ${typeof listed === "string" ? listed : "it does not list it as enabled and trusted"}.`,
      "Check that `codex --version` works and gives 0.177 or later, and that no managed setting forbids hooks.",
    );
  };
  const settings = settingsFor(command, folder, request);
  const { pinned, listed } = await list(settings, () => true);
  const trusted = [...settings, stateOf(pinned, listed)];
  await list(trusted, willRun);
  // The daemon that interactive sessions share would keep the first one's settings.
  const alone = args.includes("--no-daemon") ? [] : ["--no-daemon"];
  return { argv: [...program, ...alone, ...flagsOf(trusted), ...args], env: {} };
};
