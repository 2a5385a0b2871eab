import type { Decision } from "../../judge/decision";
import type { Call } from "../../model/call";
import type { Example } from "../../policy/policy";
import { callFor } from "../../rules/calls";
import { callText, shorten } from "../log/describe";
import { recordOf } from "../log/record";
import { type Judges, judgeFor, pickedStage, type Rejudged, recordFor } from "../replay/rejudge";
import type { Direction } from "./changes";

/** Past so many different calls, further ones are only counted. */
const MAX_LISTED = 1000;
const CALL_LENGTH = 300;

/** Loosest first. */
const RESULTS = ["allow", "sandboxed", "ask", "deny"] as const;

type Result = (typeof RESULTS)[number];

function resultOf({ verdict, sandboxed }: Decision): Result {
  return sandboxed ? "sandboxed" : verdict;
}

export interface StagedExample {
  readonly example: Example;
  /** Absent for a file's own examples. */
  readonly stage?: string;
}

export interface ChangedVerdict {
  readonly direction: Direction;
  readonly from: "example" | "log";
  readonly stage?: string;
  readonly agent?: string;
  readonly call: string;
  readonly before: Result;
  readonly after: Result;
  calls: number;
}

/** Judges calls by two policies, and keeps those whose verdict differs. */
export class VerdictChanges {
  readonly totals = { examples: 0, logged: 0, looser: 0, stricter: 0 };
  private readonly changed = new Map<string, ChangedVerdict>();

  constructor(
    private readonly before: Judges,
    private readonly after: Judges,
  ) {}

  /** Those of both policies, since a change may drop the example that it breaks. Each call is judged once. */
  addExamples(examples: readonly StagedExample[]): void {
    const keyOf = ({ example: { tool, subject, agent }, stage }: StagedExample): string =>
      JSON.stringify([tool, subject, agent, stage]);
    for (const example of new Map(examples.map((one) => [keyOf(one), one])).values()) this.addExample(example);
  }

  private addExample({ example: { tool, subject, agent }, stage }: StagedExample): void {
    if (!this.haveBoth(stage)) return;
    const { root } = this.after.active;
    const call = callFor(tool, subject, { cwd: root, agentType: agent, ancestors: [] });
    const decision = this.after.in(stage).decide(call);
    const text = (): string => callText(recordOf({ root, call, event: "", decision, milliseconds: 0 }, ""));
    this.totals.examples++;
    this.note("example", call, [this.before.in(stage).decide(call), decision], text);
  }

  /** `result` is the call as the later policy judges it. */
  addLogged(result: Rejudged): void {
    const { past, call, decision } = result;
    if (!this.haveBoth(pickedStage(past))) return;
    this.totals.logged++;
    this.note("log", call, [judgeFor(past, this.before, false).decide(call), decision], () =>
      callText(recordFor(result)),
    );
  }

  /** The looser ones first, then the commonest. */
  list(): ChangedVerdict[] {
    const rank = ({ direction }: ChangedVerdict): number => (direction === "looser" ? 0 : 1);
    return [...this.changed.values()].sort((left, right) => rank(left) - rank(right) || right.calls - left.calls);
  }

  /** A call in a stage that one policy lacks has nothing to be compared with. */
  private haveBoth(stage: string | undefined): boolean {
    return (
      stage === undefined || [this.before, this.after].every(({ active }) => active.policy.stageNames.includes(stage))
    );
  }

  private note(
    from: ChangedVerdict["from"],
    { agentType: agent }: Call,
    [earlier, later]: readonly [Decision, Decision],
    text: () => string,
  ): void {
    const [before, after, { stage }] = [resultOf(earlier), resultOf(later), later];
    if (before === after) return;
    const direction = RESULTS.indexOf(before) > RESULTS.indexOf(after) ? "looser" : "stricter";
    const change = { direction, from, stage, agent, call: shorten(text(), CALL_LENGTH), before, after } as const;
    const key = JSON.stringify(change);
    const known = this.changed.get(key) ?? { ...change, calls: 0 };
    known.calls++;
    this.totals[direction]++;
    if (this.changed.size < MAX_LISTED) this.changed.set(key, known);
  }
}
