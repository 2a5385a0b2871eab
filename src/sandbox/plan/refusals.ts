// Which refusals a sandbox can answer, and which effects would not work in one.
import type { Finding } from "../../judge/decision";
import type { SandboxView, Setting } from "../../judge/setting";
import type { Effect, PathEffect } from "../../model/effect";
import type { Files } from "../../model/files";
import { once } from "../../model/once";
import { isWithin } from "../../model/path";
import { flatten, HOLE_MARK, holesOf, prefixOf, textOf } from "../../model/word";
import { deniesByDefault, limitsReading, offersScratch, opened, placesOf, wantsSandbox } from "./confinement";
import type { Places, Plan } from "./plan";
import { isScratch } from "./scratch";

/** These make no link, through which a later write could leave the temp folder. Any other program is confined. */
const WRITES_PLAINLY = /^(?:tee|touch|mkdir|rmdir|rm|mktemp|sort|sed|awk|gawk|curl|wget)$/;

const LOOPBACK = /^(?:localhost|127\.[\d.]+|0\.0\.0\.0|\[?::1\]?)$/;

/** Every command of these speaks to a server. */
const ONLINE_PROGRAM = /^(?:gh|glab)$/;

/** A number, as in `/tmp/diff-$$`, cannot lead out of the folder. */
function isInScratch({ real }: PathEffect, places: Places, files: Files): boolean {
  const isKnown = holesOf(real).every(({ shape }) => shape === "number");
  return isKnown && isScratch(flatten(real).replaceAll(HOLE_MARK, "0"), places, files);
}

/** A stage that offers scratch grants a plain write to the temp folder, which needs no sandbox. */
export function sandboxView(setting: Setting, flag: boolean): SandboxView {
  const places = once(() => placesOf(setting));
  return {
    serves: (layer) => deniesByDefault(layer) && wantsSandbox(layer, flag) && !limitsReading(layer),
    limitsOn(layer, effect) {
      if (effect.kind !== "write" || !offersScratch(layer) || !wantsSandbox(layer, flag)) return layer.limits;
      const isPlain = !effect.tree && (effect.program === undefined || WRITES_PLAINLY.test(effect.program));
      return isPlain && isInScratch(effect, places(), setting.machine.files) ? opened(layer.limits) : layer.limits;
    },
  };
}

/** A write that names a forbidden file outright is better refused with its reason than run and dropped. */
function isLeftToKernel(effect: PathEffect, { rule }: Finding, plan: Plan, files: Files): boolean {
  const { origin, real } = effect;
  if (origin.script || origin.via.some(({ follows }) => follows)) return true;
  if (rule && rule.source.file !== "built-in" && rule.kind === "path") return false;
  if (textOf(real) !== undefined) return plan.scratch && isInScratch(effect, plan, files);
  const known = prefixOf(real);
  return ![...plan.checkouts, plan.home].some((folder) => isWithin(known, folder));
}

function isOnline(effect: Effect): boolean {
  if (effect.origin.denyOnly) return false;
  if (effect.kind === "network") return !LOOPBACK.test(textOf(effect.host) ?? "");
  if (effect.kind !== "run") return effect.kind === "push";
  return effect.publishes === true || ONLINE_PROGRAM.test(textOf(effect.reading.program) ?? "");
}

/** Whether the refusal is for want of a grant or of knowledge, so that a sandbox can stand in for it. */
export function isConfinable(finding: Finding, effects: readonly Effect[], plan: Plan, files: Files): boolean {
  const { effect, layer, basis } = finding;
  if (!layer || layer.limits.form === "protection" || effect.kind === "tool") return false;
  // Offline it could only fail, and the stage's reason says more than that failure would.
  if (effects.some((other) => other.origin.clause === effect.origin.clause && isOnline(other))) return false;
  if (effect.kind === "write") return isLeftToKernel(effect, finding, plan, files);
  return basis === "opaque" || (basis === "default" && deniesByDefault(layer));
}

/** Whether a granted effect may need the network, credentials or the real `.git`. */
export function needsOutside({ effect, basis }: Finding): boolean {
  if (isOnline(effect)) return true;
  if (effect.kind !== "run" || effect.origin.denyOnly || basis !== "rule") return false;
  return effect.role === "foreign" || (effect.role !== "plumbing" && textOf(effect.reading.program) !== "git");
}
