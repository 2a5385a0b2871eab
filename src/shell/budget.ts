import { LIMITS, limitFault } from "../model/limits";
import { type Guess, literal } from "../model/word";

/** A long loop must not use up what a later `git push $flags` needs. */
const FIRST_GUESSES = 32;

/** What one call may still spend. Running out is a fault, except on guesses: their holes are still judged. */
export class Budget {
  steps = 0;
  /** The steps spent in scripts since the last clause of the call itself. */
  scriptSteps = 0;
  private guessedSteps = 0;
  private guesses = 0;
  private guessedPaths = 0;
  private words = 0;
  private bytes = 0;
  private scripts = 0;

  step(): void {
    if (++this.steps > LIMITS.steps)
      throw limitFault(`limit of ${LIMITS.steps} commands, loops and functions included`);
  }

  /** How many guesses at a command may still be walked. */
  get triesLeft(): number {
    const isOpen = this.guessedSteps < LIMITS.guessedSteps * 3;
    return Math.max(LIMITS.guessedSteps - this.guessedSteps, isOpen ? FIRST_GUESSES : 0);
  }

  /** Walks something for the sake of a guess. Its commands are not the call's, so they count apart. */
  guessing(walk: () => void): void {
    if (this.triesLeft === 0) return;
    const { steps, scriptSteps } = this;
    walk();
    this.guessedSteps += this.steps - steps + 1;
    this.steps = steps;
    this.scriptSteps = scriptSteps;
  }

  /** Makes a list of guesses, of at most as many as the call may still remember. */
  remember<Item>(make: (most: number) => Item[]): Item[] {
    const items = make(Math.max(Math.min(LIMITS.guesses, LIMITS.guesses * 5 - this.guesses), FIRST_GUESSES));
    this.guesses += items.length;
    return items;
  }

  /** Guesses for a counted run of values. */
  sequence(length: number, itemAt: (index: number) => string): Guess[] {
    return this.remember((most) =>
      Array.from({ length: Math.min(length, most) }, (_, index) => [literal(itemAt(index))]),
    );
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
