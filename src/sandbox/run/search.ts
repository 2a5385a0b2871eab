import type { Dirent } from "node:fs";
import picomatch from "picomatch/posix";
import type { Files } from "../../model/files";
import { baseName, isWithin, realPath } from "../../model/path";
import { foldPath } from "../../rules/path/pattern";
import type { Mask } from "../plan/bubblewrap";
import type { Confinement, Plan } from "../plan/plan";
import { isRepository } from "../plan/scratch";
import { entriesOf } from "./tree";

/** Installed packages are public, and hold certificates that programs need. */
const UNSEARCHED: ReadonlySet<string> = new Set([".git", "node_modules", "site-packages"]);

/** A rule may cover the whole disk, which no call can wait for. Outside the checkout, so many folders are searched. */
const FOLDERS_OUTSIDE = 100;

/** Visits folders nearest first, and those that are not hidden before those that are. `visit` says whether to go in. */
function walk(top: string, budget: number, visit: (path: string, entry: Dirent, depth: number) => boolean): void {
  const plain = [{ folder: top, depth: 1 }];
  const dotted: typeof plain = [];
  let left = budget;
  for (const queue of [plain, dotted]) {
    for (const { folder, depth } of queue) {
      if (left-- <= 0) return;
      for (const entry of entriesOf(folder)) {
        const path = `${folder}/${entry.name}`;
        if (!visit(path, entry, depth) || !entry.isDirectory() || UNSEARCHED.has(entry.name)) continue;
        (entry.name.startsWith(".") ? dotted : queue).push({ folder: path, depth: depth + 1 });
      }
    }
  }
}

/** Tells by a file's name alone whether a rule may be about it, which is far cheaper than asking the layers. */
function nameFilter({ secrets }: Plan): (name: string) => boolean {
  const names = secrets.map(({ folder, glob }) => (/\{[^}]*\//.test(glob) ? "*" : baseName(glob || folder) || "*"));
  const isGlob = (name: string): boolean => /[*?[{\\]/.test(name);
  const plain = new Set(names.map(foldPath));
  const options = { dot: true, noextglob: true, nonegate: true };
  const globs = [...plain]
    .filter(isGlob)
    .map((name) => picomatch.makeRe(name.replace(/[()|]/g, "\\$&"), options).source);
  const pattern = new RegExp(globs.join("|") || "$.", "s");
  return (name) => plain.has(foldPath(name)) || pattern.test(foldPath(name));
}

/** Where to look, and how many levels down. A folder above HOME or a checkout is searched only in those. */
function searches({ secrets, checkouts, home, temporary, read }: Plan): Map<string, number> {
  const places = [...checkouts, home, ...temporary, ...read];
  const depths = new Map(checkouts.map((checkout) => [checkout, Number.POSITIVE_INFINITY]));
  for (const { folder, glob } of secrets) {
    if (glob === "" || isWithin(folder, "/proc") || checkouts.some((top) => isWithin(folder, top))) continue;
    const isDeep = glob.includes("**");
    const depth = isDeep ? Number.POSITIVE_INFINITY : glob.split("/").length;
    const beneath = places.filter((place) => isWithin(place, folder));
    for (const top of folder === "/" ? beneath : [folder, ...(isDeep ? beneath : [])]) {
      // Other programs' folders come and go there, and a mask cannot be put on a file that has gone.
      const levels = top !== folder && temporary.includes(top) ? 1 : depth;
      depths.set(top, Math.max(levels, depths.get(top) ?? 0));
    }
  }
  return depths;
}

/** The files and folders under a `Read` deny that exist now, by their real paths. None lies in another. */
export function findSecrets({ plan, hides }: Confinement, files: Files): Mask[] {
  if (plan.secrets.length === 0) return [];
  const found = plan.secrets
    .filter(({ folder, glob }) => glob === "" && files.kind(folder))
    .map(({ folder }) => folder);
  const denied = found.filter(hides);
  const mayBeSecret = nameFilter(plan);
  const tops = searches(plan);
  for (const [top, levels] of tops) {
    // A rule that names its own folder is searched for in full.
    const isWide = [plan.home, ...plan.temporary].some((place) => isWithin(place, top));
    const isBounded = isWide && !plan.checkouts.includes(top);
    walk(top, isBounded ? FOLDERS_OUTSIDE : Number.POSITIVE_INFINITY, (path, { name }, depth) => {
      if (!mayBeSecret(name) || !hides(path)) return depth < levels && !plan.checkouts.includes(path);
      denied.push(path);
      return false;
    });
  }
  const real = [...new Set(denied.flatMap((path) => realPath(path, files) ?? []))].filter((path) => files.kind(path));
  const folders = real.filter((path) => files.kind(path) === "folder");
  return real
    .filter((path) => !folders.some((folder) => folder !== path && isWithin(path, folder)))
    .map((path) => ({ path, isFolder: folders.includes(path) }));
}

/** The work trees and bare repositories near the top of the temp folders. */
export function findRepositories({ temporary }: Plan, files: Files): string[] {
  const found: string[] = [];
  for (const top of temporary) {
    walk(top, FOLDERS_OUTSIDE, (path, entry) => {
      if (!entry.isDirectory()) return false;
      if (!isRepository(path, files)) return true;
      found.push(path);
      return false;
    });
  }
  return found;
}
