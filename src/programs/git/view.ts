// The repository as a command finds it: its files, and what earlier clauses of the call did to it.

import { allValues, type Configuration, possibleValues, type Setting } from "../../git/config";
import { parseGitConfig } from "../../git/config-file";
import type { RepositoryView } from "../../git/push";
import { branchAt, hasRef, refsUnder, symbolicTarget, UNKNOWN_BRANCH } from "../../git/refs";
import type { GitDirectories } from "../../git/repository";
import { LIMITS } from "../../model/limits";
import { flatten, HOLE_MARK, join, joinAll, literal, type Word } from "../../model/word";
import type { Parsed } from "../spec/argv";
import type { Action, RunContext } from "../spec/invocation";
import { pathFrom } from "../spec/paths";
import { gitFolder, namedGitDirectory, repositoryOf, workTree } from "./repository";
import { notedSettings, readConfiguration } from "./settings";

const NEW_REFS = "git refs";

/** Tells later clauses of the call that refs of these full names may exist by then. */
export function noteRefs(refs: readonly Word[], { recall }: RunContext): Action[] {
  if (refs.length === 0) return [];
  return [{ kind: "note", key: NEW_REFS, value: joinAll([recall(NEW_REFS) ?? [], ...refs], " ") }];
}

export function branchRef(name: Word): Word {
  return join("refs/heads/", name);
}

/** Reads nothing until it is asked. */
export class View implements RepositoryView {
  readonly directories: GitDirectories | undefined;
  private read?: Configuration;

  constructor(
    private readonly parsed: Parsed,
    private readonly runContext: RunContext,
  ) {
    const repository = repositoryOf(parsed, runContext);
    this.directories = repository === "none" ? undefined : repository;
  }

  get branch(): Word | undefined {
    const { parsed, runContext, directories } = this;
    const folder = namedGitDirectory(parsed, runContext) ? directories?.own : gitFolder(parsed, runContext);
    if (folder === undefined) return UNKNOWN_BRANCH;
    const branch = runContext.branch ? runContext.branch(folder) : branchAt(folder, runContext.files);
    // git fails outside a repository, so a clause that we could not follow has made one.
    return branch ?? (directories ? undefined : UNKNOWN_BRANCH);
  }

  get isKnown(): boolean {
    const { settings, isComplete } = this.configuration;
    return isComplete && settings.every(({ key }) => key !== undefined);
  }

  get remotes(): string[] {
    const names = this.configuration.settings.flatMap(({ key }) => /^remote\.(.+)\.url$/.exec(key ?? "")?.[1] ?? []);
    return [...new Set(names)];
  }

  get settings(): readonly Setting[] {
    return this.configuration.settings;
  }

  submoduleSettings(): Setting[] {
    const file = pathFrom(undefined, join(workTree(this.parsed, this.runContext), "/.gitmodules"));
    const text = file && this.runContext.files.text(file, LIMITS.scriptBytes);
    return (parseGitConfig(text ?? "") ?? []).map(({ key, value }) => ({ key, value: literal(value) }));
  }

  possible(key: string): (Word | undefined)[] {
    return possibleValues(key, [...this.settings, ...notedSettings(key, this.runContext)]);
  }

  all(key: string): Word[] {
    return allValues(key, [...this.settings, ...notedSettings(key, this.runContext)]);
  }

  refs(prefix: string): string[] | undefined {
    const noted = this.notedRefs().filter((ref) => ref.startsWith(prefix) || ref.startsWith(HOLE_MARK));
    const names = this.directories && refsUnder(prefix, this.directories, this.runContext.files);
    if (!names || noted.some((ref) => ref.includes(HOLE_MARK))) return undefined;
    return [...names.map((name) => prefix + name), ...noted];
  }

  has(ref: string): boolean | undefined {
    return this.notedRefs().includes(ref) || (this.directories && hasRef(ref, this.directories, this.runContext.files));
  }

  target(ref: string): string | undefined {
    return this.directories && symbolicTarget(`${this.directories.common}/${ref}`, this.runContext.files);
  }

  private notedRefs(): string[] {
    return flatten(this.runContext.recall(NEW_REFS) ?? []).split(" ");
  }

  private get configuration(): Configuration {
    this.read ??= readConfiguration(this.parsed, this.runContext);
    return this.read;
  }
}
