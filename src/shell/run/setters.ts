import { hole, literal, mayBeMany, mayHideOption, showWord, textOf, type Word } from "../../model/word";
import { assign, assignNamed, checkedName, listFrom } from "../expand/variables";
import { either, type Outcome, type Shell, SILENCE } from "../frame";
import { joinStates, union } from "../state";
import { readOptions } from "./options";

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
  // After `set -e` or `set -u` the commands that follow may never print.
  const mayStop = args.some((word) => /^-\w*[eunt]|^(errexit|nounset|noexec|onecmd)$/.test(textOf(word) ?? ""));
  return either(state, args.length > 0 && !mayStop ? SILENCE : undefined);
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
