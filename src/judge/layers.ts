import type { Machine } from "../model/files";
import type { Policy, Stage } from "../policy/policy";
import type { Layer } from "./layer";
import { denyLayer, rulesetLayer } from "./rulings";

/** The layers that the policy files give to everyone: the top-level deny lists and the active stage. */
export function policyLayers(policy: Policy, stage: Stage | undefined, machine: Machine): Layer[] {
  const { root, programs, deny, user } = policy;
  const context = { root, machine, programs };
  const layers: Layer[] = [];
  if (deny.length > 0)
    layers.push(denyLayer({ kind: "policy", name: "the policy's deny list" }, deny, context, stage?.allow));
  if (user)
    layers.push(
      denyLayer({ kind: "user-policy", name: "the user's own deny list", mode: user.mode }, user.deny, context),
    );
  if (stage)
    layers.push(
      rulesetLayer({ kind: "stage", name: `stage "${stage.name}"`, unattended: stage.unattended }, stage, context),
    );
  return layers;
}
