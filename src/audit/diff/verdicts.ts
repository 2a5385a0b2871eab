import { decide } from "../../judge/decide";
import type { Setting } from "../../judge/setting";
import type { Call } from "../../model/call";
import { isStricter, type Verdict } from "../../model/verdict";
import type { Example } from "../../policy/policy";
import { callFor } from "../../rules/calls";
import { callText, shorten } from "../log/describe";
import { recordOf } from "../log/record";
import { pickedStage, type Rejudged, recordFor, settingFor } from "../replay/rejudge";
import type { Direction } from "./changes";

/** Past so many different calls, further ones are only counted. */
const MAX_LISTED = 1000;
const CALL_LENGTH = 300;

export interface StagedExample {
  readonly example: Example;
  /** Absent for a file's own examples, which run with no stage. */
  readonly stage?: string;
}

export interface ChangedVerdict {
  readonly direction: Direction;
  readonly from: "example" | "log";
  readonly stage?: string;
  readonly agent?: string;
  readonly call: string;
  readonly before: Verdict;
  readonly after: Verdict;
  calls: number;
}

/** Judges calls by two policies, and keeps those whose verdict differs. */
export class VerdictChanges {
  readonly totals = { examples: 0, logged: 0, looser: 0, stricter: 0 };
  private readonly changed = new Map<string, ChangedVerdict>();

  constructor(
    private readonly before: Setting,
    private readonly after: Setting,
  ) {}

  /** Those of both policies, since a change may drop the example that it breaks. Each call is judged once. */
  addExamples(examples: readonly StagedExample[]): void {
    const keyOf = ({ example: { tool, subject, agent }, stage }: StagedExample): string =>
      JSON.stringify([tool, subject, agent, stage]);
    for (const example of new Map(examples.map((one) => [keyOf(one), one])).values()) this.addExample(example);
  }

  private addExample({ example: { tool, subject, agent }, stage }: StagedExample): void {
    if (!this.haveBoth(stage)) return;
    const { root } = this.after;
    const call = callFor(tool, subject, { cwd: root, agentType: agent, ancestors: [] });
    const decideIn = (setting: Setting): ReturnType<typeof decide> =>
      decide(call, { ...setting, stage: stage === undefined ? undefined : setting.policy.stage(stage) });
    const decision = decideIn(this.after);
    const text = (): string => callText(recordOf({ root, call, event: "", decision, milliseconds: 0 }, ""));
    this.totals.examples++;
    this.note("example", call, stage, [decideIn(this.before).verdict, decision.verdict], text);
  }

  /** `result` is the call as the later policy judges it. */
  addLogged(result: Rejudged): void {
    const { past, call, decision } = result;
    if (!this.haveBoth(pickedStage(past))) return;
    const { verdict } = decide(call, settingFor(past, this.before, false));
    this.totals.logged++;
    this.note("log", call, decision.stage, [verdict, decision.verdict], () => callText(recordFor(result)));
  }

  /** The looser ones first, then the commonest. */
  list(): ChangedVerdict[] {
    const rank = ({ direction }: ChangedVerdict): number => (direction === "looser" ? 0 : 1);
    return [...this.changed.values()].sort((left, right) => rank(left) - rank(right) || right.calls - left.calls);
  }

  /** A call in a stage that one policy lacks has nothing to be compared with. */
  private haveBoth(stage: string | undefined): boolean {
    return stage === undefined || [this.before, this.after].every(({ policy }) => policy.stageNames.includes(stage));
  }

  private note(
    from: ChangedVerdict["from"],
    { agentType: agent }: Call,
    stage: string | undefined,
    [before, after]: readonly [Verdict, Verdict],
    text: () => string,
  ): void {
    if (before === after) return;
    const direction = isStricter(before, after) ? "looser" : "stricter";
    const change = { direction, from, stage, agent, call: shorten(text(), CALL_LENGTH), before, after } as const;
    const key = JSON.stringify(change);
    const known = this.changed.get(key) ?? { ...change, calls: 0 };
    known.calls++;
    this.totals[direction]++;
    if (this.changed.size < MAX_LISTED) this.changed.set(key, known);
  }
}
