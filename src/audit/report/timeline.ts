import type { LogRecord } from "../log/record";
import { type Counts, count, noCounts } from "./summary";

const MAX_BARS = 72;

/** Each divides the next, so bars merge exactly. Past the last, the step doubles. */
const STEP_SECONDS = [1, 5, 10, 30, 60, 300, 600, 1800, 3600, 10_800, 21_600, 43_200, 86_400];

export interface Bar extends Counts {
  /** Milliseconds since 1970. */
  readonly start: number;
}

/** Counts calls in equal spans of time, which widen as needed, so that there are never many. */
export class Timeline {
  stepSeconds = 1;
  private spans = new Map<number, Counts>();
  private first = Infinity;
  private last = -Infinity;

  add({ time, verdict }: LogRecord): void {
    const second = Math.floor(Date.parse(time) / 1000);
    if (Number.isNaN(second)) return;
    this.first = Math.min(this.first, second);
    this.last = Math.max(this.last, second);
    while (this.barCount() > MAX_BARS) this.widen();
    count(this.spanAt(second), verdict);
  }

  /** Quiet spans too, oldest first. */
  bars(): Bar[] {
    return Array.from({ length: this.spans.size === 0 ? 0 : this.barCount() }, (_, index) => {
      const start = this.startOf(this.first) + index * this.stepSeconds;
      return { start: start * 1000, ...(this.spans.get(start) ?? noCounts()) };
    });
  }

  private startOf(second: number): number {
    return Math.floor(second / this.stepSeconds) * this.stepSeconds;
  }

  private barCount(): number {
    return (this.startOf(this.last) - this.startOf(this.first)) / this.stepSeconds + 1;
  }

  private spanAt(second: number): Counts {
    const counts = this.spans.get(this.startOf(second)) ?? noCounts();
    this.spans.set(this.startOf(second), counts);
    return counts;
  }

  private widen(): void {
    const narrow = this.spans;
    this.stepSeconds = STEP_SECONDS.find((step) => step > this.stepSeconds) ?? this.stepSeconds * 2;
    this.spans = new Map();
    for (const [start, counts] of narrow) {
      for (const verdict of ["allow", "ask", "deny"] as const) count(this.spanAt(start), verdict, counts[verdict]);
    }
  }
}
