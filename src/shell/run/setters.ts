import {
  dropPrefix,
  hole,
  literal,
  mayBeMany,
  mayHideOption,
  prefixOf,
  showWord,
  textOf,
  type Word,
} from "../../model/word";
import { assign, assignNamed, checkedName, listFrom } from "../expand/variables";
import { either, type Outcome, type Shell, SILENCE, take } from "../frame";
import { joinStates, union } from "../state";
import { shapeOf } from "../words/values";

interface Options {
  /** The value of each option that was given; an empty word for a flag. */
  readonly given: ReadonlyMap<string, Word>;
  readonly operands: readonly Word[];
}

/** Reads a builtin's options. `valued` lists the letters that take a value. */
function readOptions(args: readonly Word[], valued: string): Options {
  const given = new Map<string, Word>();
  let next = 0;
  for (let word = args[0]; word && /^-./.test(prefixOf(word)); word = args[next]) {
    next++;
    const letters = prefixOf(word);
    if (letters === "--") break;
    const at = [...letters].findIndex((letter) => valued.includes(letter));
    for (const letter of letters.slice(1, at < 0 ? undefined : at)) given.set(letter, []);
    if (at < 0) continue;
    const attached = dropPrefix(word, at + 1);
    given.set(letters.charAt(at), attached.length > 0 ? attached : (args[next++] ?? []));
  }
  return { given, operands: args.slice(next) };
}

export function read(args: readonly Word[], shell: Shell): Outcome {
  const { given, operands } = readOptions(args, "adinNptu");
  const { input } = shell.frame;
  const whole = input.stream && "text" in input.stream && !given.has("u") ? input.stream.text : undefined;
  const isFirstLine = take(input) !== undefined && [...given.keys()].every((letter) => letter === "r");
  const array = given.get("a");
  if (array) assignNamed(array, [hole(`$${showWord(array)}`, "any", true)], shell);
  const separators = shell.state.variables.get("IFS")?.values[0];
  const keepsBlanks = separators !== undefined && textOf(separators) === "" && operands.length === 1;
  const first = isFirstLine ? textOf(whole)?.split("\n", 1)[0] : undefined;
  const line = keepsBlanks ? first : separators ? undefined : first?.replace(/^[ \t]+|(?<![ \t])[ \t]+$/g, "");
  const fields = line?.includes("\\") ? undefined : line;
  const items = whole?.filter((piece) => typeof piece !== "string" || /[^\n\0]/.test(piece)) ?? [];
  // Every line of `git rev-list` is a revision, so `while read c` keeps what is known of them.
  const isWholeLines = operands.length === 1 && !given.has("n") && !given.has("N") && !textOf(given.get("d"));
  const shape = isWholeLines && items.length === 1 && typeof items[0] === "object" ? shapeOf(items) : "any";
  let rest = fields;
  for (const [index, name] of operands.entries()) {
    const [value, remainder = ""] = index === operands.length - 1 ? [rest] : (rest?.split(/[ \t]+(.*)/s) ?? []);
    assignNamed(name, [value === undefined ? hole(`$${showWord(name)}`, shape) : literal(value)], shell);
    rest = value === undefined ? undefined : remainder;
  }
  return either(shell.state, SILENCE);
}

export function mapfile(args: readonly Word[], shell: Shell): Outcome {
  const { given, operands } = readOptions(args, "dnOsuCc");
  take(shell.frame.input);
  if (given.has("C")) shell.frame.analysis.addUnknown("mapfile -C runs a callback", shell.frame);
  for (const name of operands) assignNamed(name, [hole(`$${showWord(name)}`, "any", true)], shell);
  return either(shell.state, SILENCE);
}

export function getopts([, name = [], ...args]: readonly Word[], shell: Shell): Outcome {
  assignNamed(name, [hole(`$${showWord(name)}`)], shell);
  assign("OPTIND", [hole("$OPTIND", "number")], shell);
  const hasNone = args.length === 0 && shell.state.positional.length === 0;
  return { ok: hasNone ? { ...shell.state, dead: true } : shell.state, failed: shell.state, output: SILENCE };
}

export function set(args: readonly Word[], shell: Shell): Outcome {
  const { frame } = shell;
  let { state } = shell;
  for (let next = 0; next < args.length; next++) {
    const word = args[next] ?? [];
    const flags = textOf(word) ?? "";
    if (mayHideOption(word)) frame.analysis.addUnknown(`\`${showWord(word)}\` may be any option of the shell`, frame);
    if (!/^[-+][a-zA-Z]+$/.test(flags)) {
      return either({ ...state, positional: args.slice(flags === "--" || flags === "-" ? next + 1 : next) }, SILENCE);
    }
    const option = flags.includes("o") ? (textOf(args[++next] ?? []) ?? "keyword") : "";
    // Under -k, `git diff PATH=.` sets a variable. The others change what words mean.
    if (/^-.*[kHP]|^\+.*B/.test(flags) || /keyword|physical|hist|braceexpand/.test(option)) {
      frame.analysis.addUnknown(`\`set ${flags}\` changes how commands are read`, frame);
    }
    if (/^-.*a/.test(flags) || option === "allexport") state = { ...state, exportsAll: true };
    if (flags.includes("f") || option.includes("glob")) state = { ...state, oddGlobs: true };
  }
  return either(state, args.length > 0 ? SILENCE : undefined);
}

export function shift([count = literal("1")]: readonly Word[], { state }: Shell): Outcome {
  const text = textOf(count) ?? "";
  const { positional } = state;
  if (!/^\d+$/.test(text)) return either(joinStates(state, { ...state, positional: [[], ...positional] }), SILENCE);
  const isOpen = positional.some(mayBeMany);
  if (!isOpen && Number(text) > positional.length) return either(state, SILENCE);
  const shifted = { ...state, positional: listFrom(positional, Number(text), "$@") };
  return either(isOpen ? joinStates(shifted, state) : shifted, SILENCE);
}

export function unset(args: readonly Word[], shell: Shell): Outcome {
  const { given, operands } = readOptions(args, "");
  for (const operand of operands) {
    const name = given.has("f") ? textOf(operand) : checkedName(operand, shell);
    if (name === undefined) continue;
    const known = shell.state.functions.get(name);
    // Without -f it removes a function only if no variable has the name.
    if (known) shell.state = { ...shell.state, functions: shell.state.functions.with(name, union(known, [undefined])) };
    if (given.has("f")) continue;
    const isPlain = name === textOf(operand) && !shell.state.variables.get(name)?.local;
    assign(name, isPlain ? [] : [hole(`$${name}`, "any", true)], shell);
  }
  return either(shell.state, SILENCE);
}
