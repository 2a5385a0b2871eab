import { flatten, hole, join, prefixOf, type Word } from "../../model/word";
import { inside } from "./actions";
import type { Invocation, RunContext } from "./invocation";
import { pathFrom } from "./paths";

/** The folder that a program works in, after the options that move it. */
export function folderOf({ actions }: Invocation, { cwd }: RunContext): string | undefined {
  return actions.reduce((folder, action) => (action.kind === "chdir" ? pathFrom(folder, action.path) : folder), cwd);
}

/** Some file that a path names, for a program that walks folders and expands globs itself. */
export function someFileOf(path: Word, folder: string | undefined, { files }: RunContext): Word {
  const absolute = pathFrom(folder, path);
  const kind = absolute && files.kind(absolute);
  const glob = prefixOf(path).search(/[*?[{]/);
  if (glob >= 0 && !kind) return join(prefixOf(path).slice(0, glob), hole("…", "name"));
  return kind === "folder" || /(?:^\.|\/)$/.test(flatten(path)) ? inside(path) : path;
}
