import { realPath, resolvePath } from "../../model/path";
import { hole, join, literal, mayBeMany, prefixOf, textOf, type Word } from "../../model/word";
import { lookUp, onlyFolder } from "../expand/variables";
import { type Outcome, type Shell, SILENCE } from "../frame";
import { distinctFolders, UNKNOWN_FOLDER } from "../state";
import { asOne } from "../words/values";

/** A path as seen from a folder. `..` is kept, since only the disk knows where it leads. */
export function under(folder: Word, path: Word): Word {
  const first = path[0];
  // A hole at the start may be an absolute path, unless it is what a glob matched.
  const isPlaced =
    typeof first === "object" ? first.shape === "any" || first.shape === "operand" : first?.startsWith("/");
  return isPlaced ? path : join(folder, "/", path);
}

/** Walks `cd`, `pushd` and `popd`. */
export function changeFolder(builtin: string, args: readonly Word[], shell: Shell): Outcome {
  const { state, frame } = shell;
  const isOption = (word: Word): boolean => /^-[-LPe@]+$/.test(textOf(word) ?? "");
  const operands = args.filter((word) => !isOption(word));
  const isPhysical = args.some((word) => isOption(word) && prefixOf(word).includes("P"));
  const target = targetOf(builtin, operands, shell);
  const folders = state.folders.map((folder) => {
    const path = under(folder, target);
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
  return isLost ? hole("$PWD", "operand") : target;
}
