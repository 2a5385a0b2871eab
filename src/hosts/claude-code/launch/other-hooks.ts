// Claude Code runs every hook on the original command, and takes the text of the last one to finish. With another
// hook that rewrites, our approval of a sandboxed command could stand for one that is not.
import type { Machine } from "../../../model/files";
import { type Fields, fieldsOf, parseJson } from "../../../model/json";
import { resolvePath, withTilde } from "../../../model/path";
import type { Project } from "../../../model/project";
import { LAUNCH_VARIABLE, LAUNCHED } from "../../../model/variables";
import { obstacleAmong, textIn } from "../../common/other-hooks";
import type { Host } from "../../host";
import { handlersIn, itemsOf } from "../../setup/hooks-shape";
import { contentsOf } from "../native/agent-files";
import { configFolder, loadedPlaces, managedPaths, projectFolders } from "../native/settings";
import { registrationsIn } from "../registration/registration";

import { givenIn } from "./given";
import { RUN_SERVER } from "./launch";

function jsonAt(path: string, machine: Machine): Fields {
  return fieldsOf(parseJson(textIn(path, machine)));
}

function mayMatch(matcher: unknown, tool: string): boolean {
  if (typeof matcher !== "string" || matcher === "*" || matcher.includes(tool)) return true;
  try {
    return new RegExp(matcher).test(tool);
  } catch {
    return true;
  }
}

/** What each hook runs that could rewrite a call of the tool. A prompt cannot, nor a hook that is not waited for. */
export function rewritersIn(settings: unknown, tool: string): string[] {
  const ours = new Set(registrationsIn(settings).map(({ handler }) => handler));
  return handlersIn(settings)
    .filter(({ event, matcher, handler }) => event === "PreToolUse" && mayMatch(matcher, tool) && !ours.has(handler))
    .filter(({ handler }) => handler.type !== "prompt" && handler.type !== "agent" && handler.async !== true)
    .filter(({ handler }) => handler.server !== RUN_SERVER)
    .map(({ handler: { command, args, url, server } }) => [command ?? url ?? server, ...itemsOf(args)].join(" "));
}

export function rewritersOfPlugin(folder: string, tool: string, machine: Machine): string[] {
  const { name, hooks } = jsonAt(`${folder}/.claude-plugin/plugin.json`, machine);
  if (name === "stagefence") return [];
  return ["hooks/hooks.json", hooks ?? []].flat().flatMap((entry) => {
    const given = typeof entry === "string" ? jsonAt(resolvePath(folder, entry), machine) : fieldsOf(entry);
    return rewritersIn("hooks" in given ? given : { hooks: given }, tool);
  });
}

function pluginFolders(settings: readonly Fields[], machine: Machine): string[] {
  const { plugins } = jsonAt(`${configFolder(machine)}/plugins/installed_plugins.json`, machine);
  return Object.entries(fieldsOf(plugins))
    .filter(([name]) => settings.some(({ enabledPlugins }) => fieldsOf(enabledPlugins)[name]))
    .flatMap(([, installs]) => [installs].flat().map((install) => fieldsOf(install).installPath))
    .filter((path) => typeof path === "string");
}

/** An agent or a skill may bring hooks in its front matter. Nothing says when they are active, so each one counts. */
function documentsWithHooks(folders: readonly string[], machine: Machine): string[] {
  return folders
    .flatMap((folder) => ["agents", "skills", "commands"].map((name) => `${folder}/${name}`))
    .flatMap((folder) => contentsOf(folder, machine.files).documents)
    .filter((path) => /^\s*---(?:(?!\n---)[\s\S])*PreToolUse/.test(textIn(path, machine)));
}

/** Every hook besides ours that could rewrite a call of the tool, by what it runs or the file that brings it. */
export function otherRewriters({ machine, root }: Project, tool: string): string[] {
  const { env, home } = machine;
  // With a policy that is given, the client is told to load nothing of the work tree's.
  const loadsProject = env[LAUNCH_VARIABLE] !== LAUNCHED.pinned;
  const places = loadedPlaces(machine, root).filter(({ scope }) => loadsProject || scope === "user");
  const settings = [...places.map(({ path }) => path), ...managedPaths(machine)].map((path) => jsonAt(path, machine));
  const plugins = pluginFolders(settings, machine);
  const inProject = loadsProject ? projectFolders(machine, root).map((folder) => `${folder}/.claude`) : [];
  return [
    ...givenIn(env).hooks,
    ...settings.flatMap((each) => rewritersIn(each, tool)),
    ...plugins.flatMap((folder) => rewritersOfPlugin(folder, tool, machine)),
    ...documentsWithHooks([...inProject, configFolder(machine), ...plugins], machine).map((path) =>
      withTilde(path, home),
    ),
  ];
}

export const obstacleToRewrite: NonNullable<Host["obstacleToRewrite"]> = ({ name, call }, project, trusted) => {
  if (name !== "PreToolUse") return "a skill's inline command cannot be changed";
  return obstacleAmong(otherRewriters(project, call.tool), trusted);
};
