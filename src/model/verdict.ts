export type Verdict = "allow" | "ask" | "deny";

export type Mode = "enforce" | "audit";

const SEVERITY: Record<Verdict, number> = { allow: 0, ask: 1, deny: 2 };

export function isStricter(verdict: Verdict, than: Verdict): boolean {
  return SEVERITY[verdict] > SEVERITY[than];
}

export function strictest(left: Verdict, right: Verdict): Verdict {
  return isStricter(right, left) ? right : left;
}
