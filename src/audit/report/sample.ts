import type { Verdict } from "../../model/verdict";
import { callText, causeOf, descentOf, passageOf, shorten } from "../log/describe";
import type { LogRecord } from "../log/record";

/** Each verdict has its own room, so that a flood of allowed calls pushes no denial off the page. */
const ROWS: Readonly<Record<Verdict, number>> = { deny: 2000, ask: 500, allow: 1500 };
const CALL_LENGTH = 400;
const DETAIL_LENGTH = 160;

export interface Row {
  /** Milliseconds since 1970; 0 when unknown. */
  readonly time: number;
  readonly verdict: Verdict;
  readonly stage: string;
  readonly agent: string;
  readonly call: string;
  readonly cause: string;
  readonly layer: string;
}

/** The calls that the page's table lists: the newest of each verdict. */
export class Sample {
  private readonly kept: Record<Verdict, Row[]> = { deny: [], ask: [], allow: [] };

  add(record: LogRecord): void {
    const { verdict } = record;
    const size = this.kept[verdict].push({
      time: Date.parse(record.time) || 0,
      verdict,
      stage: shorten(record.stage ?? "none", DETAIL_LENGTH),
      agent: shorten(descentOf(record), DETAIL_LENGTH),
      call: shorten(callText(record), CALL_LENGTH),
      cause: shorten(verdict === "allow" ? (passageOf(record) ?? record.rule ?? "") : causeOf(record), DETAIL_LENGTH),
      layer: verdict === "allow" ? "" : shorten(record.layer ?? "", DETAIL_LENGTH),
    });
    if (size > 1.5 * ROWS[verdict]) this.kept[verdict] = this.newest(verdict);
  }

  /** Newest first. */
  rows(): Row[] {
    return [...this.newest("allow"), ...this.newest("ask"), ...this.newest("deny")].sort(byTime).reverse();
  }

  private newest(verdict: Verdict): Row[] {
    return this.kept[verdict].sort(byTime).slice(-ROWS[verdict]);
  }
}

function byTime(left: Row, right: Row): number {
  return left.time - right.time;
}
