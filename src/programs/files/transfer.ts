// cp, mv, ln and install: where each source ends up.
import type { Sweep } from "../../model/effect";
import { flatten, hole, join, literal, mayBeMany, textOf, type Word } from "../../model/word";
import { extended } from "../spec/actions";
import { hasOption, type Parsed, valuesOf } from "../spec/argv";
import type { Action, Invocation, RunContext } from "../spec/invocation";
import { beneath, from, kindOf, lastName, noteFolder, pathFrom } from "../spec/paths";
import { readTree } from "../spec/sweeps";

/** A folder with more entries than this is copied as one tree. */
const MAX_ENTRIES = 64;

interface Transfer {
  readonly source: Word;
  readonly target: Word;
}

export function recogniseCp(base: Invocation, parsed: Parsed, runContext: RunContext): Invocation {
  const isRecursive = hasOption(parsed, "-r", "-a");
  const actions = transfers(parsed, runContext).flatMap((transfer) => {
    if (hasOption(parsed, "-s")) return symlink(transfer.target, transfer.source);
    return [
      ...copy(transfer, isRecursive, runContext, { followsLinks: hasOption(parsed, "-L") }),
      ...(hasOption(parsed, "-l") ? [hardLink(transfer)] : []),
    ];
  });
  // BSD copies the contents of `src/`, and GNU the folder itself.
  const destination = valuesOf(parsed, "-t").at(-1) ?? parsed.operands.at(-1) ?? [];
  const spilled = parsed.operands
    .slice(0, -1)
    .filter((source) => isRecursive && /[^.]\/$/.test(flatten(source)) && kindOf(destination, runContext) === "folder")
    .flatMap((source) => entries(source, destination, runContext) ?? [])
    .flatMap((transfer) => copy(transfer, true, runContext));
  return extended(base, [...withBackups(actions, parsed), ...spilled]);
}

export function recogniseMv(base: Invocation, parsed: Parsed, runContext: RunContext): Invocation {
  const moves = transfers(parsed, runContext);
  const arrivals = moves.flatMap((transfer) => copy(transfer, true, runContext));
  const removals = [...new Set(moves.map(({ source }) => source))].map(
    (path): Action => ({ kind: "write", path, tree: kindOf(path, runContext) !== "file", entry: true }),
  );
  return extended(base, [...withBackups(arrivals, parsed), ...removals]);
}

export function recogniseLn(base: Invocation, parsed: Parsed, runContext: RunContext): Invocation {
  const isAlone = parsed.operands.length === 1 && !hasOption(parsed, "-t");
  const line = isAlone ? { ...parsed, operands: [...parsed.operands, literal("./")] } : parsed;
  const cwd = runContext.cwd === undefined ? hole("$PWD", "operand") : literal(runContext.cwd);
  const actions = transfers(line, runContext).flatMap((transfer) => {
    const { source, target } = transfer;
    if (hasOption(parsed, "-s")) return symlink(target, hasOption(parsed, "-r") ? from(cwd, source) : source);
    return [...copy(transfer, false, runContext), hardLink(transfer)];
  });
  return extended(base, withBackups(actions, parsed));
}

export function recogniseInstall(base: Invocation, parsed: Parsed, runContext: RunContext): Invocation {
  const actions = hasOption(parsed, "-d")
    ? parsed.operands.flatMap((path): Action[] => [{ kind: "write", path }, ...noteFolder(path, runContext)])
    : transfers(parsed, runContext).flatMap((transfer) => copy(transfer, false, runContext));
  return extended(base, withBackups(actions, parsed));
}

function transfers(parsed: Parsed, runContext: RunContext): Transfer[] {
  const folder = valuesOf(parsed, "-t").at(-1);
  const destination = folder ?? parsed.operands.at(-1);
  if (!destination) return [];
  // `cp $files` holds its sources and its destination in one word.
  const sources = folder || mayBeMany(destination) ? parsed.operands : parsed.operands.slice(0, -1);
  return sources.flatMap((source) => {
    const name = hasOption(parsed, "--parents") ? source : lastName(source);
    const named = /^\.\.?$/.test(textOf(name) ?? "") ? destination : beneath(destination, name);
    if (folder) return [{ source, target: named }];
    if (hasOption(parsed, "-T")) return [{ source, target: destination }];
    const targets = new Set(targetsOf(named, destination, sources, runContext));
    // `ln -n` replaces a symlink to a folder instead of entering it.
    const isLink = runContext.files.linkTarget(pathFrom(runContext.cwd, destination) ?? "/") !== undefined;
    if (isLink && hasOption(parsed, "--no-dereference"))
      return [
        { source, target: destination },
        { source, target: named },
      ];
    return [...targets].map((target) => ({ source, target }));
  });
}

/** The path inside the destination if that is a folder, the destination itself if not, and both when in doubt. */
export function targetsOf(named: Word, destination: Word, sources: readonly Word[], runContext: RunContext): Word[] {
  const kind = kindOf(destination, runContext);
  if (kind === "folder" || (sources.length > 1 && !mayBeMany(destination))) return [named];
  const needsFolder = flatten(destination).endsWith("/") && kindOf(sources[0] ?? [], runContext) === "file";
  if (kind === "unknown") return needsFolder ? [named] : [destination, named];
  // `mv src new/` renames a folder, and `cp a new/` needs one that an earlier clause made.
  const isInside = flatten(destination).endsWith("/") && kindOf(sources[0] ?? [], runContext) !== "folder";
  return [isInside || sources.some(mayBeMany) ? named : destination];
}

export function copy(
  transfer: Transfer,
  isRecursive: boolean,
  runContext: RunContext,
  sweep: Partial<Sweep> = {},
): Action[] {
  const { source, target } = transfer;
  const tree = isRecursive && kindOf(source, runContext) !== "file";
  // Copying `template/.` into the project changes only the names that the template has.
  const merged = tree && kindOf(target, runContext) === "folder" ? entries(source, target, runContext) : undefined;
  const writes = (merged ?? [transfer]).flatMap((one): Action[] => {
    const isTree = isRecursive && kindOf(one.source, runContext) !== "file";
    return [
      { kind: "write", path: one.target, tree: isTree, becomes: { copyOf: one.source } },
      ...(isTree ? noteFolder(one.target, runContext) : []),
    ];
  });
  return [tree ? readTree(source, runContext, sweep) : { kind: "read", path: source }, ...writes];
}

function entries(source: Word, target: Word, runContext: RunContext): Transfer[] | undefined {
  const folder = pathFrom(runContext.cwd, source);
  const names = folder === undefined ? [] : runContext.files.list(folder);
  if (names.length === 0 || names.length > MAX_ENTRIES) return undefined;
  return names.map((name) => ({ source: beneath(source, name), target: beneath(target, name) }));
}

function symlink(path: Word, linkTo: Word): Action[] {
  return [{ kind: "write", path, entry: true, becomes: { linkTo } }];
}

/** Whoever may write the new name may change the old file through it. */
function hardLink({ source }: Transfer): Action {
  return { kind: "write", path: source, becomes: { copyOf: source } };
}

function withBackups(actions: readonly Action[], parsed: Parsed): readonly Action[] {
  if (!hasOption(parsed, "-b", "--backup", "-S")) return actions;
  const suffix = valuesOf(parsed, "-S").at(-1) ?? "~";
  return actions.flatMap((action): Action[] =>
    action.kind === "write" ? [{ kind: "write", path: join(action.path, suffix), entry: true }, action] : [action],
  );
}
