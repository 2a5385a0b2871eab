import { LIMITS, limitFault } from "../model/limits";

/** A long loop must not use up what a later `git push $flags` needs. */
const FIRST_GUESSES = 32;

/** What one call may still spend. Running out is a fault, except on guesses: their holes are still judged. */
export class Budget {
  steps = 0;
  /** The steps spent in scripts since the last clause of the call itself. */
  scriptSteps = 0;
  private guessedSteps = 0;
  private guessedPaths = 0;
  private words = 0;
  private bytes = 0;
  private scripts = 0;

  step(): void {
    if (++this.steps > LIMITS.steps)
      throw limitFault(`limit of ${LIMITS.steps} commands, loops and functions included`);
  }

  /** Walks a command again for each guess, as far as the budget for guesses goes. These are no commands of the call. */
  tryEach<Guess>(guesses: readonly Guess[], walk: (guess: Guess) => void): void {
    for (const [index, guess] of guesses.entries()) {
      if (this.guessedSteps >= LIMITS.guessedSteps * (index < FIRST_GUESSES ? 10 : 1)) return;
      const { steps, scriptSteps } = this;
      walk(guess);
      this.guessedSteps += this.steps - steps + 1;
      Object.assign(this, { steps, scriptSteps });
    }
  }

  /** How many of a path's guesses may still become effects. */
  allowPaths(wanted: number): number {
    const allowed = Math.min(wanted, Math.max(LIMITS.guessedPaths - this.guessedPaths, FIRST_GUESSES));
    this.guessedPaths += allowed;
    return allowed;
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
