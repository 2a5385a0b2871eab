import type { CommandArgument } from "unbash";
import { dropPrefix, hole, literal, prefixOf, showWord, textOf, type Word } from "../../model/word";
import { expandWords } from "../expand/fields";
import { assign, assignNamed, checkedName, declareLocal, lookUp, markExported } from "../expand/variables";
import { either, type Outcome, type Shell, SILENCE } from "../frame";
import { joinStates, type Variable } from "../state";
import { prepareAssignment } from "./assignments";

/** One argument of `export` and its kin: a word, or an assignment whose value is already expanded. */
type Declared = Word | { readonly name: string; readonly store: () => void };

export function isDeclaration(name: string): boolean {
  return /^(export|declare|typeset|local|readonly)$/.test(name);
}

/** Walks `export`, `declare`, `local` and `readonly`, whose assignments are neither split nor globbed. */
export function declare(builtin: string, args: readonly CommandArgument[], shell: Shell): Outcome {
  const items = args.flatMap((arg): readonly Declared[] =>
    arg.type === "Word"
      ? expandWords([arg], shell).words
      : [{ name: arg.name, store: prepareAssignment(arg, shell, true) }],
  );
  const shown = items.map((item) => ("store" in item ? [`${item.name}=`, ...hole("…")] : item));
  shell.frame.analysis.addCommand([literal(builtin), ...shown], "plumbing", shell);
  return declareAll(builtin, items, shell);
}

export function declareAll(builtin: string, items: readonly Declared[], shell: Shell): Outcome {
  const { frame, state: before } = shell;
  const isFlag = (item: Declared): item is Word => !("store" in item) && /^[-+]/.test(textOf(item) ?? "");
  const flags = items.filter(isFlag).map(showWord).join("");
  const named = items.filter((item) => !isFlag(item));
  if (flags.includes("f") && (builtin === "readonly" || flags.includes("r")))
    frame.analysis.addUnknown("it freezes a function", frame);
  if (
    /[fF]/.test(flags) ||
    (flags.includes("p") && builtin !== "export" && builtin !== "readonly") ||
    named.length === 0
  )
    return either(shell.state);
  if (flags.includes("n") && builtin !== "export")
    frame.analysis.addUnknown("a name reference hides which variable changes", frame);
  const isLocal = builtin !== "export" && builtin !== "readonly" && !flags.includes("g");
  for (const item of named) {
    const { name, store } = "store" in item ? item : fromWord(item, shell);
    if (name === undefined) continue;
    if (isLocal) declareLocal(name, shell);
    if (flags.includes("i")) setAttribute(name, "integer", shell);
    if (/[lucnA]/.test(flags) && builtin !== "export") setAttribute(name, "odd", shell);
    store();
    if (flags.includes("g") && shell.state.variables.get(name)?.local)
      frame.analysis.addUnknown("it sets a hidden global", frame);
    if (builtin === "readonly" || flags.includes("r")) setAttribute(name, "odd", shell);
    if (builtin === "export" || flags.includes("x")) markExported(name, shell);
  }
  // Outside a function, bash refuses `local` and zsh obeys it.
  return either(builtin === "local" && !frame.call ? joinStates(before, shell.state) : shell.state, SILENCE);
}

/** `export "$pair"`, or an assignment that was quoted. */
function fromWord(word: Word, shell: Shell): { name: string | undefined; store: () => void } {
  const equals = prefixOf(word).indexOf("=");
  const target = equals < 0 ? word : literal(prefixOf(word).slice(0, equals).replace(/\+$/, ""));
  const name = checkedName(target, shell);
  const store = (): void => {
    if (equals < 0 || name === undefined) return;
    const value = dropPrefix(word, equals + 1);
    // `declare -a 'a=($(cmd))'` reads the text as an array, and runs `cmd`.
    if (prefixOf(value).startsWith("("))
      shell.frame.analysis.addUnknown("it reads text as an array, which can run commands", shell.frame);
    if (prefixOf(word)[equals - 1] === "+") assign(name, [hole(`$${name}`)], shell);
    else assignNamed(target, [value], shell);
  };
  return { name, store };
}

function setAttribute(name: string, attribute: Variable["attribute"], shell: Shell): void {
  const variable = shell.state.variables.get(name) ?? { values: lookUp(name, shell) };
  const variables = shell.state.variables.with(name, { ...variable, attribute: variable.attribute ?? attribute });
  shell.state = { ...shell.state, variables };
}
