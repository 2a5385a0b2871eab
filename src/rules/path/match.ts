import picomatch from "picomatch/posix";
import type { Grade } from "../../judge/layer";
import type { PathEffect } from "../../model/effect";
import { baseName, isWithin, parentOf, realPath, resolvePath } from "../../model/path";
import { matchesWildcard } from "../../model/wildcard";
import { flatten, HOLE_MARK, holesOf, prefixOf, textOf, type Word } from "../../model/word";
import type { Rule } from "../../policy/policy";
import { type MatchContext, surer } from "../grade";

const WORKTREES = "/.claude/worktrees/";

/** A path rule: a literal folder, and a glob beneath it. What matches a folder matches all that it holds. */
class PathPattern {
  private readonly anchor: string;
  readonly base: string;
  /** Empty when the rule is the folder itself. */
  private readonly glob: string;
  private readonly outline: string;
  /** The longest text between the outline's stars, which every match holds. */
  readonly needle: string;
  private resolved?: string;
  private test?: (path: string) => boolean;

  constructor(
    { specifier = "", source }: Rule,
    private readonly context: MatchContext,
  ) {
    const { root, machine } = context;
    const [mark = ""] = /^(\/\/|~(\/|$)|\/|\.\/)?/.exec(specifier) ?? [];
    const anchor = mark === "//" ? "/" : mark[0] === "~" ? machine.home : mark === "/" ? (source.anchor ?? root) : root;
    const text = specifier.slice(mark.length).replace(/\/+$/, "");
    // As in gitignore, a name with no slash matches at any depth.
    const segments = (mark === "" && !text.includes("/") && !/^\.{0,2}$/.test(text) ? `**/${text}` : text).split("/");
    while (segments.at(-1) === "**") segments.pop();
    const wild = segments.findIndex((segment) => /[*?[{\\]/.test(segment));
    this.anchor = anchor;
    this.base = resolvePath(anchor, `./${segments.slice(0, wild < 0 ? undefined : wild).join("/")}`);
    this.glob = wild < 0 ? "" : segments.slice(wild).join("/");
    this.outline = `${this.glob.replace(/\*\*\/|\\.|\?|\[.*\]|\{.*\}/g, "*")}*`;
    this.needle = this.outline.split("*").reduce(longer);
  }

  get realBase(): string {
    this.resolved ??= realPath(this.base, this.context.machine.files) ?? this.base;
    return this.resolved;
  }

  /** The folder under both its spellings. */
  get bases(): readonly string[] {
    return this.base === this.realBase ? [this.base] : [this.base, this.realBase];
  }

  /** For a grant, a link in the folder's own place leads nowhere: the grant itself would let the agent put one there. */
  get grantedBases(): readonly string[] {
    const { base, anchor, context } = this;
    const parent = parentOf(base);
    if (base === anchor || parent === "/") return this.bases;
    return [resolvePath(realPath(parent, context.machine.files) ?? parent, baseName(base))];
  }

  matches(path: string, bases = this.bases): boolean {
    for (const base of bases) {
      if (isWithin(path, base) && this.matchesBeneath(path.slice(base === "/" ? 1 : base.length + 1))) return true;
    }
    return false;
  }

  private matchesBeneath(relative: string): boolean {
    if (this.glob === "") return true;
    // The outline dismisses most paths without compiling the glob, whose regular expression can backtrack.
    if (relative === "" || !matchesWildcard(this.outline, relative)) return false;
    const glob = this.glob.replace(/[()|]/g, "\\$&");
    this.test ??= picomatch([glob, `${glob}/**`], { dot: true, noextglob: true, nonegate: true, flags: "s" });
    return this.test(relative);
  }
}

function longer(left: string, right: string): string {
  return right.length > left.length ? right : left;
}

const patterns = new WeakMap<Rule, PathPattern>();

function pathPattern(rule: Rule, context: MatchContext): PathPattern {
  let pattern = patterns.get(rule);
  if (!pattern) {
    pattern = new PathPattern(rule, context);
    patterns.set(rule, pattern);
  }
  return pattern;
}

/** Claude Code's worktrees lie inside the project, and each is the project over again. */
function spellings(path: string, { root }: MatchContext): string[] {
  if (!path.includes(WORKTREES)) return [path];
  const worktrees = root + WORKTREES;
  const end = path.startsWith(worktrees) ? path.indexOf("/", worktrees.length) : -1;
  return end < 0 ? [path] : [path, root + path.slice(end)];
}

/** The effect's path, if it is one known file with one spelling. */
export function plainPathOf({ path, real, tree }: PathEffect): string | undefined {
  const text = real === path && !tree ? textOf(path) : undefined;
  return text?.startsWith("/") && !text.includes(WORKTREES) ? text : undefined;
}

/** A quick look, which dismisses most plain paths. */
export function mayMatchPath(rule: Rule, path: string, context: MatchContext): boolean {
  const pattern = pathPattern(rule, context);
  return path.includes(pattern.needle) && (path.startsWith(pattern.base) || path.startsWith(pattern.realBase));
}

/** Deny on either spelling. */
export function gradePath(rule: Rule, effect: PathEffect, context: MatchContext): Grade {
  const pattern = pathPattern(rule, context);
  const spelled = gradeSpelling(pattern, effect.path, effect, context);
  const grade =
    effect.real === effect.path ? spelled : surer(spelled, gradeSpelling(pattern, effect.real, effect, context));
  // A read that only might match is no worse than one of a whole hole, which must pass: see docs/limits.md.
  return effect.kind === "read" && grade === "possible" ? "never" : grade;
}

function gradeSpelling(pattern: PathPattern, word: Word, { tree }: PathEffect, context: MatchContext): Grade {
  const text = flatten(word);
  if (!text.startsWith("/")) {
    // `"$dir/.env"`: the text after the unknown folder decides, if the rule does not match just anything there.
    const rest = resolvePath(context.root, `./${text.slice(text.indexOf("/") + 1)}`);
    const decides = text.includes("/") && pattern.matches(rest) && !pattern.matches(`${context.root}/${HOLE_MARK}`);
    return decides ? "likely" : "possible";
  }
  const paths = spellings(text, context);
  for (const path of paths) if (pattern.matches(path)) return word.length === 1 ? "always" : "likely";
  if (word.length === 1 && !tree) return "never";
  const holes = holesOf(word);
  if (tree && paths.some((path) => pattern.bases.some((base) => isWithin(base, path)))) return "likely";
  if (!staysBeneath(word)) return "possible";
  const known = holes.length === 0 ? text : prefixOf(word).replace(/\/[^/]*$/, "") || "/";
  const mayMeet = (base: string): boolean => isWithin(known, base) || (holes.length > 0 && mayReach(word, base, tree));
  return pattern.bases.some(mayMeet) ? "possible" : "never";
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
export function grantsPath(rule: Rule, { real }: PathEffect, context: MatchContext): boolean {
  const pattern = pathPattern(rule, context);
  const text = flatten(real);
  if (!text.startsWith("/") || !staysBeneath(real)) return false;
  const bases = pattern.grantedBases;
  return spellings(text, context).some((path) => pattern.matches(path, bases));
}
