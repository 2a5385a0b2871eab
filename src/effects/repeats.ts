import type { CommandState, Effect, Origin, Wrapper } from "../model/effect";
import { StartingState } from "./states";

/**
 * Loops, branches and folders make the walk reach a clause many times, mostly with the same result. The first such
 * effect stays, and gains the states of the others.
 */
export function withoutRepeats(effects: readonly Effect[]): readonly Effect[] {
  const revisited = revisitedClauses(effects);
  if (revisited.size === 0) return effects;
  // Wrappers are told apart by identity, since an allow rule may vouch for one of two that look alike.
  const seen = new Map<readonly Wrapper[], Map<string, Origin>>();
  const known = new Map<Origin, Set<string>>();
  return effects.filter((effect) => {
    const { clause, via, denyOnly, script, span } = effect.origin;
    if (!revisited.has(clause)) return true;
    const firsts = seen.get(via) ?? new Map<string, Origin>();
    seen.set(via, firsts);
    const key = `${denyOnly} ${span?.start} ${script?.file} ${script?.line} ${identityOf(effect)} ${clause}`;
    const first = firsts.get(key);
    if (first) addStates(first, effect.origin, known);
    else firsts.set(key, effect.origin);
    return !first;
  });
}

/** The clauses in which two visits gave an effect of one kind. */
function revisitedClauses(effects: readonly Effect[]): Set<string> {
  const visits = new Map<string, Partial<Record<Effect["kind"], Origin>>>();
  const revisited = new Set<string>();
  for (const { kind, origin } of effects) {
    const firsts = visits.get(origin.clause) ?? {};
    firsts[kind] ??= origin;
    if (firsts[kind] !== origin) revisited.add(origin.clause);
    visits.set(origin.clause, firsts);
  }
  return revisited;
}

function addStates(first: Origin, repeat: Origin, known: Map<Origin, Set<string>>): void {
  if (!first.states || first.states === repeat.states) return;
  const keyOf = (state: CommandState): string => (state instanceof StartingState ? state.key : "");
  const keys = known.get(first) ?? new Set(first.states.map(keyOf));
  known.set(first, keys);
  for (const state of repeat.states ?? []) {
    const key = keyOf(state);
    // The list was made for this one visit, and nothing outside has seen it yet.
    if (!keys.has(key)) (first.states as CommandState[]).push(state);
    keys.add(key);
  }
}

/** What a rule could tell apart. A reading follows from the words, and a hole's guesses have effects of their own. */
const UNCOMPARED: ReadonlySet<string> = new Set(["origin", "reading", "guesses", "run"]);

function identityOf(effect: Effect): string {
  const guesses = effect.kind === "read" || effect.kind === "write" ? effect.guesses : undefined;
  return `${JSON.stringify(effect, (key, value) => (UNCOMPARED.has(key) ? undefined : value))} ${guesses}`;
}
