import type { CommandState, Effect, Origin, Wrapper } from "../model/effect";
import { type Hole, textOf, type Word } from "../model/word";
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
    const key = `${denyOnly} ${span?.start} ${script?.file} ${script?.line} ${JSON.stringify(identityOf(effect))} ${clause}`;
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
  const keyOfState = (state: CommandState): string => (state instanceof StartingState ? state.key : "");
  const keys = known.get(first) ?? new Set(first.states.map(keyOfState));
  known.set(first, keys);
  for (const state of repeat.states ?? []) {
    const key = keyOfState(state);
    // The list was made for this one visit, and nothing outside has seen it yet.
    if (!keys.has(key)) (first.states as CommandState[]).push(state);
    keys.add(key);
  }
}

/** What a rule could tell apart. The rest of a command's effect follows from its words. */
function identityOf(effect: Effect): unknown[] {
  switch (effect.kind) {
    case "run": {
      const { role, argv, variables, hints, code, equivalents, amountsTo, publishes, rehearses, access, targets } =
        effect;
      const also = equivalents.map(({ program, options, positionals }) => [
        [program, ...positionals.map(({ word }) => word)].map(keyOf),
        options.map(({ names, value = [] }) => [names[0], keyOf(value)]),
      ]);
      const words = [...argv, access ?? [], ...(targets ?? [])].map(keyOf);
      return [role, words, variables, hints, code, also, amountsTo?.map(identityOf), publishes, rehearses];
    }
    case "read":
    case "write": {
      const { kind, path, real, tree, program, sweep, mentioned, isPlainChange, temporary, guesses } = effect;
      return [kind, keyOf(path), keyOf(real), tree, program, sweep, mentioned, isPlainChange, temporary, guesses];
    }
    case "push":
      return [effect.kind, keyOf(effect.branch), effect.deletes];
    case "network":
      return [effect.kind, keyOf(effect.host), effect.plain];
    case "unknown":
      return [effect.reason, keyOf(effect.variable?.value ?? [])];
    case "tool":
      return [effect.name, effect.subject];
  }
}

/** A hole's guesses are left out, since they have effects of their own. */
function keyOf(word: Word): string {
  const show = ({ source, shape, many, oneLevel, plain }: Hole): string =>
    `\0${[source, shape, many, oneLevel, plain]}\0`;
  return textOf(word) ?? word.map((piece) => (typeof piece === "string" ? piece : show(piece))).join("");
}
