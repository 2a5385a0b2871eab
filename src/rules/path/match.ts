import type { PathEffect } from "../../model/effect";
import { baseName, bothSpellings, isWithin, parentOf, realPath, resolvePath } from "../../model/path";
import { matchesWildcard } from "../../model/wildcard";
import { flatten, HOLE_MARK, holesOf, holesStayBeneath, literal, prefixOf, textOf, type Word } from "../../model/word";
import { type Grade, type MatchContext, remembered, surer } from "../grade";
import type { RuleOf } from "../rule";
import { foldPath, type PathPattern, pathPattern } from "./pattern";

type PathRule = RuleOf<"path">;

/** A pattern, and where its folder is on this machine. */
export interface Placed {
  readonly pattern: PathPattern;
  /** For a deny they are folded, as the paths that it is shown must be. */
  readonly bases: readonly string[];
  readonly test: (relative: string) => boolean;
}

function anchorOf(pattern: PathPattern, anchor: string | undefined, { root, machine }: MatchContext): string {
  return { disk: "/", home: machine.home, source: anchor ?? root, project: root }[pattern.anchor];
}

export function basesOf(pattern: PathPattern, anchor: string | undefined, context: MatchContext): string[] {
  return bothSpellings(resolvePath(anchorOf(pattern, anchor, context), `./${pattern.folder}`), context.machine.files);
}

function placeDeny(pattern: PathPattern, anchor: string | undefined, context: MatchContext): Placed {
  return { pattern, bases: basesOf(pattern, anchor, context).map(foldPath), test: pattern.matchesFolded };
}

/** Each reading of a deny or ask rule, placed on this machine. */
export function placesDenied(rule: PathRule, context: MatchContext): Placed[] {
  return remembered(context, rule, placeReadings);
}

function placeReadings({ pattern, wider, source }: PathRule, context: MatchContext): Placed[] {
  return (wider ? [pattern, wider] : [pattern]).map((each) => placeDeny(each, source.anchor, context));
}

/** Under `Edit(docs/**)` an agent could make `docs` a link to `src`, so a grant does not follow its last name. */
function placeGrant({ pattern, source }: PathRule, context: MatchContext): Placed {
  const bases = basesOf(pattern, source.anchor, context);
  const [base = "/"] = bases;
  const parent = parentOf(base);
  const isFixed = base === anchorOf(pattern, source.anchor, context) || parent === "/";
  const kept = isFixed ? bases : [resolvePath(realPath(parent, context.machine.files) ?? parent, baseName(base))];
  return { pattern, bases: kept.map((each) => each.normalize()), test: pattern.matches };
}

export function takesIn({ bases, test }: Placed, path: string): boolean {
  for (const base of bases)
    if (isWithin(path, base) && test(path.slice(base === "/" ? 1 : base.length + 1))) return true;
  return false;
}

function takesInAny(placed: Placed, paths: readonly string[]): boolean {
  return paths.some((path) => takesIn(placed, foldPath(path)));
}

/** A path in one of the host's worktrees also counts as the same path in the project. */
export function spellings(path: string, { root, worktrees }: MatchContext): string[] {
  const end = worktrees !== undefined && isWithin(path, worktrees) ? path.indexOf("/", worktrees.length + 1) : -1;
  return end < 0 ? [path] : [path, root + path.slice(end)];
}

/** Deny on either spelling. */
export function gradePath(rule: PathRule, effect: PathEffect, context: MatchContext): Grade {
  const { path, real, tree, guesses } = effect;
  let best: Grade = "never";
  for (const placed of placesDenied(rule, context)) {
    let grade = gradeSpelling(placed, path, tree, context);
    if (real !== path) grade = surer(grade, gradeSpelling(placed, real, tree, context));
    if (grade === "possible" && guesses && takesInAny(placed, guesses)) grade = "likely";
    // `cat "$file"` might read anything, and everyday work is full of it, so a read needs evidence. So does the
    // wider reading, or `Edit(src/**)` would cast doubt on `rm -r build`.
    const needsEvidence = rule.access === "read" || placed.pattern === rule.wider;
    if (grade !== "possible" || !needsEvidence) best = surer(best, grade);
  }
  return best;
}

/** A folder that a command runs in, against a path rule's text. */
export function gradeFolder(glob: string, folder: Word, context: MatchContext): Grade {
  const placed = placeDeny(pathPattern(glob), undefined, context);
  const text = textOf(folder);
  // `terraform -chdir=../src` leaves its `..` for the disk to resolve.
  const tidy = (path: string): Word => literal(resolvePath("/", path));
  const words = text === undefined ? [folder] : bothSpellings(text, context.machine.files).map(tidy);
  const grade = words.map((word) => gradeSpelling(placed, word, false, context)).reduce(surer);
  return grade === "possible" ? "likely" : grade;
}

interface Folded {
  readonly word: Word;
  readonly text: string;
  readonly paths: readonly string[];
}

function folded(spelled: Word, context: MatchContext): Folded {
  const word = spelled.map((piece) => (typeof piece === "string" ? foldPath(piece) : piece));
  return { word, text: flatten(word), paths: spellings(flatten(spelled), context).map(foldPath) };
}

function gradeSpelling(placed: Placed, spelled: Word, tree: boolean, context: MatchContext): Grade {
  const known = remembered(context, spelled, folded);
  const { word, text, paths } = known;
  if (!text.startsWith("/")) {
    // `"$dir/.env"`: the text after the unknown folder decides, if the rule does not match just anything there.
    const root = foldPath(context.root);
    const rest = resolvePath(root, `./${text.slice(text.indexOf("/") + 1)}`);
    const decides = text.includes("/") && takesIn(placed, rest) && !takesIn(placed, `${root}/${HOLE_MARK}`);
    return decides ? "likely" : "possible";
  }
  for (const path of paths) if (takesIn(placed, path)) return word.length === 1 ? "always" : "likely";
  return word.length === 1 && !tree ? "never" : gradeReach(placed, known, tree);
}

/** A path that the rule does not name, but that stands for more: all beneath it, or each value of its holes. */
function gradeReach(placed: Placed, { word, text, paths }: Folded, tree: boolean): Grade {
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
  return holesOf(word).length === 0 || (holesStayBeneath(word) && !/\/\.\.(\/|$)/.test(flatten(word)));
}

/** Allow on the real path, and only if every value of its holes would match. */
export function grantsPath(rule: PathRule, { real }: PathEffect, context: MatchContext): boolean {
  const text = flatten(real);
  if (!text.startsWith("/") || !staysBeneath(real)) return false;
  // A built-in grant of scratch space never takes in a project that happens to lie there.
  if (rule.source.dialect === "bundled" && rule.pattern.anchor === "disk" && isWithin(text, context.root)) return false;
  const placed = remembered(context, rule.pattern, () => placeGrant(rule, context));
  return spellings(text, context).some((path) => takesIn(placed, path.normalize()));
}
