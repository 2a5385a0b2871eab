import { hole, join, literal, mayBeMany, textOf, type Word } from "../../model/word";
import { isInScript, mayAbortLine, type Shell } from "../frame";
import { type State, UNKNOWN_FOLDER, union } from "../state";
import { guessesFrom, itemsOf } from "../words/guesses";
import { isNumeric, someOf } from "../words/values";
import { inheritedValue } from "./inherited";

const NUMERIC = /^([?$!]|S?RANDOM|SECONDS|LINENO|E?UID|PPID|BASHPID|EPOCHSECONDS|PIPESTATUS|SHLVL|COLUMNS|LINES)$/;

/** These bear on which program runs, whether or not the call exports them. */
const ALWAYS_SEEN = /^(PATH|HOME|BASH_CMDS|EXECIGNORE|fpath)$/;

/** These make the shell itself run commands: `PS4='$(cmd)'; set -x`. */
const RUNS_COMMANDS = /^(PS4|BASH_ALIASES|NULLCMD|READNULLCMD)$/;

/** The shell sets these itself, so what the call assigns does not last. */
const VOLATILE = /^(_|REPLY|OPTARG|MAPFILE|BASH_REMATCH|BASH_COMMAND|BASH_ARGV0?|FUNCNAME|DIRSTACK|COPROC)$/;

export function isName(text: string | undefined): text is string {
  return text !== undefined && /^[A-Za-z_]\w*$/.test(text);
}

/** A parameter's values: one, an array's, or none if it is known to be unset. */
export function lookUp(name: string, { state, frame }: Shell): readonly Word[] {
  const source = `$${name}`;
  if (name === "@" || name === "*") return state.positional;
  if (name === "0") return [state.zero];
  if (name === "#") return [countOf(state.positional, source)];
  if (/^\d+$/.test(name)) return elementOf(state.positional, Number(name) - 1, source);
  const variable = VOLATILE.test(name) ? undefined : state.variables.get(name);
  if (variable) return variable.values;
  if (NUMERIC.test(name)) return [hole(source, "number")];
  if (name === "PWD") return [onlyFolder(state)];
  if (name === "BASH_SOURCE" && frame.origin.script) return [literal(frame.origin.script.file)];
  if (name === "HOME" && !frame.remote) return [literal(frame.analysis.home)];
  const isInherited = !frame.remote && !VOLATILE.test(name) && name !== "OLDPWD";
  const inherited = isInherited ? inheritedValue(name, frame.analysis) : undefined;
  return [inherited ?? hole(source, /^(OLDPWD|HOME|USER|SHELL)$/.test(name) ? "operand" : "any")];
}

export function onlyFolder({ folders }: State): Word {
  return (folders.length === 1 && folders[0]) || UNKNOWN_FOLDER;
}

function firstOpen(list: readonly Word[]): number {
  const index = list.findIndex(mayBeMany);
  return index < 0 ? Number.POSITIVE_INFINITY : index;
}

export function countOf(list: readonly Word[], source: string): Word {
  return firstOpen(list) < list.length ? hole(source, "number") : literal(String(list.length));
}

/** The list from an index on. Past a word that may be several, positions are lost. */
export function listFrom(list: readonly Word[], index: number, source: string): readonly Word[] {
  const open = firstOpen(list);
  if (index <= open) return list.slice(index);
  return [
    someOf(
      list.slice(open),
      source,
      true,
      guessesFrom(list, (guess) => guess.slice(index)),
    ),
  ];
}

export function elementOf(list: readonly Word[], index: number, source: string): readonly Word[] {
  const open = firstOpen(list);
  if (index < open) return list.slice(index, index + 1);
  const guesses = guessesFrom(list, (guess) => (index < guess.length ? guess.slice(index, index + 1) : undefined));
  return [someOf(list.slice(open), source, false, guesses)];
}

