import type { Effect } from "../model/effect";
import type { Fault } from "../model/fault";
import type { Mode, Verdict } from "../model/verdict";
import type { Note } from "./agents/descent";
import type { Layer, Ruling } from "./layer";

/** A ruling, with what it is about and whose it is. */
export interface Finding extends Ruling {
  readonly effect: Effect;
  /** Absent when no layer has a view on the effect. */
  readonly layer?: Layer;
  /** It is allowed only because it happens in the sandbox. */
  readonly sandboxed?: boolean;
}

/** The command that must run in place of the call's. */
export interface Rewrite {
  readonly command: string;
  /** The decision for a host that cannot be made to run it, for the reason given as a clause. */
  refusal(obstacle: string): Decision;
}

export interface Decision {
  /** What enforcing gives, whatever the mode. */
  readonly verdict: Verdict;
  /** In `audit` mode the verdict is only logged. */
  readonly mode: Mode;
  readonly stage?: string;
  /** The conversation's stage is unattended and rules grant the whole call, so the host need not prompt. */
  readonly approved: boolean;
  /** It is allowed only in the sandbox. */
  readonly sandboxed?: boolean;
  /** Present unless the call starts the sandbox itself, or nothing is enforced. */
  readonly rewrite?: Rewrite;
  /** For the model that must act on it; empty for `allow`. */
  readonly message: string;
  /** The layers that bind the caller. */
  readonly layers: readonly Layer[];
  /** Every ruling of every layer on every effect. */
  readonly rulings: readonly Finding[];
  /** The weightiest ruling on each effect, in order. */
  readonly findings: readonly Finding[];
  /** The ruling behind the verdict. */
  readonly deciding?: Finding;
  /** Why the call could not be judged. */
  readonly fault?: Fault;
  /** The types of the agents above the caller, nearest first. */
  readonly ancestors: readonly string[];
  /** To be kept if the call is really made: an agent with limits is starting another. */
  readonly note?: Note;
}
