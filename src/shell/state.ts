import type { Function as FunctionNode } from "unbash";
import { hole, sameWord, textOf, type Word } from "../model/word";
import { type Checkout, joinCheckouts, UNTOUCHED } from "./checkouts";
import { Table } from "./table";
import type { Source } from "./words/parse";
import { mergeLists } from "./words/values";

export interface Variable {
  /** One word, or an array's elements. None when it is known to be unset. */
  readonly values: readonly Word[];
  /** `integer` evaluates what is assigned to it; `odd` (read-only, upper case…) may hold something else. */
  readonly attribute?: "integer" | "odd";
  /** For a function's local: the depth of that call, and what the name meant outside it. */
  readonly local?: { readonly depth: number; readonly outer: Variable | undefined };
}

export interface Definition {
  readonly node: FunctionNode;
  readonly source: Source;
}

/** What a shell remembers between commands. */
export interface State {
  /** Each folder that it may be in: after `cd x; …` there are two. */
  readonly folders: readonly Word[];
  /** Each possible result of the switches of branch so far: after `git switch x; …` there are two. */
  readonly checkouts: readonly Checkout[];
  readonly variables: Table<Variable>;
  /** Variables that the call changed and that programs will see. `*` after `env -i`. */
  readonly exported: readonly string[];
  /** Variables that a sourced script exported. Programs see them too, but the grant for `source` covers them. */
  readonly sourced: readonly string[];
  /** `$0`, `$1`… */
  readonly zero: Word;
  readonly positional: readonly Word[];
  /** Each thing that a name may mean; `undefined` is the builtin or program of that name. */
  readonly functions: Table<readonly (Definition | undefined)[]>;
  readonly aliases: Table<readonly Word[]>;
  /** `set -a`: every assignment is exported. */
  readonly exportsAll: boolean;
  /** Options such as `dotglob` or `set -f` have changed what globs match. */
  readonly oddGlobs: boolean;
  /** No run gets here, as after `exit`. Such code is still judged, but a join keeps only the live state. */
  readonly dead: boolean;
}

const MAX_FOLDERS = 8;

export const UNKNOWN_FOLDER: Word = hole("$PWD", "operand");

export function initialState(folder: Word): State {
  return {
    folders: [folder],
    checkouts: [UNTOUCHED],
    variables: new Table(),
    exported: [],
    sourced: [],
    zero: hole("$0", "operand"),
    positional: [],
    functions: new Table(),
    aliases: new Table(),
    exportsAll: false,
    oddGlobs: false,
    dead: false,
  };
}

/** A new shell keeps the folder and the exported variables. Functions may have been exported, so they may stay. */
export function childState(parent: State): State {
  let variables = new Table<Variable>();
  const { folders, checkouts, exported, sourced } = parent;
  for (const name of [...exported, ...sourced]) {
    const values = parent.variables.get(name)?.values;
    if (values) variables = variables.with(name, { values });
  }
  const functions = parent.functions.merge(new Table(), (ours) => union(ours ?? [], [undefined]));
  return { ...initialState([]), folders, checkouts, variables, exported, sourced, functions };
}

export function withCheckouts(state: State, checkouts: readonly Checkout[]): State {
  return checkouts === state.checkouts ? state : { ...state, checkouts };
}

export function deadEnd(state: State): State {
  return state.dead ? state : { ...state, dead: true };
}

export function distinctFolders(folders: readonly Word[]): readonly Word[] {
  const distinct: Word[] = [];
  for (const folder of folders) {
    const kept = textOf(folder) === undefined && typeof folder[0] !== "string" ? UNKNOWN_FOLDER : folder;
    if (!distinct.some((other) => sameWord(other, kept))) distinct.push(kept);
  }
  if (distinct.length <= MAX_FOLDERS) return distinct;
  return [...distinct.filter((folder) => folder !== UNKNOWN_FOLDER).slice(0, MAX_FOLDERS - 1), UNKNOWN_FOLDER];
}

/** The state after either of two paths. Gives `ours` itself if it already covers both. */
export function joinStates(ours: State, theirs: State): State {
  return joinWith(ours, theirs, true);
}

/** Whether `ours` stands for `theirs` too. Guesses do not count: a loop can make new ones for ever. */
export function covers(ours: State, theirs: State): boolean {
  return joinWith(ours, theirs, false) === ours;
}

function joinWith(ours: State, theirs: State, guessing: boolean): State {
  if (ours === theirs || (theirs.dead && !ours.dead)) return ours;
  if (ours.dead && !theirs.dead) return theirs;
  const joined: State = {
    folders: joinFolders(ours.folders, theirs.folders),
    checkouts: joinCheckouts(ours.checkouts, theirs.checkouts),
    variables: ours.variables.merge(theirs.variables, (left, right, name) =>
      joinVariables(left, right, name, guessing),
    ),
    exported: union(ours.exported, theirs.exported),
    sourced: union(ours.sourced, theirs.sourced),
    zero: ours.zero,
    positional: mergeLists(ours.positional, theirs.positional, "$@", guessing),
    functions: ours.functions.merge(theirs.functions, (left = [undefined], right = [undefined]) =>
      union(left, right, (one, other) => one?.node === other?.node),
    ),
    aliases: ours.aliases.merge(theirs.aliases, (left = [], right = []) => union(left, right, sameWord)),
    exportsAll: ours.exportsAll || theirs.exportsAll,
    oddGlobs: ours.oddGlobs || theirs.oddGlobs,
    dead: ours.dead,
  };
  return (Object.keys(joined) as (keyof State)[]).every((key) => joined[key] === ours[key]) ? ours : joined;
}

function joinFolders(ours: readonly Word[], theirs: readonly Word[]): readonly Word[] {
  if (ours === theirs) return ours;
  const joined = distinctFolders([...ours, ...theirs]);
  return joined.length === ours.length && joined.every((folder, index) => folder === ours[index]) ? ours : joined;
}

function joinVariables(
  ours: Variable | undefined,
  theirs: Variable | undefined,
  name: string,
  guessing: boolean,
): Variable {
  const source = `$${name}`;
  const inherited = [hole(source)];
  const values = mergeLists(ours?.values ?? inherited, theirs?.values ?? inherited, source, guessing);
  const attribute = [ours?.attribute, theirs?.attribute].includes("integer")
    ? "integer"
    : (ours?.attribute ?? theirs?.attribute);
  // A variable that is local on one path only may outlive the call.
  const local = ours?.local?.depth === theirs?.local?.depth ? ours?.local : undefined;
  const isSame = ours?.values === values && ours.attribute === attribute && ours.local === local;
  return isSame ? ours : { values, attribute, local };
}

export function union<Item>(
  ours: readonly Item[],
  theirs: readonly Item[],
  same: (left: Item, right: Item) => boolean = Object.is,
): readonly Item[] {
  const added = ours === theirs ? [] : theirs.filter((item) => !ours.some((other) => same(other, item)));
  return added.length === 0 ? ours : [...ours, ...added];
}
