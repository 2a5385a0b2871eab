import { findGitEntry, type GitDirectories, gitDirectories } from "../../git/repository";
import { repositoryRoot } from "../../model/path";
import { hole, literal, type Word } from "../../model/word";
import type { Parsed } from "../spec/argv";
import type { Surroundings } from "../spec/invocation";
import { pathFrom } from "../spec/paths";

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

export function namedGitDirectory(parsed: Parsed, surroundings: Surroundings): Word | undefined {
  return globalValues(parsed, "--git-dir").at(-1) ?? surroundings.variable("GIT_DIR");
}

/** `none` outside a repository; nothing when the folder is not known. */
export function repositoryOf(parsed: Parsed, surroundings: Surroundings): GitDirectories | "none" | undefined {
  const { files } = surroundings;
  const folder = gitFolder(parsed, surroundings);
  const given = namedGitDirectory(parsed, surroundings);
  const entry = given ? pathFrom(folder, given) : folder && (findGitEntry(folder, files) ?? "none");
  return entry === undefined || entry === "none" ? entry : gitDirectories(entry, files);
}
