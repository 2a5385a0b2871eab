import cloudRead from "../../../rules/cloud-read.json";
import gitSafety from "../../../rules/git-safety.json";
import implement from "../../../rules/implement.json";
import plan from "../../../rules/plan.json";
import production from "../../../rules/production.json";
import protectedBranches from "../../../rules/protected-branches.json";
import readOnly from "../../../rules/read-only.json";
import release from "../../../rules/release.json";
import review from "../../../rules/review.json";
import secrets from "../../../rules/secrets.json";
import type { PolicyFile } from "./policy-file";
import type { PolicyJson } from "./schema";

export const BUILT_IN = "built-in";

const PACK_PREFIX = "stagefence/rules/";

const PACKS: Readonly<Record<string, unknown>> = {
  "git-safety": gitSafety,
  secrets,
  "protected-branches": protectedBranches,
  production,
  "cloud-read": cloudRead,
};

/** A test checks these files against the schema, so that no call has to. */
function bundled(file: string, json: unknown, shared: boolean): PolicyFile {
  return { file, text: "", json: json as PolicyJson, shared };
}

export function builtInStages(): PolicyFile[] {
  // A review is posted in public, so it denies all that the secrets pack does.
  const unread = { stages: { "review-posting": { deny: secrets.deny } } };
  return [readOnly, plan, review, unread, implement, release].map((json) => bundled(BUILT_IN, json, false));
}

/** Whether a rule's file is one of ours. */
export function isBundled(file: string): boolean {
  return file === BUILT_IN || namesPack(file);
}

export function packNames(): string[] {
  return Object.keys(PACKS).map((name) => `${PACK_PREFIX}${name}.json`);
}

export function namesPack(specifier: string): boolean {
  return specifier.startsWith(PACK_PREFIX);
}

/** A shipped rule pack. It is bundled, so it works with a global install and with a lone hook file. */
export function shippedPack(specifier: string): PolicyFile | undefined {
  const name = specifier.slice(PACK_PREFIX.length).replace(/\.json$/, "");
  return Object.hasOwn(PACKS, name) ? bundled(`${PACK_PREFIX}${name}.json`, PACKS[name], true) : undefined;
}
