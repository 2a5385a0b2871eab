import type { Effect } from "../model/effect";
import type { Fault } from "../model/fault";
import type { Mode, Verdict } from "../model/verdict";
import type { Layer, Ruling } from "./layer";

/** The strictest ruling on one effect. */
export interface Finding extends Ruling {
  readonly effect: Effect;
  /** Absent when no layer has a view on the effect. */
  readonly layer?: Layer;
}

export interface Decision {
  /** What enforcing gives, whatever the mode. */
  readonly verdict: Verdict;
  /** In `audit` mode the verdict is only logged. */
  readonly mode: Mode;
  readonly stage?: string;
  /** An unattended stage's rules grant the whole call, so the host need not prompt. */
  readonly approved: boolean;
  /** For the model that must act on it; empty for `allow`. */
  readonly message: string;
  /** One for each effect, in order. */
  readonly findings: readonly Finding[];
  /** The finding behind the verdict. */
  readonly deciding?: Finding;
  /** Why the call could not be judged. */
  readonly fault?: Fault;
  /** The types of the agents above the caller, nearest first. */
  readonly ancestors: readonly string[];
}
