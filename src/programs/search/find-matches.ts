// What the tests of a find expression tell of the files that reach an action.
import { hole, joinAll, textOf, type Word } from "../../model/word";
import type { Surroundings } from "../spec/invocation";
import { beneath, kindOf } from "../spec/paths";

export interface Facts {
  /** The file has one of these names. */
  readonly names?: readonly Word[];
  /** Some test other than its type leaves files out. */
  readonly narrowed?: boolean;
  readonly notFolder?: boolean;
}

interface Group {
  readonly outer: Facts;
  readonly isNegated: boolean;
  /** What holds at the end of each earlier `-o` branch. */
  alternatives?: Facts;
}

/** More names or start points than this are not told apart, which bounds the number of inner commands. */
export const MAX_APART = 8;

/** Follows an expression from left to right. `facts` holds whenever the next primary is reached. */
export class Matches {
  facts: Facts = {};
  private isNegated = false;
  private readonly groups: Group[] = [{ outer: {}, isNegated: false }];

  operator(name: string): void {
    const group = this.groups.at(-1) as Group;
    if (name === "!" || name === "-not") this.isNegated = !this.isNegated;
    else if (name === "(") {
      this.groups.push({ outer: this.facts, isNegated: this.isNegated });
      this.isNegated = false;
    } else if (name === ")" && this.groups.length > 1) {
      this.groups.pop();
      this.facts = group.isNegated ? { ...group.outer, narrowed: true } : either(group.alternatives, this.facts);
    } else if (name === "-o" || name === "-or" || name === ",") {
      group.alternatives = name === "," ? undefined : either(group.alternatives, this.facts);
      this.facts = group.outer;
    }
  }

  primary(name: string, value: Word | undefined): void {
    const text = this.isNegated ? undefined : textOf(value);
    this.isNegated = false;
    if (name === "-type") this.facts = text === "f" ? { ...this.facts, notFolder: true } : this.facts;
    else if (name === "-name" && text) this.facts = { ...this.facts, narrowed: true, names: [namePattern(text)] };
    else if (!/^-(m(in|ax)depth|depth|xdev|print0?|true|delete)$/.test(name)) {
      this.facts = { ...this.facts, narrowed: true };
    }
  }
}

function either(left: Facts | undefined, right: Facts): Facts {
  if (!left) return right;
  const names = left.names && right.names && [...new Set([...left.names, ...right.names])];
  return {
    names: names && names.length <= MAX_APART ? names : undefined,
    narrowed: left.narrowed && right.narrowed,
    notFolder: left.notFolder && right.notFolder,
  };
}

/** Keeps the text before the first wildcard and after the last. */
function namePattern(pattern: string): Word {
  const parts = pattern.split(/[*?[\]\\]/);
  return joinAll(parts.length === 1 ? parts : [parts[0] ?? "", hole("*", "name"), parts.at(-1) ?? ""]);
}

/** The paths that `{}` may stand for beneath one start point. `depth` is the hole for the folders between. */
export function matchedPaths(start: Word, { names }: Facts, depth: Word, surroundings: Surroundings): Word[] {
  if (kindOf(start, surroundings) === "file") return [start];
  const deep = beneath(start, depth);
  if (!names) return [deep];
  // A file right under the start point has no folder for the hole to stand for.
  const direct = names.map((name) => beneath(start, name)).filter((path) => kindOf(path, surroundings) !== "missing");
  return [...direct.filter((path) => textOf(path) !== undefined), ...names.map((name) => beneath(deep, name))];
}
