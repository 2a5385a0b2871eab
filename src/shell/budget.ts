import { LIMITS, limitFault } from "../model/limits";

/** What one call may still spend. Running out is a fault, so it blocks. */
export class Budget {
  steps = 0;
  /** The steps spent in scripts since the last clause of the call itself. */
  scriptSteps = 0;
  private words = 0;
  private bytes = 0;
  private scripts = 0;

  step(): void {
    if (++this.steps > LIMITS.steps)
      throw limitFault(`limit of ${LIMITS.steps} commands, loops and functions included`);
  }

  nest(depth: number): number {
    if (depth >= LIMITS.nesting) throw limitFault(`nesting limit of ${LIMITS.nesting} levels`);
    return depth + 1;
  }

  spendWords(count: number): void {
    this.words += count;
    if (this.words > LIMITS.words) throw limitFault(`expansion limit of ${LIMITS.words} words or file names`);
  }

  spendText(length: number): void {
    this.bytes += length;
    if (this.bytes > LIMITS.expandedBytes) throw limitFault(`expansion limit of ${LIMITS.expandedBytes >> 20} MB`);
  }

  followScript(): void {
    if (++this.scripts > LIMITS.followedScripts)
      throw limitFault(`limit of ${LIMITS.followedScripts} followed scripts`);
  }
}
