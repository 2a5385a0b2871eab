// cp, mv, ln and install: where each source ends up.
import type { Sweep } from "../../model/effect";
import { flatten, hole, join, literal, mayBeMany, textOf, type Word } from "../../model/word";
import { extended } from "../spec/actions";
import { hasOption, type Parsed, valuesOf } from "../spec/argv";
import type { Action, Invocation, Surroundings } from "../spec/invocation";
import { beneath, from, kindOf, lastName, noteFolder, pathFrom } from "../spec/paths";
import { readTree } from "../spec/sweeps";

/** A folder with more entries than this is copied as one tree. */
const MAX_ENTRIES = 64;

interface Transfer {
  readonly source: Word;
  readonly target: Word;
}

export function recogniseCp(base: Invocation, parsed: Parsed, surroundings: Surroundings): Invocation {
  const isRecursive = hasOption(parsed, "-r", "-a");
  const actions = transfers(parsed, surroundings).flatMap((transfer) => {
    if (hasOption(parsed, "-s")) return symlink(transfer.target, transfer.source);
    return [
      ...copy(transfer, isRecursive, surroundings, { followsLinks: hasOption(parsed, "-L") }),
      ...(hasOption(parsed, "-l") ? [hardLink(transfer)] : []),
    ];
  });
  // BSD copies the contents of `src/`, and GNU the folder itself.
  const destination = valuesOf(parsed, "-t").at(-1) ?? parsed.operands.at(-1) ?? [];
  const spilled = parsed.operands
    .slice(0, -1)
    .filter(
      (source) => isRecursive && /[^.]\/$/.test(flatten(source)) && kindOf(destination, surroundings) === "folder",
    )
    .flatMap((source) => entries(source, destination, surroundings) ?? [])
    .flatMap((transfer) => copy(transfer, true, surroundings));
  return extended(base, [...withBackups(actions, parsed), ...spilled]);
}

export function recogniseMv(base: Invocation, parsed: Parsed, surroundings: Surroundings): Invocation {
  const moves = transfers(parsed, surroundings);
  const arrivals = moves.flatMap((transfer) => copy(transfer, true, surroundings));
  const removals = [...new Set(moves.map(({ source }) => source))].map(
    (path): Action => ({ kind: "write", path, tree: kindOf(path, surroundings) !== "file", entry: true }),
  );
  return extended(base, [...withBackups(arrivals, parsed), ...removals]);
}

export function recogniseLn(base: Invocation, parsed: Parsed, surroundings: Surroundings): Invocation {
  const isAlone = parsed.operands.length === 1 && !hasOption(parsed, "-t");
  const line = isAlone ? { ...parsed, operands: [...parsed.operands, literal("./")] } : parsed;
  const cwd = surroundings.cwd === undefined ? hole("$PWD", "operand") : literal(surroundings.cwd);
  const actions = transfers(line, surroundings).flatMap((transfer) => {
    const { source, target } = transfer;
    if (hasOption(parsed, "-s")) return symlink(target, hasOption(parsed, "-r") ? from(cwd, source) : source);
    return [...copy(transfer, false, surroundings), hardLink(transfer)];
  });
  return extended(base, withBackups(actions, parsed));
}

export function recogniseInstall(base: Invocation, parsed: Parsed, surroundings: Surroundings): Invocation {
  const actions = hasOption(parsed, "-d")
    ? parsed.operands.flatMap((path): Action[] => [{ kind: "write", path }, ...noteFolder(path, surroundings)])
    : transfers(parsed, surroundings).flatMap((transfer) => copy(transfer, false, surroundings));
  return extended(base, withBackups(actions, parsed));
}

function transfers(parsed: Parsed, surroundings: Surroundings): Transfer[] {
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
    const targets = new Set(targetsOf(named, destination, sources, surroundings));
    // `ln -n` replaces a symlink to a folder instead of entering it.
    const isLink = surroundings.files.linkTarget(pathFrom(surroundings.cwd, destination) ?? "/") !== undefined;
    if (isLink && hasOption(parsed, "--no-dereference"))
      return [
        { source, target: destination },
        { source, target: named },
      ];
    return [...targets].map((target) => ({ source, target }));
  });
}

/** The path inside the destination if that is a folder, the destination itself if not, and both when in doubt. */
export function targetsOf(
  named: Word,
  destination: Word,
  sources: readonly Word[],
  surroundings: Surroundings,
): Word[] {
  const kind = kindOf(destination, surroundings);
  if (kind === "folder" || (sources.length > 1 && !mayBeMany(destination))) return [named];
  const needsFolder = flatten(destination).endsWith("/") && kindOf(sources[0] ?? [], surroundings) === "file";
  if (kind === "unknown") return needsFolder ? [named] : [destination, named];
  // `mv src new/` renames a folder, and `cp a new/` needs one that an earlier clause made.
  const isInside = flatten(destination).endsWith("/") && kindOf(sources[0] ?? [], surroundings) !== "folder";
  return [isInside || sources.some(mayBeMany) ? named : destination];
}

export function copy(
  transfer: Transfer,
  isRecursive: boolean,
  surroundings: Surroundings,
  sweep: Partial<Sweep> = {},
): Action[] {
  const { source, target } = transfer;
  const tree = isRecursive && kindOf(source, surroundings) !== "file";
  // Copying `template/.` into the project changes only the names that the template has.
  const merged = tree && kindOf(target, surroundings) === "folder" ? entries(source, target, surroundings) : undefined;
  const writes = (merged ?? [transfer]).flatMap((one): Action[] => {
    const isTree = isRecursive && kindOf(one.source, surroundings) !== "file";
    return [
      { kind: "write", path: one.target, tree: isTree, becomes: { copyOf: one.source } },
      ...(isTree ? noteFolder(one.target, surroundings) : []),
    ];
  });
  return [tree ? readTree(source, surroundings, sweep) : { kind: "read", path: source }, ...writes];
}

function entries(source: Word, target: Word, surroundings: Surroundings): Transfer[] | undefined {
  const folder = pathFrom(surroundings.cwd, source);
  const names = folder === undefined ? [] : surroundings.files.list(folder);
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
