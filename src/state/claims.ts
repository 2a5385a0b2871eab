// With both the plugin and a registration in the settings, two hooks get each call. The first to claim it answers.
// A hook steps back only on seeing the other's claim, so one that the client never loaded cannot open the fence.
import { lstatSync, rmSync, symlinkSync } from "node:fs";
import type { Call } from "../model/call";
import { attempt } from "../model/fault";
import type { Environment } from "../model/files";
import { DISK } from "../system/disk";
import { stateRoot } from "../system/user-folders";
import { makePrivateFolder } from "../system/write";
import { nameFor } from "./folders";

/** As long as a hook may take. An older claim is from an earlier try of the call. */
const FRESH_MILLISECONDS = 30_000;

/** Claims lie in a folder for each such period. Only the plugin makes them, so without it nothing is written. */
export const PERIOD_MILLISECONDS = 60 * 60 * 1000;

function periodFolder(env: Environment, time: number): string {
  return `${stateRoot(env)}/claims/${Math.floor(time / PERIOD_MILLISECONDS)}`;
}

export function isClaimedByOther(
  claimant: "plugin" | "settings",
  { conversation, id }: Call,
  env: Environment,
  time: number = Date.now(),
): boolean {
  if (!conversation || !id) return false;
  const claim = `${periodFolder(env, time)}/${nameFor(`${conversation} ${id}`, "")}`;
  try {
    // Making a link is atomic, and it carries a text.
    symlinkSync(claimant, claim);
    return false;
  } catch {
    const holder = DISK.linkTarget(claim) ?? claimant;
    return (
      holder !== claimant && time - (lstatSync(claim, { throwIfNoEntry: false })?.mtimeMs ?? 0) < FRESH_MILLISECONDS
    );
  }
}

/** Makes the folders of this period and the next, and removes the rest. Without them both hooks answer. */
export function tendClaims(env: Environment, time: number): void {
  const wanted = [time, time + PERIOD_MILLISECONDS].map((at) => periodFolder(env, at));
  for (const folder of wanted) makePrivateFolder(folder);
  const top = `${stateRoot(env)}/claims`;
  const stale = DISK.list(top).filter((name) => !wanted.includes(`${top}/${name}`));
  for (const name of stale) attempt(() => rmSync(`${top}/${name}`, { recursive: true, force: true }));
}
