import { LIMITS } from "../../../model/limits";
import { foldersUpFrom, repositoryRoot, resolvePath } from "../../../model/path";
import { hole, literal, type Word } from "../../../model/word";
import type { Parsed } from "../../spec/argv";
import type { Surroundings } from "../../spec/invocation";
import { pathFrom } from "../../spec/paths";

/** The values of an option that stood before the subcommand: `git -C dir commit -C HEAD` has one folder. */
export function globalValues({ options }: Parsed, name: string): Word[] {
  return options.flatMap(({ names, value, global }) => (global && value && names.includes(name) ? [value] : []));
}

/** The folder that git works in, after each `-C`. */
export function gitFolder(parsed: Parsed, { cwd }: Surroundings): string | undefined {
  return globalValues(parsed, "-C").reduce(pathFrom, cwd);
}

/** The top of the work tree. */
export function workTree(parsed: Parsed, surroundings: Surroundings): Word {
  const folder = gitFolder(parsed, surroundings);
  const given = globalValues(parsed, "--work-tree").at(-1) ?? surroundings.variable("GIT_WORK_TREE");
  const top = given ? pathFrom(folder, given) : folder && (repositoryRoot(folder, surroundings.files) ?? folder);
  return top ? literal(top) : hole("<repository>", "operand");
}

export interface GitDirectories {
  /** This work tree's own. */
  readonly own: string;
  /** The one that all work trees share. */
  readonly common: string;
}

/** `none` outside a repository; nothing when the folder is not known. */
export function gitDirectories(parsed: Parsed, surroundings: Surroundings): GitDirectories | "none" | undefined {
  const { files } = surroundings;
  const folder = gitFolder(parsed, surroundings);
  const given = globalValues(parsed, "--git-dir").at(-1) ?? surroundings.variable("GIT_DIR");
  const entry = given ? pathFrom(folder, given) : folder && discover(folder, surroundings);
  if (entry === undefined || entry === "none") return entry;
  const link = /^gitdir: (.+)/.exec(files.text(entry, LIMITS.scriptBytes) ?? "")?.[1];
  const own = link ? resolvePath(resolvePath(entry, ".."), link.trim()) : entry;
  return { own, common: resolvePath(own, files.text(`${own}/commondir`, LIMITS.scriptBytes)?.trim() ?? ".") };
}

function discover(start: string, { files }: Surroundings): string {
  for (const folder of foldersUpFrom(start)) {
    if (files.kind(resolvePath(folder, ".git"))) return resolvePath(folder, ".git");
    const isBare = files.kind(resolvePath(folder, "HEAD")) === "file" && files.kind(resolvePath(folder, "objects"));
    if (isBare) return folder;
  }
  return "none";
}
