import type { Effect, Origin, Wrapper } from "../model/effect";

/** Loops, branches and folders make the walk reach a clause many times, mostly with the same result. */
export function withoutRepeats(effects: readonly Effect[], isInSeveralFolders: boolean): readonly Effect[] {
  const firstVisits = new Map<string, Origin>();
  const revisited = new Set<string>();
  for (const { origin } of effects) {
    const first = firstVisits.get(origin.clause);
    if (!first) firstVisits.set(origin.clause, origin);
    else if (first !== origin || isInSeveralFolders) revisited.add(origin.clause);
  }
  if (revisited.size === 0) return effects;
  // Wrappers are told apart by identity, since an allow rule may vouch for one of two that look alike.
  const seen = new Map<readonly Wrapper[], Set<string>>();
  return effects.filter((effect) => {
    const { clause, via, denyOnly, script } = effect.origin;
    if (!revisited.has(clause)) return true;
    const keys = seen.get(via) ?? new Set();
    const key = `${denyOnly} ${script?.file} ${script?.line} ${JSON.stringify(identityOf(effect))} ${clause}`;
    const isNew = !keys.has(key);
    seen.set(via, keys.add(key));
    return isNew;
  });
}

function identityOf(effect: Effect): unknown {
  if (effect.kind !== "run") return { ...effect, origin: undefined };
  return [effect.role, effect.argv, effect.variables, effect.hints, effect.code, effect.canonical, effect.equivalents];
}
