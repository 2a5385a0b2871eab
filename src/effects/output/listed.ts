// The files that a listing names today. A write to what it prints is evidence against each of them.
import { trackedTest } from "../../git/tracked";
import type { Files, Machine } from "../../model/files";
import { LIMITS } from "../../model/limits";
import { once } from "../../model/once";
import { baseName, realPath } from "../../model/path";
import { type Hole, literal, textOf, type Word } from "../../model/word";
import type { Invocation } from "../../programs/spec/invocation";
import { pathFrom } from "../../programs/spec/paths";
import { EVERY_FILE, isFoundPath, type Search } from "../../programs/spec/sweeps";
import { walkSweep } from "../sweep";
import type { Usage } from "./usage";

interface Listing {
  readonly searches: readonly Search[];
  readonly prints: (path: string) => boolean;
}

/** Lets a line of file names find out which they are, should a later command write to them. */
export function withListed(
  line: Word,
  invocation: Invocation,
  usage: Usage,
  cwd: string | undefined,
  machine: Machine,
): Word {
  const [names] = line;
  if (line.length !== 1 || typeof names !== "object" || !names.within) return line;
  const listed = once(() => {
    const listing = listingOf(names, invocation, usage, machine.files);
    return listing ? filesOf(listing, cwd, machine) : [];
  });
  return [{ ...names, listed }];
}

/** Nothing where the disk alone cannot tell: `find -newer`, `git ls-files -m`, a regular expression. */
function listingOf(names: Hole, { actions }: Invocation, usage: Usage, files: Files): Listing | undefined {
  if (usage.program === "git ls-files") {
    if (usage.options.some((name) => /^(-[mo]|--modified|--others)$/.test(name))) return undefined;
    const isTracked = trackedTest(files);
    const paths = usage.operands.length > 0 ? usage.operands.map((word) => textOf(word) ?? "") : ["."];
    return { searches: paths.map(pathspecSearch), prints: (path) => isTracked(path, false) };
  }
  if (isFoundPath(names)) {
    const searches = names.searches.filter(({ sweep, finds }) => sweep.include?.length && finds !== "folders");
    return { searches, prints: () => true };
  }
  const searches = actions.flatMap((action) =>
    action.kind === "read" && action.sweep ? [{ folder: action.path, sweep: action.sweep }] : [],
  );
  const prints = contentTest(usage, files);
  return prints && { searches, prints };
}

function pathspecSearch(pathspec: string): Search {
  const folder = pathspec.replace(/[^/]*[*[].*/, "");
  const include = folder === pathspec ? [] : [baseName(pathspec)];
  return { folder: literal(folder || "."), sweep: { include, exclude: [".git/"] } };
}

/** Whether a file holds the text that a search looks for, if that is plain words. */
function contentTest({ options, values, operands }: Usage, files: Files): Listing["prints"] | undefined {
  if (options.some((name) => /^(-[vxL]|--files|--files-without-match)$/.test(name))) return undefined;
  const pattern = values.get("-e") ?? textOf(operands[0]) ?? "";
  const fold = (text: string): string => (options.includes("-i") ? text.toLowerCase() : text);
  const words = options.includes("-F") ? [pattern] : pattern.replace(/\\[b<>]|\\(?=\.)/g, "").split(/\\?\|/);
  const sought = words.filter((word) => options.includes("-F") || /^[^*+?[\](){}^$\\]+$/.test(word)).map(fold);
  let left: number = LIMITS.expandedBytes;
  const prints = (path: string): boolean => {
    const text = fold(files.text(path, Math.min(left, LIMITS.scriptBytes)) ?? "");
    left -= text.length;
    return sought.some((word) => text.includes(word));
  };
  return sought.length > 0 ? prints : undefined;
}

function filesOf({ searches, prints }: Listing, cwd: string | undefined, machine: Machine): string[] {
  const found: string[] = [];
  for (const { folder, sweep } of searches) {
    const path = pathFrom(cwd, folder);
    const top = path === undefined ? undefined : realPath(path, machine.files);
    if (top === undefined) continue;
    walkSweep(top, { ...EVERY_FILE, ...sweep }, machine, {
      enters: (inner) => baseName(inner) !== ".git",
      isSuspect: () => true,
      visit(file, _, isOpened) {
        if (isOpened() && prints(file)) found.push(file);
        return true;
      },
    });
  }
  return found;
}