export function assign(name: string, values: readonly Word[], shell: Shell): void {
  const { state, frame } = shell;
  const previous = state.variables.get(name);
  let stored = values;
  if (previous?.attribute === "integer" || NUMERIC.test(name) || name === "OPTIND") {
    for (const value of values) frame.interpreter.evaluate(value, shell);
    stored = values.map((value) => (isNumeric(value) ? value : hole(`$${name}`, "number")));
  } else if (previous?.attribute === "odd") {
    mayAbortLine(shell);
    stored = [[{ source: `$${name}`, shape: "any", many: false, guesses: itemsOf([...previous.values, ...values]) }]];
  }
  if (RUNS_COMMANDS.test(name)) frame.analysis.addUnknown(`the variable ${name} makes the shell run commands`, frame);
  shell.state = {
    ...shell.state,
    variables: shell.state.variables.with(name, { ...previous, values: stored }),
    oddGlobs: state.oddGlobs || name === "GLOBIGNORE",
  };
  const isInherited = frame.analysis.env[name] !== undefined && name !== "_" && name !== "PWD";
  if (state.exportsAll || isInherited || ALWAYS_SEEN.test(name) || isZshPath(name, values, shell))
    markExported(name, shell);
}

/**
 * zsh ties `path` to PATH. In bash it is an everyday name, so it counts only if the user's shell is zsh, or
 * the assignment looks like a search path.
 */
function isZshPath(name: string, values: readonly Word[], { frame }: Shell): boolean {
  if (name !== "path" || frame.dialect !== "zsh") return false;
  const { SHELL, CLAUDE_CODE_SHELL } = frame.analysis.env;
  return (
    `${SHELL} ${CLAUDE_CODE_SHELL}`.includes("zsh") ||
    /\bpath\+?=\(/.test(frame.origin.clause) ||
    textOf(values[0]) === "."
  );
}

export function append(name: string, value: Word, shell: Shell): void {
  const [first = [], ...rest] = lookUp(name, shell);
  assign(name, [join(first, value), ...rest], shell);
}

/** A sourced script's exports are kept apart, or every command after `source .venv/bin/activate` would be unknown. */
export function markExported(name: string, shell: Shell): void {
  const isSourced = isInScript(shell.frame) && shell.frame.origin.via.some(({ name }) => name === "source");
  const list = isSourced ? "sourced" : "exported";
  shell.state = { ...shell.state, [list]: union(shell.state[list], [name]) };
}

/** Assigns to a name that a builtin was given. `read 'a[$(cmd)]'` runs `cmd`, and `read "$x"` may set PATH. */
export function assignNamed(target: Word, values: readonly Word[], shell: Shell): void {
  const name = checkedName(target, shell);
  if (name !== undefined) assign(name, name === textOf(target) ? values : [hole(`$${name}`, "any", true)], shell);
}

/** The variable that a word names, after evaluating its subscript. */
export function checkedName(target: Word, shell: Shell): string | undefined {
  const [, name, subscript] = /^([A-Za-z_]\w*)(?:\[(.*)\])?$/s.exec(textOf(target) ?? "") ?? [];
  if (subscript !== undefined) shell.frame.interpreter.evaluate(literal(subscript), shell);
  if (textOf(target) === undefined)
    shell.frame.analysis.addUnknown("a variable's name is only known at run time", shell.frame);
  return name;
}

export function declareLocal(name: string, shell: Shell): void {
  const { call } = shell.frame;
  const outer = shell.state.variables.get(name);
  if (!call || outer?.local?.depth === call.depth) return;
  call.locals.add(name);
  // `local` fails on a read-only variable, which then keeps its value.
  const variable = outer?.attribute === "odd" ? outer : { values: [], local: { depth: call.depth, outer } };
  shell.state = { ...shell.state, variables: shell.state.variables.with(name, variable) };
}

export function dropLocals(state: State, names: ReadonlySet<string>, depth: number): State {
  let { variables } = state;
  for (const name of names) {
    const { local } = variables.get(name) ?? {};
    if (local?.depth === depth) variables = variables.with(name, local.outer);
  }
  return variables === state.variables ? state : { ...state, variables };
}
