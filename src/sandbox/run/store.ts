// The private folder in which changes are collected: `calls/` while a command runs, and `kept/` between an agent's calls.
import { accessSync, constants, mkdirSync, mkdtempSync, rmSync, symlinkSync, utimesSync } from "node:fs";
import { setTimeout as pause } from "node:timers/promises";
import { attempt, Fault } from "../../model/fault";
import { baseName, parentOf } from "../../model/path";
import { nameFor } from "../../state/folders";
import { DISK } from "../../system/disk";
import { makePrivateFolder } from "../../system/write";
import type { Bubblewrap, StagedArea } from "../plan/bubblewrap";
import type { Area } from "../plan/layout";
import { discard, discardLater, entriesOf, statOf } from "./tree";

const KEPT_MILLISECONDS = 24 * 60 * 60 * 1000;
/** So long, a finished call may still be clearing its own folder away. */
const CLEARING_MILLISECONDS = 60_000;
const PAUSE_MILLISECONDS = 10;

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** Nobody says when a conversation is over, so what it has not touched for a day goes. */
export function discardUnused(folder: string): void {
  for (const { name } of entriesOf(folder)) {
    const used = statOf(`${folder}/${name}`)?.mtimeMs ?? Date.now();
    if (Date.now() - used > KEPT_MILLISECONDS) discard(`${folder}/${name}`);
  }
}

/** A killed call leaves its folder behind. */
function sweep(store: string): void {
  for (const { name } of entriesOf(`${store}/calls`)) {
    const isOld = Date.now() - (statOf(`${store}/calls/${name}`)?.mtimeMs ?? Date.now()) > CLEARING_MILLISECONDS;
    if (isOld && !isRunning(Number.parseInt(name, 10))) discardLater(`${store}/calls/${name}`);
  }
  discardUnused(`${store}/kept`);
}

/** Makes a folder for this call. Anyone can write beside the store, so it must prove to be ours. */
export function openCall(store: string): string {
  makePrivateFolder(`${store}/calls`);
  const stats = statOf(store);
  if (attempt(() => accessSync(stats ? store : parentOf(store), constants.W_OK)) instanceof Fault) {
    const cause = `${store} cannot be written, so this command did not run. No sandbox can start inside another one.`;
    throw new Fault(
      "internal",
      cause,
      "Go on without it, or ask the user to switch the client's own sandbox off for it.",
    );
  }
  if (!stats?.isDirectory() || stats.uid !== process.getuid?.() || (stats.mode & 0o077) !== 0) {
    throw new Fault("internal", `${store} is not a private folder of this user.`, "Remove it.");
  }
  sweep(store);
  return mkdtempSync(`${store}/calls/${process.pid}-`);
}

/** Drops what the real folder has changed since, which would otherwise stay out of sight. */
function dropOutdated(kept: string, real: string): void {
  for (const { name } of entriesOf(kept)) {
    const [ours, theirs] = [statOf(`${kept}/${name}`), statOf(`${real}/${name}`)];
    if (!ours || !theirs) continue;
    if (ours.isDirectory() && theirs.isDirectory()) dropOutdated(`${kept}/${name}`, `${real}/${name}`);
    else if (theirs.ctimeMs > ours.ctimeMs) discard(`${kept}/${name}`);
  }
}

/** The folder for what the calls of one `owner` keep. */
export function shelfOf(store: string, owner: string): string {
  const shelf = `${store}/kept/${nameFor(owner, "agent")}`;
  makePrivateFolder(shelf);
  utimesSync(shelf, new Date(), new Date());
  return shelf;
}

export function stageAreas(
  areas: readonly Area[],
  call: string,
  shelf: string,
  { overlays }: Bubblewrap,
): StagedArea[] {
  return areas.map((area, index) => {
    const stage = `${call}/${index}`;
    const stats = statOf(area.path);
    // A checkout that is made anew at the same path starts clean.
    const kept = `${shelf}/${nameFor(`${area.path} ${stats?.ino} ${stats?.birthtimeMs}`, baseName(area.path))}`;
    for (const name of ["upper", "work"]) mkdirSync(`${stage}/${name}`, { recursive: true });
    makePrivateFolder(kept);
    dropOutdated(kept, area.path);
    if (!overlays) {
      mkdirSync(`${stage}/merged`);
      symlinkSync(area.path, `${stage}/lower`);
      symlinkSync(kept, `${stage}/kept`);
    }
    return { ...area, stage, kept };
  });
}

/** One call settles at a time. Otherwise one could put a link where another has just seen a folder. */
export async function alone<Result>(store: string, work: () => Result): Promise<Result> {
  const lock = `${store}/lock`;
  for (;;) {
    try {
      symlinkSync(`${process.pid}`, lock);
      break;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
    }
    const holder = DISK.linkTarget(lock);
    if (holder !== undefined && !isRunning(Number(holder))) rmSync(lock, { force: true });
    else await pause(PAUSE_MILLISECONDS);
  }
  try {
    return work();
  } finally {
    rmSync(lock, { force: true });
  }
}
