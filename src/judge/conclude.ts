import type { Effect } from "../model/effect";
import { isStricter, type Mode } from "../model/verdict";
import type { Decision, Finding } from "./decision";
import type { Layer, Ruling } from "./layer";
import { messageFor } from "./message";
import { judgeIn } from "./rulings";
import { matchContext, type Setting } from "./setting";

/** Among rulings with one verdict, the one that explains it best. */
const TELLS: Readonly<Record<Ruling["basis"], number>> = { rule: 4, default: 3, opaque: 2, "read-only": 1, free: 0 };

const NOBODY_TO_ASK = "It needs a person's approval, and this stage is unattended.";

/** Judges each layer alone, since merging two allow lists would widen them. Where nobody is there, `ask` is `deny`. */
export function rulingsOn(
  effects: readonly Effect[],
  layers: readonly Layer[],
  setting: Setting,
  cwd?: string,
): Finding[] {
  const judge = judgeIn(matchContext(setting, cwd));
  const isUnattended = layers.some((layer) => layer.unattended);
  const findings: Finding[] = [];
  for (const effect of effects) {
    for (const layer of layers) {
      for (const ruling of judge(setting.sandbox?.limitsOn(layer, effect) ?? layer.limits, effect)) {
        findings.push({ effect, layer, ...(isUnattended ? withoutAsking(ruling) : ruling) });
      }
    }
  }
  return findings;
}

export function modeOf(layer: Layer | undefined, { forcedAudit, mode }: Setting): Mode {
  return forcedAudit && layer?.kind !== "organisation" ? "audit" : (layer?.mode ?? mode);
}

/**
 * | The rulings                                           | Verdict         | The hook              |
 * |-------------------------------------------------------|-----------------|-----------------------|
 * | An enforcing layer denies or asks                     | The strictest   | Denies or asks        |
 * | Only layers in audit mode do                          | The strictest   | Logs it               |
 * | None does, and an unattended stage grants all by rule | allow, approved | Spares the prompt     |
 * | Otherwise                                             | allow           | Leaves it to the host |
 */
export function conclude(
  effects: readonly Effect[],
  layers: readonly Layer[],
  rulings: readonly Finding[],
  setting: Setting,
): Omit<Decision, "ancestors"> {
  const refusals = rulings.filter(({ verdict }) => verdict !== "allow");
  const enforced = weightiest(refusals.filter(({ layer }) => modeOf(layer, setting) === "enforce"));
  const findings = findingsOn(effects, rulings);
  const deciding = enforced ?? weightiest(findings);
  const verdict = deciding?.verdict ?? "allow";
  const stage = setting.stage?.name;
  return {
    verdict,
    mode: enforced ? "enforce" : verdict === "allow" ? setting.mode : "audit",
    stage,
    approved: !enforced && isApproved(layers, rulings, setting),
    message: deciding && verdict !== "allow" ? messageFor(deciding, stage, setting.root) : "",
    layers,
    rulings,
    findings,
    deciding,
  };
}

/** A layer may only narrow, so an agent's stage approves nothing in a conversation whose user would be asked. */
function isApproved(layers: readonly Layer[], rulings: readonly Finding[], setting: Setting): boolean {
  const grantsAll = (layer: Layer): boolean =>
    !rulings.some((ruling) => ruling.layer === layer && ruling.basis === "default");
  return (
    setting.stage?.unattended === true &&
    layers.some((layer) => layer.unattended && modeOf(layer, setting) === "enforce" && grantsAll(layer))
  );
}

/** A push or a connection is part of what a command does, and is only listed where a layer objects or names it. */
function findingsOn(effects: readonly Effect[], rulings: readonly Finding[]): Finding[] {
  const byEffect = new Map<Effect, Finding>();
  for (const ruling of rulings) byEffect.set(ruling.effect, weightier(byEffect.get(ruling.effect), ruling));
  return effects
    .map((effect): Finding => byEffect.get(effect) ?? { verdict: "allow", basis: "free", effect })
    .filter(({ effect, basis }) => basis !== "free" || (effect.kind !== "push" && effect.kind !== "network"));
}

function withoutAsking(ruling: Ruling): Ruling {
  if (ruling.verdict !== "ask") return ruling;
  return { ...ruling, verdict: "deny", reason: ruling.reason ? `${ruling.reason} ${NOBODY_TO_ASK}` : NOBODY_TO_ASK };
}

function weightiest(findings: readonly Finding[]): Finding | undefined {
  return findings.reduce<Finding | undefined>(weightier, undefined);
}

function weightier(first: Finding | undefined, second: Finding): Finding {
  if (!first || isStricter(second.verdict, first.verdict)) return second;
  return first.verdict === second.verdict && TELLS[second.basis] > TELLS[first.basis] ? second : first;
}
