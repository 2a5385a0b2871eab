// Each change of a confined command lasts, is kept for the agent's next call, or is dropped. Every walk goes from the
// top down and enters only real folders, so nothing is ever written through a link.
import { chmodSync, constants, copyFileSync, mkdirSync, renameSync, rmdirSync, unlinkSync, utimesSync } from "node:fs";
import { baseName, parentOf } from "../../model/path";
import type { StagedArea } from "../plan/bubblewrap";
import { type Change, differs } from "./changes";
import { discard, entriesOf, statOf } from "./tree";

export interface Fates {
  lasts(path: string): boolean;
  readonly ignored: ReadonlySet<string>;
  /** The folders that the command removed and made again. */
  readonly remade: ReadonlySet<Change>;
}

/** What to do about one area. All is decided before anything is done, since doing changes the answers. */
export interface Settlement {
  readonly steps: { readonly path: string; run(): void }[];
  readonly dropped: string[];
}

/** Reading commands such as `git status` refresh it. */
const GIT_INDEX = /\/\.git\/(?:.*\/)?index$/;

/** Everything in a real tree, innermost first; or nothing, if any of it has to stay. Sockets are other programs'. */
function removable(path: string, fates: Fates): string[] | undefined {
  const stats = statOf(path);
  if (!stats) return [];
  if (stats.isSocket() || !fates.lasts(path)) return undefined;
  const inner = stats.isDirectory() ? entriesOf(path).map(({ name }) => removable(`${path}/${name}`, fates)) : [];
  return inner.includes(undefined) ? undefined : [...inner.flatMap((paths) => paths ?? []), path];
}

function removeOne(path: string): void {
  const stats = statOf(path);
  if (stats) (stats.isDirectory() ? rmdirSync : unlinkSync)(path);
}

/** Makes a folder and those above it, and throws if one of them is anything else. */
function makeRealFolder(folder: string, top: string): void {
  if (folder === top) return;
  makeRealFolder(parentOf(folder), top);
  const stats = statOf(folder);
  if (!stats) mkdirSync(folder);
  else if (!stats.isDirectory()) throw new Error(`${folder} is no folder`);
}

/** A rename replaces the name alone, where a write would reach every hard link of the old file. */
function copyOut({ path, source, kind, stats }: Change, top: string): void {
  if (kind === "folder") {
    makeRealFolder(path, top);
    chmodSync(path, (stats.mode & 0o777) | 0o700);
    return;
  }
  makeRealFolder(parentOf(path), top);
  const draft = `${parentOf(path)}/.stagefence-${process.pid}.tmp`;
  try {
    chmodSync(source, 0o600);
    copyFileSync(source, draft, constants.COPYFILE_EXCL);
    chmodSync(draft, stats.mode & 0o777);
    utimesSync(draft, stats.atime, stats.mtime);
    renameSync(draft, path);
    unlinkSync(source);
  } finally {
    if (statOf(draft)) unlinkSync(draft);
  }
}

/** A folder is moved whole where it can be, since the mark by which it hides the real one moves with it. */
function keep(change: Change, target: string, fates: Fates): void {
  if (!statOf(change.source)) return;
  if (change.kind === "folder" && !fates.remade.has(change) && statOf(target)?.isDirectory()) {
    for (const child of change.children) keep(child, `${target}/${baseName(child.path)}`, fates);
    return;
  }
  discard(target);
  renameSync(change.source, target);
}

function isRealFolder(folder: string, top: string): boolean {
  return folder === top || (isRealFolder(parentOf(folder), top) && statOf(folder)?.isDirectory() === true);
}

export function settlementOf(area: StagedArea, changes: readonly Change[], fates: Fates): Settlement {
  const { steps, dropped }: Settlement = { steps: [], dropped: [] };
  const keptAt = (path: string): string => area.kept + path.slice(area.path.length);
  const remove = (path: string): boolean => {
    const paths = removable(path, fates);
    for (const each of paths ?? []) steps.push({ path: each, run: () => removeOne(each) });
    return paths !== undefined;
  };
  /** Plans the change for the real disk, if all that it takes is allowed. */
  const apply = (change: Change): boolean => {
    const { path, kind, before } = change;
    const displaces = before && !(kind === "folder" ? before.isDirectory() : kind === "file" && !before.isDirectory());
    if (displaces && !remove(path)) return false;
    if (kind === "file" || kind === "folder") steps.push({ path, run: () => copyOut(change, area.path) });
    return true;
  };
  const shelve = (change: Change): void => {
    makeRealFolder(parentOf(keptAt(change.path)), area.kept);
    keep(change, keptAt(change.path), fates);
  };
  const unshelve = (path: string): void => {
    if (isRealFolder(parentOf(keptAt(path)), area.kept)) discard(keptAt(path));
  };
  const visit = (change: Change, isKeptAbove: boolean): void => {
    const { path, kind, before, children } = change;
    const isIgnored = !isKeptAbove && !area.entries && (fates.ignored.has(path) || fates.ignored.has(area.path));
    const lasts = fates.lasts(path);
    if (lasts && (kind !== "folder" || fates.remade.has(change))) steps.push({ path, run: () => unshelve(path) });
    const isDone = !differs(change) || (lasts && apply(change));
    const drop = (lost: string): void => {
      if (!isKeptAbove && !isIgnored && !GIT_INDEX.test(lost) && !fates.ignored.has(lost)) dropped.push(lost);
    };
    if (!isDone && (kind !== "folder" || children.length === 0 || before)) drop(path);
    if (fates.remade.has(change) && before?.isDirectory()) {
      const present = new Set(children.map((child) => baseName(child.path)));
      const lost = entriesOf(path).filter(({ name }) => !present.has(name));
      for (const { name } of lost) if (!remove(`${path}/${name}`)) drop(`${path}/${name}`);
    }
    const isBlocked = !isDone && before !== undefined;
    if (!isBlocked) for (const child of children) visit(child, isKeptAbove || isIgnored);
    // On the real disk, a new link could lead a command that was judged a moment ago to another file.
    const isKept = lasts ? kind === "link" && isDone : isIgnored;
    if (isKept) steps.push({ path, run: () => shelve(change) });
  };
  for (const change of changes) visit(change, false);
  return { steps, dropped };
}
