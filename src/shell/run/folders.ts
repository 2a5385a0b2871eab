import { realPath, resolvePath } from "../../model/path";
import { join, literal, mayBeMany, prefixOf, textOf, type Word } from "../../model/word";
import { lookUp, onlyFolder } from "../expand/variables";
import { type Outcome, type Shell, SILENCE } from "../frame";
import { distinctFolders, UNKNOWN_FOLDER } from "../state";
import { guessesAt } from "../words/guesses";
import { asOne } from "../words/values";

const MAX_GUESSED_FOLDERS = 3;

/** A path as seen from a folder. `..` is kept, since only the disk knows where it leads. */
export function under(folder: Word, path: Word): Word {
  return mayBeAbsolute(path) ? path : join(folder, "/", path);
}

/** A glob's match is relative and never empty. Any other value may be empty, which makes `$n/etc` absolute. */
function mayBeAbsolute([first, ...rest]: Word): boolean {
  if (typeof first !== "object") return first?.startsWith("/") === true;
  if (first.shape === "any" || first.shape === "operand") return true;
  return (first.shape === "number" || first.plain === true) && mayBeAbsolute(rest);
}

/** Walks `cd`, `pushd` and `popd`. */
export function changeFolder(builtin: string, args: readonly Word[], shell: Shell): Outcome {
  const { state, frame } = shell;
  const isOption = (word: Word): boolean => /^-[-LPe@]+$/.test(textOf(word) ?? "");
  const operands = args.filter((word) => !isOption(word));
  const isPhysical = args.some((word) => isOption(word) && prefixOf(word).includes("P"));
  const target = targetOf(builtin, operands, shell);
  // A folder that starts with a hole is only "unknown", which would lose the guesses at it.
  const targets = [target, ...(mayBeAbsolute(target) ? guessesAt([target], MAX_GUESSED_FOLDERS).flat() : [])];
  const paths = state.folders.flatMap((folder) => targets.map((one) => under(folder, one)));
  const folders = paths.map((path) => {
    const text = textOf(path);
    if (text === undefined) return asOne(path);
    const physical = isPhysical ? realPath(text, frame.analysis.files) : undefined;
    return literal(physical ?? resolvePath("/", text));
  });
  const previous = { values: [onlyFolder(state)] };
  let variables = state.variables.with("OLDPWD", previous).with("PWD", undefined);
  if (builtin !== "cd") variables = variables.with(STACK, { values: stackAfter(builtin, operands, shell) });
  const ok = { ...state, folders: distinctFolders(folders), variables };
  return { ok, failed: state, output: builtin === "cd" && textOf(operands[0]) !== "-" ? SILENCE : undefined };
}

/** The folder stack lives under a name that no script can spell. */
const STACK = "pushd stack";

function stackOf({ state }: Shell): readonly Word[] {
  return state.variables.get(STACK)?.values ?? [];
}

function isPlainPush(operands: readonly Word[]): boolean {
  return operands.length === 1 && !/^[-+]/.test(prefixOf(operands[0] ?? []));
}

function stackAfter(builtin: string, operands: readonly Word[], shell: Shell): readonly Word[] {
  if (builtin === "popd" && operands.length === 0) return stackOf(shell).slice(1);
  return builtin === "pushd" && isPlainPush(operands) ? [onlyFolder(shell.state), ...stackOf(shell)] : [];
}

function targetOf(builtin: string, operands: readonly Word[], shell: Shell): Word {
  if (builtin === "popd") return (operands.length === 0 && stackOf(shell)[0]) || UNKNOWN_FOLDER;
  if (builtin === "pushd" && !isPlainPush(operands)) return UNKNOWN_FOLDER;
  const [target = lookUp("HOME", shell)[0] ?? UNKNOWN_FOLDER, ...extra] = operands;
  if (textOf(target) === "-") return lookUp("OLDPWD", shell)[0] ?? UNKNOWN_FOLDER;
  const searchesElsewhere = shell.state.variables.get("CDPATH") !== undefined && !/^\.{0,2}\//.test(prefixOf(target));
  const isLost = searchesElsewhere || extra.length > 0 || (mayBeMany(target) && typeof target[0] !== "string");
  return isLost ? [{ source: "$PWD", shape: "operand", many: false, guesses: guessesAt([target]) }] : target;
}
