// "Allow once". A refusal is filed under a short code. The person turns it into a pass, which the same call then uses up.
import { existsSync, renameSync, rmSync } from "node:fs";
import * as z from "zod/mini";
import { attempt, Fault } from "../model/fault";
import { nameFor } from "./folders";
import { prune, readStored, writeStored } from "./store";

const HOUR = 60 * 60 * 1000;
const CODE_LIFE = 24 * HOUR;
const PASS_LIFE = HOUR;
const CODE_LENGTHS = [6, 10, 16];

const REFUSAL = z.object({
  /** Of all that makes the call that very call. */
  digest: z.string(),
  conversation: z.string(),
  /** For the person, with no secrets. */
  shown: z.string(),
  time: z.number(),
});
const PASS = z.object({ code: z.string(), until: z.number() });

export type Refusal = z.output<typeof REFUSAL>;

function refusalAt(stateFolder: string, code: string): Refusal | undefined {
  const stored = /^[\da-f]+$/.test(code) ? readStored(`${stateFolder}/passes/${code}.json`, REFUSAL) : undefined;
  return typeof stored === "object" ? stored : undefined;
}

function passFile(stateFolder: string, digest: string): string {
  return `${stateFolder}/passes/${digest}.pass`;
}

/** Its code, or nothing if it cannot be kept. A code never comes to mean another call, so a clash takes a longer one. */
export function fileRefusal(stateFolder: string, refusal: Refusal): string | undefined {
  const { digest } = refusal;
  const code = CODE_LENGTHS.map((length) => digest.slice(0, length)).find(
    (candidate) => (refusalAt(stateFolder, candidate)?.digest ?? digest) === digest,
  );
  if (code === undefined) return undefined;
  const failure = attempt(() => {
    writeStored(`${stateFolder}/passes/${code}.json`, refusal);
    prune(`${stateFolder}/passes`, CODE_LIFE);
  });
  return failure instanceof Fault ? undefined : code;
}

/** Gives the refused call a pass. With `conversation`, only a code of that one counts. */
export function grantPass(stateFolder: string, typed: string, time: number, conversation?: string): Refusal {
  const code = typed.trim().toLowerCase();
  const refusal = refusalAt(stateFolder, code);
  if (!refusal || time - refusal.time > CODE_LIFE || (conversation ?? refusal.conversation) !== refusal.conversation) {
    const place = conversation === undefined ? "project" : "conversation";
    const cause = `No refusal of the last day in this ${place} has the code "${typed}".`;
    throw new Fault("stage", cause, "Copy the code from the line that is shown with the refusal.");
  }
  writeStored(passFile(stateFolder, refusal.digest), { code, until: time + PASS_LIFE });
  return refusal;
}

/**
 * Uses the call's pass up, and gives its code. Renaming is atomic, so of parallel calls only one gets it. It keeps the
 * call's id, because two registrations may each be asked about that one call.
 */
export function usePass(
  stateFolder: string,
  digest: string,
  callId: string | undefined,
  time: number,
): string | undefined {
  const file = passFile(stateFolder, digest);
  const used = `${file}.${nameFor(callId ?? `${process.pid}-${time}`, "used")}`;
  attempt(() => renameSync(file, used));
  if (!existsSync(used)) return undefined;
  const pass = readStored(used, PASS);
  if (callId === undefined) rmSync(used, { force: true });
  return typeof pass === "object" && time < pass.until ? pass.code : undefined;
}
