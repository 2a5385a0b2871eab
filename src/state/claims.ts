// With both the plugin and a registration in the settings, two hooks get each call. The first to claim it answers.
// A hook steps back only on seeing the other's claim, so one that the client never loaded cannot open the fence.
import { lstatSync, readlinkSync, rmSync, symlinkSync } from "node:fs";
import type { Call } from "../model/call";
import type { Environment } from "../model/files";
import { DISK } from "../system/disk";
import { stateRoot } from "../system/user-folders";
import { makePrivateFolder } from "../system/write";
import { nameFor } from "./folders";

/** Longer than a hook may take. */
export const CLAIM_MILLISECONDS = 60_000;

/** Only the plugin makes a conversation's folder, so without the plugin this is one failed system call. */
export function isClaimedByOther(
  claimant: "plugin" | "settings",
  { conversation, id }: Call,
  env: Environment,
): boolean {
  if (!conversation || !id) return false;
  const folder = `${stateRoot(env)}/claims/${nameFor(conversation, "")}`;
  const claim = `${folder}/${nameFor(id, "")}`;
  if (claimant === "plugin") makePrivateFolder(folder);
  try {
    // Making a link is atomic, and it carries a text.
    symlinkSync(claimant, claim);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EEXIST" && holderOf(claim, claimant) !== claimant;
  }
}

function holderOf(claim: string, fallback: string): string {
  try {
    return readlinkSync(claim);
  } catch {
    return fallback;
  }
}

export function pruneClaims(env: Environment, now: number): void {
  const inside = (folder: string): string[] => DISK.list(folder).map((name) => `${folder}/${name}`);
  const folders = inside(`${stateRoot(env)}/claims`);
  for (const path of [...folders, ...folders.flatMap(inside)]) {
    const changed = lstatSync(path, { throwIfNoEntry: false })?.mtimeMs ?? now;
    if (now - changed > CLAIM_MILLISECONDS) rmSync(path, { recursive: true, force: true });
  }
}
