// Which paths git's ignore rules cover, as `git check-ignore --no-index` would say.
import ignore, { type Ignore } from "ignore";
import type { Files, Machine } from "../model/files";
import { LIMITS } from "../model/limits";
import { foldersUpFrom, parentOf, resolvePath, withHome } from "../model/path";
import { literal, textOf } from "../model/word";
import { type GitEnvironment, possibleValues, readGitConfig, userFolder } from "./config";
import { gitDirectories } from "./repository";

/** Takes an absolute path without symlinks. */
export type IgnoreTest = (path: string, isFolder: boolean) => boolean;

/** One ignore file. Its patterns count from `base`. */
interface RuleFile {
  readonly base: string;
  readonly rules: Ignore;
}

interface Folder {
  /** The files that bear on its entries, strongest first. Absent outside a repository, where none counts. */
  readonly ruleFiles?: readonly RuleFile[];
  readonly isIgnored: boolean;
}

/**
 * Reads each ignore file once, and only when it is needed, so keep the test for the length of a walk. A file that
 * cannot be read ignores nothing. `start` is where a search starts: rg enters an ignored folder that it is given.
 */
export function ignoreTest(machine: Machine, start?: string): IgnoreTest {
  const { files } = machine;
  const folders = new Map<string, Folder>();

  const ruleFile = (path: string, base: string): RuleFile[] => {
    const rules = rulesOf(path, files);
    return rules ? [{ base, rules }] : [];
  };
  const describe = (path: string): Folder => {
    const own = (): RuleFile[] => ruleFile(resolvePath(path, ".gitignore"), path);
    if (files.kind(resolvePath(path, ".git"))) {
      const shared = repositoryIgnoreFiles(path, machine).flatMap((name) => ruleFile(name, path));
      return { ruleFiles: [...own(), ...shared], isIgnored: false };
    }
    const inherited = path === "/" ? undefined : folderAt(parentOf(path)).ruleFiles;
    if (!inherited) return { isIgnored: false };
    return { ruleFiles: [...own(), ...inherited], isIgnored: path !== start && isIgnored(path, true) };
  };
  const folderAt = (path: string): Folder => {
    const folder = folders.get(path) ?? describe(path);
    folders.set(path, folder);
    return folder;
  };
  const isIgnored: IgnoreTest = (path, isFolder) => {
    if (path === "/") return false;
    const parent = folderAt(parentOf(path));
    return parent.isIgnored || isListed(path, isFolder, parent.ruleFiles ?? []);
  };
  return isIgnored;
}

/** The strongest file that speaks of the path decides. */
function isListed(path: string, isFolder: boolean, ruleFiles: readonly RuleFile[]): boolean {
  for (const { base, rules } of ruleFiles) {
    const relative = path.slice(base === "/" ? 1 : base.length + 1);
    // The library passes a folder's verdict down, but the folder was let in already: by another file, or by name.
    if (relative.includes("/") && rules.ignores(`${parentOf(relative)}/`)) continue;
    const { ignored, unignored } = rules.test(isFolder ? `${relative}/` : relative);
    if (ignored || unignored) return ignored;
  }
  return false;
}

/** `info/exclude`, then the user's own file. */
function repositoryIgnoreFiles(root: string, { files, env, home }: Machine): string[] {
  const directories = gitDirectories(resolvePath(root, ".git"), files);
  const variable: GitEnvironment["variable"] = (name) => (env[name] === undefined ? undefined : literal(env[name]));
  const environment: GitEnvironment = { files, home, variable };
  const named = textOf(possibleValues("core.excludesFile", readGitConfig(directories, environment).settings)[0]);
  const users = named === undefined ? `${userFolder(environment)}/ignore` : resolvePath(root, withHome(named, home));
  return [`${directories.common}/info/exclude`, users];
}

/** rg and fd read these too. A `!` line in one brings back a file that is hidden, or that git ignores. */
const SEARCH_IGNORE_FILES = [".ignore", ".rgignore", ".fdignore"];

/** Whether a `!` line shows a search tool a path that it would skip. Those of `.gitignore` only undo being hidden. */
export function whitelistTest(files: Files): (path: string, isFolder: boolean, isIgnored: boolean) => boolean {
  const read = new Map<string, Ignore | undefined>();
  const rulesIn = (file: string): Ignore | undefined => {
    if (!read.has(file)) read.set(file, rulesOf(file, files));
    return read.get(file);
  };
  return (path, isFolder, isIgnored) =>
    foldersUpFrom(parentOf(path)).some((base) => {
      const relative = path.slice(base === "/" ? 1 : base.length + 1) + (isFolder ? "/" : "");
      const names = isIgnored ? SEARCH_IGNORE_FILES : [...SEARCH_IGNORE_FILES, ".gitignore"];
      return names.some((name) => rulesIn(resolvePath(base, name))?.test(relative).unignored);
    });
}

function rulesOf(file: string, files: Files): Ignore | undefined {
  const text = files.text(file, LIMITS.scriptBytes);
  return text ? ignore({ ignorecase: false, allowRelativePaths: true }).add(text) : undefined;
}
