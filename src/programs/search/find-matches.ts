// What the tests of a find expression tell of the files that reach an action.
import { hole, joinAll, literal, textOf, type Word } from "../../model/word";
import type { RunContext } from "../spec/invocation";
import { beneath, kindOf } from "../spec/paths";
import { anchored, excludedNames, includedNames, type Search } from "../spec/sweeps";

export interface Facts {
  /** The file has one of these names. */
  readonly names?: readonly Word[];
  /** Some test other than its type leaves files out. */
  readonly narrowed?: boolean;
  readonly notFolder?: boolean;
  readonly isFolder?: boolean;
  /** It passed one of these tests. */
  readonly passed?: readonly NameTest[];
  /** It failed all of these. */
  readonly failed?: readonly NameTest[];
  /** Some test that is not among those also leaves files out. */
  readonly isLoose?: boolean;
}

/** `-name` or `-path`. */
interface NameTest {
  readonly isPath: boolean;
  readonly pattern: string;
}

interface Group {
  readonly outer: Facts;
  readonly isNegated: boolean;
  /** What holds at the end of each earlier `-o` branch. */
  alternatives?: Facts;
  /** An earlier branch that does not prune may keep a folder from a later `-prune`. */
  mayPassBy?: boolean;
}

/** More names or start points than this are not told apart, which bounds the number of inner commands. */
export const MAX_APART = 8;

/** Follows an expression from left to right. `facts` holds whenever the next primary is reached. */
export class Matches {
  facts: Facts = {};
  /** The folders that find does not enter. */
  readonly pruned: NameTest[] = [];
  private hasJustPruned = false;
  private isNegated = false;
  private readonly groups: Group[] = [{ outer: {}, isNegated: false }];

  /** What holds of a file for which the whole expression is true. */
  atEnd(): Facts {
    return either(this.groups[0]?.alternatives, this.facts);
  }

  operator(name: string): void {
    const group = this.groups.at(-1) as Group;
    if (name === "!" || name === "-not") this.isNegated = !this.isNegated;
    else if (name === "(") {
      if (this.isNegated) this.facts = { ...this.facts, isLoose: false };
      this.groups.push({ outer: this.facts, isNegated: this.isNegated });
      this.isNegated = false;
    } else if (name === ")" && this.groups.length > 1) {
      this.groups.pop();
      const inner = either(group.alternatives, this.facts);
      this.facts = group.isNegated ? { ...without(group.outer, inner), narrowed: true, isLoose: true } : inner;
    } else if (name === "-o" || name === "-or" || name === ",") {
      group.alternatives = name === "," ? undefined : either(group.alternatives, this.facts);
      group.mayPassBy ||= !this.hasJustPruned;
      this.facts = this.hasJustPruned && name !== "," ? without(group.outer, this.facts) : group.outer;
    }
  }

  primary(name: string, value: Word | undefined): void {
    const text = this.isNegated ? undefined : textOf(value);
    this.select(name, textOf(value));
    this.isNegated = false;
    if (name === "-type") this.facts = text === "f" ? { ...this.facts, notFolder: true } : this.facts;
    else if (name === "-name" && text) this.facts = { ...this.facts, narrowed: true, names: [namePattern(text)] };
    else if (!/^-(m(in|ax)depth|depth|xdev|print0?|true|delete)$/.test(name)) {
      this.facts = { ...this.facts, narrowed: true };
    }
  }

  private select(name: string, pattern: string | undefined): void {
    const { facts, isNegated } = this;
    const [, anyCase, kind] = /^-(i?)(name|path|wholename)$/.exec(name) ?? [];
    const test = kind && pattern ? { isPath: kind !== "name", pattern } : undefined;
    this.hasJustPruned = name === "-prune" && !isNegated;
    if (this.hasJustPruned) {
      const isReached =
        !facts.isLoose && !facts.notFolder && !this.groups.some((group) => group.mayPassBy || group.isNegated);
      if (isReached) this.pruned.push(...(facts.passed ?? []));
    } else if (test && isNegated) this.facts = { ...facts, failed: [...(facts.failed ?? []), test], isLoose: true };
    else if (test && !facts.passed)
      this.facts = { ...facts, passed: [test], isLoose: facts.isLoose || anyCase === "i" };
    else if (name === "-type" && pattern === "d" && !isNegated) this.facts = { ...facts, isFolder: true };
    else this.facts = { ...facts, isLoose: true };
  }
}

/** What holds of a file that failed the tests which `inner` adds to `outer`. */
function without(outer: Facts, inner: Facts): Facts {
  const isByNameAlone = !inner.isLoose && !inner.isFolder && !outer.passed;
  return isByNameAlone ? { ...outer, failed: [...(outer.failed ?? []), ...(inner.passed ?? [])] } : outer;
}

function either(left: Facts | undefined, right: Facts): Facts {
  if (!left) return right;
  const names = left.names && right.names && [...new Set([...left.names, ...right.names])];
  return {
    names: names && names.length <= MAX_APART ? names : undefined,
    narrowed: left.narrowed && right.narrowed,
    notFolder: left.notFolder && right.notFolder,
    isFolder: left.isFolder && right.isFolder,
    passed: left.passed && right.passed && [...new Set([...left.passed, ...right.passed])],
    failed: left.failed?.filter((test) => right.failed?.includes(test)),
    isLoose: left.isLoose || right.isLoose || left.isFolder !== right.isFolder,
  };
}

/** Keeps the text before the first wildcard and after the last. */
function namePattern(pattern: string): Word {
  const parts = pattern.split(/[*?[\]\\]/);
  return joinAll(parts.length === 1 ? parts : [parts[0] ?? "", hole("*", "name"), parts.at(-1) ?? ""]);
}

/** The paths that `{}` may stand for beneath one start point. `depth` is the hole for the folders between. */
export function matchedPaths(start: Word, { names }: Facts, depth: Word, runContext: RunContext): Word[] {
  if (kindOf(start, runContext) === "file") return [start];
  const deep = beneath(start, depth);
  if (!names) return [deep];
  // A file right under the start point has no folder for the hole to stand for.
  const direct = names.map((name) => beneath(start, name)).filter((path) => kindOf(path, runContext) !== "missing");
  return [...direct.filter((path) => textOf(path) !== undefined), ...names.map((name) => beneath(deep, name))];
}

/** The files beneath one start point that pass the tests. */
export function searchOf(folder: Word, facts: Facts, pruned: readonly NameTest[], isShallow: boolean): Search {
  const leftOut = ({ isPath, pattern }: NameTest): string[] => {
    if (!isPath) return excludedNames([literal(pattern)]);
    // The pattern for all that lies in a folder leaves out the folder.
    const path = pattern.replace(/\/\*$/, "/");
    const name = /^\*\/?([^/*]+\/?)$/.exec(path)?.[1];
    return name ? [name] : anchored(path, folder);
  };
  const included = (facts.passed ?? []).map(({ isPath, pattern }) => literal(isPath ? `/${pattern}` : pattern));
  const closed = pruned.flatMap(leftOut).filter((pattern) => !pattern.endsWith("/"));
  return {
    folder,
    finds: facts.isFolder ? "folders" : facts.notFolder ? "files" : undefined,
    sweep: {
      include: includedNames(included),
      exclude: [
        ...(facts.failed ?? []).flatMap(leftOut),
        ...closed.map((name) => `${name}/`),
        ...(isShallow ? ["*/"] : []),
      ],
      entersExcluded: true,
    },
  };
}
