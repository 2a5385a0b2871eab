// The files that a recursive reader opens, as its options and the ignore files have it.
import picomatch from "picomatch/posix";
import { ignoreTest, whitelistTest } from "../git/ignored";
import { trackedTest } from "../git/tracked";
import type { Sweep } from "../model/effect";
import type { Machine } from "../model/files";
import { baseName, realPath } from "../model/path";

/** Names looked at in one walk. */
const BUDGET = 100_000;

export interface Visitor {
  enters(folder: string): boolean;
  /** Only a link, a file with such a name, and the files beneath a folder with one are visited. */
  isSuspect(name: string): boolean;
  /** `isOpened` is costly, so it is asked last. Gives whether to go on. */
  visit(path: string, real: string, isOpened: () => boolean): boolean;
}

type Test = (relative: string, isFolder: boolean) => boolean;

/** A glob is for a name, or for the path from the top if it holds a slash. A final slash keeps it to folders. */
function globTest(globs: readonly string[], anyCase = false): Test {
  const tests = globs.filter(Boolean).map((glob): Test => {
    const text = glob.replace(/(?<=.)\/$/, "");
    const matches = picomatch(text.replace(/^\.?\/(?=.)/, ""), {
      dot: true,
      noextglob: true,
      nonegate: true,
      flags: anyCase ? "si" : "s",
    });
    return (relative, isFolder) =>
      (isFolder || text === glob) && matches(text.includes("/") ? relative : baseName(relative));
  });
  return (relative, isFolder) => tests.some((test) => test(relative, isFolder));
}

/** Nearest first, from a folder without symlinks. Gives whether it got to the end within the budget. */
export function walkSweep(top: string, how: Sweep, machine: Machine, visitor: Visitor): boolean {
  const { files } = machine;
  if (!files.listKinds) return false;
  const isIncluded = globTest(how.include, true);
  const isExcluded = globTest(how.exclude);
  const isPruned = globTest(how.exclude.filter((glob) => !how.entersExcluded || glob.endsWith("/")));
  const isIgnored = ignoreTest(machine, top);
  const isTracked = trackedTest(files);
  const isWhitelisted = whitelistTest(files);
  const isTaken = (path: string, isFolder: boolean): boolean => {
    const relative = path.slice(top === "/" ? 1 : top.length + 1);
    if ((isFolder ? isPruned : isExcluded)(relative, isFolder)) return false;
    const isNamed = isIncluded(relative, isFolder);
    // `rg -g .env` opens the file though it is hidden and ignored.
    if (isNamed && !how.skipsFirst) return true;
    if (!isNamed && !isFolder && how.include.length > 0) return false;
    const ignored = how.skipsIgnored && isIgnored(path, isFolder) && !(how.seesTracked && isTracked(path, isFolder));
    const isSkipped = ignored || (how.skipsHidden && baseName(path).startsWith("."));
    return !isSkipped || isWhitelisted(path, isFolder, ignored);
  };

  const queue = [{ path: top, real: top, isSuspect: top.split("/").some(visitor.isSuspect) }];
  const seen = new Set([top]);
  let left = BUDGET;
  for (const folder of queue) {
    for (const { name, kind } of files.listKinds(folder.real)) {
      if (--left < 0) return false;
      if (kind === "link" && !how.followsLinks) continue;
      const isSuspect = folder.isSuspect || kind === "link" || visitor.isSuspect(name);
      if (!isSuspect && kind !== "folder") continue;
      const path = `${folder.path === "/" ? "" : folder.path}/${name}`;
      const inside = `${folder.real === "/" ? "" : folder.real}/${name}`;
      const real = kind === "link" ? (realPath(inside, files) ?? inside) : inside;
      if (kind === "folder" || (kind === "link" && files.kind(real) === "folder")) {
        if (seen.has(real) || !visitor.enters(path) || !isTaken(path, true)) continue;
        seen.add(real);
        queue.push({ path, real, isSuspect });
      } else if (!visitor.visit(path, real, () => isTaken(path, false))) return true;
    }
  }
  return true;
}
