import type { Effect } from "../model/effect";
import type { Layer } from "../policy/layer";
import { changeByCommand } from "./protection-commands";
import { pathGuard, type Surroundings } from "./protection-paths";

/** Asks a person before any change to what the fence is made of. */
export function selfProtection(around: Surroundings): Layer {
  const guardedPart = pathGuard(around);
  const changeBy = (effect: Effect): string | undefined => {
    if (effect.kind === "run") return changeByCommand(effect, around.policy, around.install.code);
    const part = effect.kind === "write" ? guardedPart(effect) : undefined;
    return part && `changes ${part}`;
  };
  return {
    kind: "self-protection",
    name: "self-protection",
    judge(effect) {
      const change = changeBy(effect);
      if (change === undefined) return undefined;
      return { verdict: "ask", basis: "rule", reason: `It ${change}. Only the user may decide that.` };
    },
  };
}
