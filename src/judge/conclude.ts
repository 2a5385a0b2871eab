import type { Effect } from "../model/effect";
import { isStricter, type Mode } from "../model/verdict";
import type { Policy, Stage } from "../policy/policy";
import type { Decision, Finding } from "./decision";
import type { Layer, Ruling } from "./layer";
import { messageFor } from "./message";

interface Circumstances {
  readonly policy: Policy;
  readonly stage: Stage | undefined;
  readonly mode: Mode;
  readonly forcedAudit: boolean;
}

/** Among rulings with one verdict, the one that explains it best. */
const TELLS: Readonly<Record<Ruling["basis"], number>> = { rule: 4, opaque: 3, default: 2, "read-only": 1, free: 0 };

const NOBODY_TO_ASK = "It needs a person's approval, and this stage is unattended.";

/** Judges each layer alone and takes the strictest: merging two allow lists would widen them. */
export function conclude(
  effects: readonly Effect[],
  layers: readonly Layer[],
  given: Circumstances,
): Omit<Decision, "ancestors"> {
  const modeOf = (layer: Layer): Mode => (given.forcedAudit ? "audit" : (layer.mode ?? given.mode));
  const unattended = layers.filter((layer) => layer.unattended);
  const granting = new Set(unattended.filter((layer) => modeOf(layer) === "enforce"));
  let enforced: Finding | undefined;
  const findings = effects.map((effect) => {
    let worst: Finding | undefined;
    for (const layer of layers) {
      const ruling = layer.judge(effect);
      if (!ruling) continue;
      if (ruling.basis === "default") granting.delete(layer);
      const { verdict, basis, rule, reason } = ruling;
      const finding = withoutAsking({ verdict, basis, rule, reason, effect, layer }, unattended.length > 0);
      worst = weightier(worst, finding);
      if (finding.verdict !== "allow" && modeOf(layer) === "enforce") enforced = weightier(enforced, finding);
    }
    return worst ?? ({ verdict: "allow", basis: "free", effect } satisfies Finding);
  });
  const deciding = enforced ?? findings.reduce<Finding | undefined>(weightier, undefined);
  const verdict = deciding?.verdict ?? "allow";
  const stage = given.stage?.name;
  return {
    verdict,
    mode: enforced ? "enforce" : verdict === "allow" ? given.mode : "audit",
    stage,
    approved: !enforced && granting.size > 0,
    message: deciding && verdict !== "allow" ? messageFor(deciding, stage, given.policy.root) : "",
    findings,
    deciding,
  };
}

function withoutAsking(finding: Finding, isUnattended: boolean): Finding {
  if (finding.verdict !== "ask" || !isUnattended) return finding;
  return { ...finding, verdict: "deny", reason: finding.reason ? `${finding.reason} ${NOBODY_TO_ASK}` : NOBODY_TO_ASK };
}

function weightier(first: Finding | undefined, second: Finding): Finding {
  if (!first || isStricter(second.verdict, first.verdict)) return second;
  return first.verdict === second.verdict && TELLS[second.basis] > TELLS[first.basis] ? second : first;
}
