// `git switch` changes the disk, so unlike the rest of the shell's state its result outlives a subshell.
import { flatten, type Word } from "../model/word";

/** The branch that the call has switched each work tree to, by its root. An empty word is a detached HEAD. */
export type Checkout = ReadonlyMap<string, Word>;

/** Stands for every work tree that is not listed, once it is not known which one was switched. */
export const ANY_WORK_TREE = "*";

export const UNTOUCHED: Checkout = new Map();

export const LOST: Checkout = new Map([[ANY_WORK_TREE, [{ source: "<branch>", shape: "operand", many: false }]]]);

const MAX_CHECKOUTS = 8;

/** What is possible on either of two paths. Gives `ours` itself if it already covers both. */
export function joinCheckouts(ours: readonly Checkout[], theirs: readonly Checkout[]): readonly Checkout[] {
  if (ours === theirs || ours.includes(LOST)) return ours;
  const joined = [...ours];
  for (const checkout of theirs) if (!joined.some((other) => isSame(other, checkout))) joined.push(checkout);
  if (joined.length === ours.length) return ours;
  return joined.length > MAX_CHECKOUTS ? [LOST] : joined;
}

function isSame(left: Checkout, right: Checkout): boolean {
  const agrees = ([root, branch]: [string, Word]): boolean =>
    right.has(root) && flatten(right.get(root) ?? []) === flatten(branch);
  return left === right || (left.size === right.size && [...left].every(agrees));
}
