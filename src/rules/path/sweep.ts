// Whether a search or a copy of a folder would really open a file that a Read rule names.

import { walkSweep } from "../../effects/sweep";
import type { PathEffect, Sweep } from "../../model/effect";
import { baseName, isWithin } from "../../model/path";
import { matchesWildcard } from "../../model/wildcard";
import { HOLE_MARK, textOf, unflatten } from "../../model/word";
import { gradeValue } from "../glob";
import type { MatchContext } from "../grade";
import type { Rule } from "../rule";
import { type Placed, placesDenied, spellings, takesIn } from "./match";
import { foldPath } from "./pattern";

/** Beyond so many, leaving files out by name is no advice. */
const MAX_NAMES = 8;

export interface Swept {
  readonly rule: Rule;
  /** A denied file that would be opened. Absent when the folder is too large to tell. */
  readonly file?: string;
  /** Globs for the names that the command must leave out. Empty when they are too many. */
  readonly names: readonly string[];
}

interface Sought {
  readonly rule: Rule;
  readonly placed: Placed;
}

type IsDenied = (rule: Rule, path: string) => boolean;

/** `isDenied` has the last word on a file that a rule's path matches. */
export function sweep(
  rules: readonly Rule[],
  effect: PathEffect,
  isDenied: IsDenied,
  context: MatchContext,
): Swept | undefined {
  const folder = textOf(effect.real);
  if (!effect.sweep || folder === undefined || context.machine.files.kind(folder) !== "folder") return undefined;
  const sought = rules
    // The client keeps the files of its own rules out of its own search tool.
    .filter(({ source }) => source.dialect !== "native" || effect.tool === undefined)
    .flatMap((rule) =>
      rule.kind === "path" && rule.access === "read"
        ? placesDenied(rule, context).map((placed) => ({ rule, placed }))
        : [],
    );
  return search(sought, folder, effect.sweep, isDenied, context);
}

function search(
  sought: readonly Sought[],
  top: string,
  how: Sweep,
  isDenied: IsDenied,
  context: MatchContext,
): Swept | undefined {
  const folded = (path: string): string[] => spellings(path, context).map(foldPath);
  const meets = ({ placed }: Sought, folder: string): boolean =>
    placed.bases.some((base) => isWithin(base, folder) || isWithin(folder, base));
  const near = sought.filter((each) => folded(top).some((folder) => meets(each, folder)));
  // A link may lead anywhere.
  const wanted = how.followsLinks ? sought : near;
  if (wanted.length === 0) return undefined;
  let first: Swept | undefined;
  const names = new Set<string>();
  const outlines = [...new Set(wanted.flatMap(({ placed }) => nameOutlines(placed)))];
  const isNamed = (name: string): boolean => outlines.some((outline) => matchesWildcard(outline, name));
  const isWhole = walkSweep(top, how, context.machine, {
    enters: (folder) =>
      how.followsLinks === true || folded(folder).some((path) => wanted.some((each) => meets(each, path))),
    // A rule takes a file in by its name, or by that of a folder above it.
    isSuspect: (name) => isNamed(foldPath(name)),
    visit(path, real, isOpened) {
      const paths = path === real ? folded(path) : [...folded(path), ...folded(real)];
      const hit = wanted.find(
        ({ rule, placed }) => paths.some((each) => takesIn(placed, each)) && isOpened() && isDenied(rule, real),
      );
      if (!hit) return true;
      first ??= { rule: hit.rule, file: path, names: [] };
      return names.add(baseName(path)).size <= MAX_NAMES;
    },
  });
  if (first) return { ...first, names: names.size > MAX_NAMES ? [] : [...names] };
  if (isWhole) return undefined;
  // Too large to walk. The names alone must show that nothing denied is opened.
  const open = near.filter((each) => !isRuledOut(each, how) && isDenied(each.rule, `${top}/${lastName(each.placed)}`));
  if (open.length < wanted.length) return search(open, top, how, isDenied, context);
  const [doubtful] = open;
  return doubtful && { rule: doubtful.rule, names: [...new Set(open.map(({ placed }) => lastName(placed)))] };
}

/** Wildcards that the last name of whatever a rule names must match. */
function nameOutlines({ pattern, bases }: Placed): string[] {
  if (pattern.glob === "") return bases.map((base) => baseName(base) || "*");
  return [baseName(foldPath(pattern.glob).replace(/.*\}|\\.|\?|\[.*\]/gs, "*"))];
}

function lastName({ pattern }: Placed): string {
  return baseName(pattern.glob || pattern.folder);
}

function isRuledOut({ placed }: Sought, { include, exclude }: Sweep): boolean {
  const name = lastName(placed);
  if (placed.pattern.glob === "" || /[?[{\\]/.test(name)) return false;
  const shape = unflatten(name.replaceAll("*", HOLE_MARK));
  const misses = (glob: string): boolean =>
    !/[?[{\\]/.test(glob) && gradeValue(baseName(glob), shape, true) === "never";
  return exclude.some((glob) => matchesWildcard(glob, name)) || (include.length > 0 && include.every(misses));
}
