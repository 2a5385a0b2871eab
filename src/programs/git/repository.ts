import { findGitEntry, type GitDirectories, gitDirectories } from "../../git/repository";
import { repositoryRoot } from "../../model/path";
import { hole, literal, type Word } from "../../model/word";
import type { Parsed } from "../spec/argv";
import type { RunContext } from "../spec/invocation";
import { pathFrom } from "../spec/paths";

/** The values of an option that stood before the subcommand: `git -C dir commit -C HEAD` has one folder. */
export function globalValues({ options }: Parsed, name: string): Word[] {
  const values: Word[] = [];
  for (const { names, value, global } of options) if (global && value && names.includes(name)) values.push(value);
  return values;
}

/** The folder that git works in, after each `-C`. */
export function gitFolder(parsed: Parsed, { cwd }: RunContext): string | undefined {
  return globalValues(parsed, "-C").reduce(pathFrom, cwd);
}

/** The top of the work tree. */
export function workTree(parsed: Parsed, runContext: RunContext): Word {
  const folder = gitFolder(parsed, runContext);
  const given = globalValues(parsed, "--work-tree").at(-1) ?? runContext.variable("GIT_WORK_TREE");
  const top = given ? pathFrom(folder, given) : folder && (repositoryRoot(folder, runContext.files) ?? folder);
  return top ? literal(top) : hole("<repository>", "operand");
}

export function namedGitDirectory(parsed: Parsed, runContext: RunContext): Word | undefined {
  return globalValues(parsed, "--git-dir").at(-1) ?? runContext.variable("GIT_DIR");
}

/** `none` outside a repository; nothing when the folder is not known. */
export function repositoryOf(parsed: Parsed, runContext: RunContext): GitDirectories | "none" | undefined {
  const { files } = runContext;
  const folder = gitFolder(parsed, runContext);
  const given = namedGitDirectory(parsed, runContext);
  const entry = given ? pathFrom(folder, given) : folder && (findGitEntry(folder, files) ?? "none");
  return entry === undefined || entry === "none" ? entry : gitDirectories(entry, files);
}
