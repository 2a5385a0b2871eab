import type { Effect } from "../model/effect";
import type { Verdict } from "../model/verdict";
import type { Rule } from "../policy/policy";

/** How surely a rule matches an effect. docs/rules.md defines each. */
export type Grade = "always" | "likely" | "possible" | "never";

/** One layer's answer for one effect. */
export interface Ruling {
  readonly verdict: Verdict;
  /**
   * - `rule`: the rule fired or granted.
   * - `opaque`: only an unknown value could match the rule, or track was lost.
   * - `default`: no rule names the effect.
   * - `read-only`: `readOnlyCommands` granted it.
   * - `free`: it needs no grant.
   */
  readonly basis: "rule" | "opaque" | "default" | "read-only" | "free";
  readonly rule?: Rule;
  /** A sentence for the model, where no rule gives one. */
  readonly reason?: string;
}

export type LayerKind = "self-protection" | "policy" | "user-policy" | "settings" | "stage" | "agent";

export interface Layer {
  readonly kind: LayerKind;
  /** Completes "Denied by …": `stage "review"`, `the disallowedTools of agent "lead"`. */
  readonly name: string;
  /** Set when the layer has a mode of its own. */
  readonly mode?: "enforce" | "audit";
  /** Nobody can answer a prompt, so `ask` from any layer becomes `deny`. */
  readonly unattended?: boolean;
  /** Gives nothing when the layer has no view on the effect. */
  judge(effect: Effect): Ruling | undefined;
}
