import type { Machine } from "../model/files";
import type { Specs } from "../programs/spec/format";

/**
 * How surely a rule matches an effect.
 * - `likely`: its words are there, in part of a value or as the arguments of an unknown program.
 * - `possible`: only a value that is not known until run time could make it match.
 */
export type Grade = "always" | "likely" | "possible" | "never";

/** What rules are read against. */
export interface MatchContext {
  /** Where path rules are anchored. */
  readonly root: string;
  /** Where the call is made, for the conditions of a tool that is no shell. Left out: the root. */
  readonly cwd?: string;
  readonly machine: Machine;
  readonly programs: Specs;
  /** The folder in which the host makes worktrees. Each of them is the project over again. */
  readonly worktrees?: string;
  /** What has been worked out during this request. */
  readonly memory?: Map<object, unknown>;
  /** Hears which exception or condition decided, as a sentence. */
  readonly note?: (sentence: string) => void;
}

/** Works a value out once for each request. A key must always stand for the same question. */
export function remembered<Key extends object, Value>(
  context: MatchContext,
  key: Key,
  compute: (key: Key, context: MatchContext) => Value,
): Value {
  const known = context.memory?.get(key);
  if (known !== undefined) return known as Value;
  const value = compute(key, context);
  context.memory?.set(key, value);
  return value;
}

const RANK: Readonly<Record<Grade, number>> = { never: 0, possible: 1, likely: 2, always: 3 };

export function surer(left: Grade, right: Grade): Grade {
  return RANK[right] > RANK[left] ? right : left;
}

export function weaker(left: Grade, right: Grade): Grade {
  return RANK[right] < RANK[left] ? right : left;
}

export function fires(grade: Grade): boolean {
  return grade === "always" || grade === "likely";
}
