import { hole, join, prefixOf, showWord, textOf, unflatten, type Word } from "../../model/word";
import { actionsOf, extended, unknown } from "../spec/actions";
import { optionsNamed, type Parsed, valuesOf } from "../spec/argv";
import type { Action, Invocation, RunContext } from "../spec/invocation";
import { programActions } from "./embedded";
import { type SedFinding, scanSed } from "./sed-script";

export function recogniseSed(base: Invocation, parsed: Parsed, runContext: RunContext): Invocation {
  const expressions = valuesOf(parsed, "-e");
  const scriptFiles = valuesOf(parsed, "-f");
  const hasScript = expressions.length + scriptFiles.length > 0;
  const inPlace = optionsNamed(parsed, "-i").at(-1);
  const [first, ...others] = parsed.operands;
  const isApart = inPlace && !inPlace.value && isBsdSuffix(first, others.length, hasScript);
  const operands = isApart ? others : parsed.operands;
  const files = hasScript ? operands : operands.slice(1);
  const script = hasScript ? expressions : operands.slice(0, 1);
  const scan = (text: string): Action[] => scanSed(text).map(actionOf);
  // BSD's options end at the first operand, which is then the script even if an -e follows.
  const bsdScript = parsed.operands[inPlace && !inPlace.value ? 1 : 0];
  const scriptAt = parsed.argv.findIndex((word) => /^-(?:-|[A-Za-z]*)[ef]/.test(prefixOf(word)));
  const isEarly = hasScript && bsdScript && parsed.argv.indexOf(bsdScript) < scriptAt;
  const actions = [
    ...programActions(script, scriptFiles, runContext, scan),
    ...(isEarly ? earlyScriptActions(programActions([bsdScript], [], runContext, scan), bsdScript) : []),
    ...files.flatMap((file) => actionsOf("read", file, runContext)),
    ...(inPlace ? files.flatMap((file) => inPlaceWrites(file, isApart ? first : inPlace.value)) : []),
  ];
  // BSD's -l takes no value, so there the word after it is the script or another option.
  const hidesWord = valuesOf(parsed, "-l").some((length) => !/^\d+$/.test(textOf(length) ?? ""));
  return extended(base, actions, scriptFiles.length > 0 || hidesWord ? "foreign" : inPlace ? "writer" : "reader");
}

/** `sed notes.txt -e p`: as a script, a plain path is at worst a `w` command, since BSD has no `e`. */
function earlyScriptActions(actions: Action[], word: Word): Action[] {
  return /^[\w./@+-]+$/.test(textOf(word) ?? "") ? actions.filter(({ kind }) => kind === "write") : actions;
}

/** BSD takes the backup suffix as a word of its own: `sed -i '' s/a/b/ f`. No script starts with a dot. */
function isBsdSuffix(word: Word | undefined, laterOperands: number, hasScript: boolean): boolean {
  const text = textOf(word);
  if (hasScript) return text === "";
  return laterOperands >= 2 && text !== undefined && /^([.~_]|$)/.test(text);
}

/** The file, and its backup. GNU puts the file's name at each `*` of the suffix, which may lead anywhere. */
export function inPlaceWrites(file: Word, suffix: Word = []): Action[] {
  const isPlain = /^[^*/]*$/.test(textOf(suffix) ?? "*");
  const backups = suffix.length === 0 ? [] : [isPlain ? join(file, suffix) : hole(showWord(suffix))];
  return [file, ...backups].map((path) => ({ kind: "write", path }));
}

function actionOf({ kind, text }: SedFinding): Action {
  switch (kind) {
    case "read":
    case "write":
      return { kind, path: unflatten(text) };
    case "run":
      // sed rewrites backslashes before the shell sees them.
      return text === "" || text.includes("\\")
        ? unknown("sed's `e` runs text that is only known at run time")
        : { kind: "shell", text: unflatten(text), keepsInput: false };
    case "lost":
      return unknown(`the sed script is not understood at \`${showWord(unflatten(text))}\``);
  }
}
