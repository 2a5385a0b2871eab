import type { PathEffect } from "../../model/effect";
import { baseName, bothSpellings, isWithin, parentOf, realPath, resolvePath } from "../../model/path";
import { matchesWildcard } from "../../model/wildcard";
import { flatten, HOLE_MARK, holesOf, prefixOf, type Word } from "../../model/word";
import { type Grade, type MatchContext, surer } from "../grade";
import type { RuleOf } from "../rule";
import type { PathPattern } from "./pattern";

type PathRule = RuleOf<"path">;

/** A pattern, and where its folder is on this machine. */
interface Placed {
  readonly pattern: PathPattern;
  readonly bases: readonly string[];
}

function anchorOf({ pattern, source }: PathRule, { root, machine }: MatchContext): string {
  return { disk: "/", home: machine.home, source: source.anchor ?? root, project: root }[pattern.anchor];
}

function baseOf(rule: PathRule, context: MatchContext): string {
  return resolvePath(anchorOf(rule, context), `./${rule.pattern.folder}`);
}

function placeDeny(rule: PathRule, context: MatchContext): Placed {
  return { pattern: rule.pattern, bases: bothSpellings(baseOf(rule, context), context.machine.files) };
}

/** Under `Edit(docs/**)` an agent could make `docs` a link to `src`, so a grant does not follow its last name. */
function placeGrant(rule: PathRule, context: MatchContext): Placed {
  const base = baseOf(rule, context);
  const parent = parentOf(base);
  if (base === anchorOf(rule, context) || parent === "/") return placeDeny(rule, context);
  const bases = [resolvePath(realPath(parent, context.machine.files) ?? parent, baseName(base))];
  return { pattern: rule.pattern, bases };
}

function matches({ pattern, bases }: Placed, path: string): boolean {
  return bases.some((base) => isWithin(path, base) && pattern.matches(path.slice(base === "/" ? 1 : base.length + 1)));
}

/** A path in one of the host's worktrees also counts as the same path in the project. */
function spellings(path: string, { root, worktrees }: MatchContext): string[] {
  const end = worktrees !== undefined && isWithin(path, worktrees) ? path.indexOf("/", worktrees.length + 1) : -1;
  return end < 0 ? [path] : [path, root + path.slice(end)];
}

/** Deny on either spelling. */
export function gradePath(rule: PathRule, effect: PathEffect, context: MatchContext): Grade {
  const placed = placeDeny(rule, context);
  const spelled = gradeSpelling(placed, effect.path, effect, context);
  const grade =
    effect.real === effect.path ? spelled : surer(spelled, gradeSpelling(placed, effect.real, effect, context));
  // `cat "$file"` might read anything, and everyday work is full of it, so a read needs evidence.
  return effect.kind === "read" && grade === "possible" ? "never" : grade;
}

function gradeSpelling(placed: Placed, word: Word, { tree }: PathEffect, context: MatchContext): Grade {
  const text = flatten(word);
  if (!text.startsWith("/")) {
    // `"$dir/.env"`: the text after the unknown folder decides, if the rule does not match just anything there.
    const rest = resolvePath(context.root, `./${text.slice(text.indexOf("/") + 1)}`);
    const decides = text.includes("/") && matches(placed, rest) && !matches(placed, `${context.root}/${HOLE_MARK}`);
    return decides ? "likely" : "possible";
  }
  const paths = spellings(text, context);
  for (const path of paths) if (matches(placed, path)) return word.length === 1 ? "always" : "likely";
  if (word.length === 1 && !tree) return "never";
  const holes = holesOf(word);
  if (tree && paths.some((path) => placed.bases.some((base) => isWithin(base, path)))) return "likely";
  if (!staysBeneath(word)) return "possible";
  const known = holes.length === 0 ? text : prefixOf(word).replace(/\/[^/]*$/, "") || "/";
  const mayMeet = (base: string): boolean => isWithin(known, base) || (holes.length > 0 && mayReach(word, base, tree));
  return placed.bases.some(mayMeet) ? "possible" : "never";
}

/** Whether some value of the holes puts the path in a folder that lies deeper than its literal start. */
function mayReach(word: Word, folder: string, tree: boolean): boolean {
  if (!holesOf(word).every(({ oneLevel }) => oneLevel)) return folder.startsWith(prefixOf(word));
  const outline = flatten(word).replaceAll(HOLE_MARK, "*").split("/");
  const names = folder.split("/");
  return (
    (tree || outline.length >= names.length) && names.every((name, at) => matchesWildcard(outline[at] ?? "*", name))
  );
}

/** Whether no hole can lead out of the folder before it, as `docs/$x` can with `x=../src`. */
function staysBeneath(word: Word): boolean {
  const holes = holesOf(word);
  return (
    holes.length === 0 ||
    (holes.every(({ shape }) => shape === "name" || shape === "number") && !/\/\.\.(\/|$)/.test(flatten(word)))
  );
}

/** Allow on the real path, and only if every value of its holes would match. */
export function grantsPath(rule: PathRule, { real }: PathEffect, context: MatchContext): boolean {
  const text = flatten(real);
  if (!text.startsWith("/") || !staysBeneath(real)) return false;
  const placed = placeGrant(rule, context);
  return spellings(text, context).some((path) => matches(placed, path));
}
