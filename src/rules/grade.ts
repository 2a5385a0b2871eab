import type { Grade } from "../judge/layer";
import type { Machine } from "../model/files";
import type { Specs } from "../programs/spec/format";

/** What rules are read against. */
export interface MatchContext {
  /** Where path rules are anchored. */
  readonly root: string;
  readonly machine: Machine;
  readonly programs: Specs;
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
