import type { CommandArgument } from "unbash";
import { dropPrefix, hole, literal, prefixOf, showWord, textOf, type Word } from "../model/word";
import { prepareAssignment } from "./assignments";
import { expandWords } from "./fields";
import { either, type Outcome, SILENCE, type Site } from "./frame";
import { joinStates, type Variable } from "./state";
import { assign, assignNamed, checkedName, declareLocal, lookUp, markExported } from "./variables";

/** One argument of `export` and its kin: a word, or an assignment whose value is already expanded. */
type Declared = Word | { readonly name: string; readonly store: () => void };

export function isDeclaration(name: string): boolean {
  return /^(export|declare|typeset|local|readonly)$/.test(name);
}

/** Walks `export`, `declare`, `local` and `readonly`, whose assignments are neither split nor globbed. */
export function declare(builtin: string, args: readonly CommandArgument[], site: Site): Outcome {
  const items = args.flatMap((arg): readonly Declared[] =>
    arg.type === "Word"
      ? expandWords([arg], site).words
      : [{ name: arg.name, store: prepareAssignment(arg, site, true) }],
  );
  const shown = items.map((item) => ("store" in item ? [`${item.name}=`, ...hole("…")] : item));
  site.frame.outside.note([literal(builtin), ...shown], "plumbing", site);
  return declareAll(builtin, items, site);
}

export function declareAll(builtin: string, items: readonly Declared[], site: Site): Outcome {
  const { frame, state: before } = site;
  const isFlag = (item: Declared): item is Word => !("store" in item) && /^[-+]/.test(textOf(item) ?? "");
  const flags = items.filter(isFlag).map(showWord).join("");
  const named = items.filter((item) => !isFlag(item));
  if (flags.includes("f") && (builtin === "readonly" || flags.includes("r")))
    frame.outside.lose("it freezes a function", frame);
  if (
    /[fF]/.test(flags) ||
    (flags.includes("p") && builtin !== "export" && builtin !== "readonly") ||
    named.length === 0
  )
    return either(site.state);
  if (flags.includes("n") && builtin !== "export")
    frame.outside.lose("a name reference hides which variable changes", frame);
  const isLocal = builtin !== "export" && builtin !== "readonly" && !flags.includes("g");
  for (const item of named) {
    const { name, store } = "store" in item ? item : fromWord(item, site);
    if (name === undefined) continue;
    if (isLocal) declareLocal(name, site);
    if (flags.includes("i")) setAttribute(name, "integer", site);
    if (/[lucnA]/.test(flags) && builtin !== "export") setAttribute(name, "odd", site);
    store();
    if (flags.includes("g") && site.state.variables.get(name)?.local)
      frame.outside.lose("it sets a hidden global", frame);
    if (builtin === "readonly" || flags.includes("r")) setAttribute(name, "odd", site);
    if (builtin === "export" || flags.includes("x")) markExported(name, site);
  }
  // Outside a function, bash refuses `local` and zsh obeys it.
  return either(builtin === "local" && !frame.call ? joinStates(before, site.state) : site.state, SILENCE);
}

/** `export "$pair"`, or an assignment that was quoted. */
function fromWord(word: Word, site: Site): { name: string | undefined; store: () => void } {
  const equals = prefixOf(word).indexOf("=");
  const target = equals < 0 ? word : literal(prefixOf(word).slice(0, equals).replace(/\+$/, ""));
  const name = checkedName(target, site);
  const store = (): void => {
    if (equals < 0 || name === undefined) return;
    const value = dropPrefix(word, equals + 1);
    // `declare -a 'a=($(cmd))'` reads the text as an array, and runs `cmd`.
    if (prefixOf(value).startsWith("("))
      site.frame.outside.lose("it reads text as an array, which can run commands", site.frame);
    if (prefixOf(word)[equals - 1] === "+") assign(name, [hole(`$${name}`)], site);
    else assignNamed(target, [value], site);
  };
  return { name, store };
}

function setAttribute(name: string, attribute: Variable["attribute"], site: Site): void {
  const variable = site.state.variables.get(name) ?? { values: lookUp(name, site) };
  const variables = site.state.variables.with(name, { ...variable, attribute: variable.attribute ?? attribute });
  site.state = { ...site.state, variables };
}
