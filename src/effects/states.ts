import { branchAt, UNKNOWN_BRANCH } from "../git/refs";
import type { CommandState } from "../model/effect";
import type { Environment, Files } from "../model/files";
import { foldersUpFrom, realPath, repositoryRoot } from "../model/path";
import { flatten, hole, literal, textOf, type Word } from "../model/word";
import { ANY_WORK_TREE, type Checkout, LOST, UNTOUCHED } from "../shell/checkouts";
import { type Shell, withOrigin } from "../shell/frame";
import { type State, UNKNOWN_FOLDER } from "../shell/state";

/** The shell once for each folder that it may be in and each branch that it may be on. */
export function possibleStates(state: State): State[] {
  const { folders, checkouts } = state;
  if (folders.length === 1 && checkouts.length === 1) return [state];
  return folders.flatMap((folder) =>
    checkouts.map((checkout) => ({ ...state, folders: [folder], checkouts: [checkout] })),
  );
}

/** The folder, variables and branch that a command starts with, in one of the `possibleStates`. */
export class StartingState implements CommandState {
  readonly cwd: Word;
  readonly #state: State;
  readonly #files: Files;
  /** Absent on another machine. */
  readonly #env: Environment | undefined;

  constructor({ state, frame }: Shell) {
    this.cwd = state.folders[0] ?? UNKNOWN_FOLDER;
    this.#state = state;
    this.#files = frame.analysis.files;
    this.#env = frame.remote ? undefined : frame.analysis.env;
  }

  variable(name: string): Word | undefined {
    const { exported, sourced, variables } = this.#state;
    const isSet = exported.includes(name) || sourced.includes(name);
    const set = isSet ? variables.get(name) : undefined;
    if (set) return set.values[0];
    if (exported.includes("*")) return undefined;
    if (!this.#env) return hole(`$${name}`);
    const inherited = Object.hasOwn(this.#env, name) ? this.#env[name] : undefined;
    return inherited !== undefined ? literal(inherited) : isSet ? hole(`$${name}`) : undefined;
  }

  branch(folder = textOf(this.cwd)): Word | undefined {
    if (folder === undefined || !this.#env) return UNKNOWN_BRANCH;
    const [checkout = UNTOUCHED] = this.#state.checkouts;
    const real = realPath(folder, this.#files) ?? folder;
    const switched = checkout.get(workTreeOf(real, checkout, this.#files)) ?? checkout.get(ANY_WORK_TREE);
    if (!switched) return branchAt(real, this.#files);
    return switched.length === 0 ? undefined : switched;
  }

  /** Equal for two states that no rule can tell apart. */
  get key(): string {
    const { exported, sourced, checkouts } = this.#state;
    const variables = [...exported, ...sourced].map((name) => [name, this.variable(name)]);
    const switches = [...(checkouts[0] ?? UNTOUCHED)];
    const entries = [...variables, ...switches] as [string, Word | undefined][];
    return [flatten(this.cwd), ...entries.map(([name, value]) => `${name}=${value && flatten(value)}`)].join("\n");
  }
}

/** A work tree that the call has just made is not on the disk yet. */
function workTreeOf(folder: string, checkout: Checkout, files: Files): string {
  const root = repositoryRoot(folder, files) ?? folder;
  return foldersUpFrom(folder).find((candidate) => candidate === root || checkout.has(candidate)) ?? root;
}

/** What is checked out after a switch of branch in a folder. With `isNew`, the folder is a new work tree's root. */
export function switchedTo(branch: Word, folder: Word, isNew: boolean, before: Checkout, files: Files): Checkout {
  const text = textOf(folder);
  const real = text === undefined ? undefined : realPath(text, files);
  if (real === undefined) return isNew ? before : LOST;
  return new Map(before).set(isNew ? real : workTreeOf(real, before, files), branch);
}

/** The shell, with the states that its effects will cite. */
export function withStates({ state, frame }: Shell): Shell {
  const states = possibleStates(state).map((one) => new StartingState({ state: one, frame }));
  const { clause, via, script, denyOnly, span } = frame.origin;
  return { state, frame: withOrigin(frame, { clause, via, script, denyOnly, span, states }) };
}
