import type { Mode, Verdict } from "../model/verdict";
import type { Rule, Ruleset } from "../rules/rule";
import type { Guarded } from "./protection/guarded";

/** One thing that a layer says of an effect. */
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
  /** Why the rule's conditions hold, as a clause: `branch is main`. */
  readonly fact?: string;
  /** Sentences on the exceptions and conditions that decided, also where they kept a rule from firing. */
  readonly notes?: readonly string[];
  /** How to make a refused search or copy pass, as a sentence for the model. */
  readonly advice?: string;
}

/** The effects that an `only` list binds. */
export interface Scope {
  /** What these tools do themselves. */
  readonly tools: readonly string[];
  readonly commands: boolean;
  readonly shellReads: boolean;
  /** All of them, none, or those that may land in these folders. */
  readonly shellWrites: boolean | readonly string[];
}

/** What is in scope needs a grant from `allow`. All else is left to the other layers. */
export interface OnlyLimits {
  readonly form: "only";
  readonly allow: readonly Rule[];
  readonly scope: Scope;
  readonly reason: string;
}

export type Limits =
  | { readonly form: "stage"; readonly rules: Ruleset }
  /** It grants nothing, and fires only on evidence. `vouchers` are the allow rules that may vouch for a script. */
  | {
      readonly form: "deny";
      readonly deny: readonly Rule[];
      readonly ask?: readonly Rule[];
      readonly vouchers: () => readonly Rule[];
    }
  | OnlyLimits
  | { readonly form: "protection"; readonly guarded: Guarded };

export type LayerKind = "self-protection" | "policy" | "user-policy" | "organisation" | "settings" | "stage" | "agent";

/** One source of limits. Each is judged alone, so it can only narrow what the others allow. */
export interface Layer {
  readonly kind: LayerKind;
  /** Completes "Denied by …": `stage "review"`, `the disallowedTools of agent "lead"`. */
  readonly name: string;
  /** Set when the layer has a mode of its own. */
  readonly mode?: Mode;
  /** Nobody can answer a prompt, so `ask` from any layer becomes `deny`. */
  readonly unattended?: boolean;
  readonly limits: Limits;
}
