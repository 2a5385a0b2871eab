import picomatch from "picomatch/posix";
import { once } from "../../model/once";
import { matchesWildcard } from "../../model/wildcard";

/** A path rule: a literal folder, and a glob beneath it. What matches a folder matches all that it holds. */
export interface PathPattern {
  /** Where it starts: `//path`, `~/path`, `/path` (the project, or a settings file's own folder), or any other. */
  readonly anchor: "disk" | "home" | "source" | "project";
  /** From the anchor. */
  readonly folder: string;
  /** Empty when the rule is the folder itself. */
  readonly glob: string;
  /** Takes a path from the folder, in composed Unicode. */
  readonly matches: (relative: string) => boolean;
  /** The same for a path that has been through `foldPath`. */
  readonly matchesFolded: (relative: string) => boolean;
}

/** What a deny compares: many disks ignore case and how an accent is encoded, and the client ignores case on all. */
export function foldPath(path: string): string {
  return path.normalize().toLowerCase();
}

/** `./.env` and `secrets/**`, which the client denies at any depth. */
const ONE_NAME = /^(?:\.\/)?(?!(?:~|\.\.?|\*\*)(?:\/|$))([^/]+)(?:\/|\/\*\*)?$/;

/** To the client, braces are part of a name, and `[!a]` is either character. */
export function pathPatterns(specifier: string, isNative: boolean): { pattern: PathPattern; wider?: PathPattern } {
  const literal = specifier.replace(/\\.|[{}]|(?<=\[)!/g, (found) => (found.length > 1 ? found : `\\${found}`));
  const pattern = pathPattern(isNative ? literal : specifier);
  const deep = literal.replace(ONE_NAME, "**/$1");
  const other = deep === specifier ? pattern : pathPattern(deep);
  return other.folder === pattern.folder && other.glob === pattern.glob ? { pattern } : { pattern, wider: other };
}

export function pathPattern(specifier: string): PathPattern {
  const [mark = ""] = /^(\/\/|~(\/|$)|\/|\.\/)?/.exec(specifier) ?? [];
  const text = specifier.slice(mark.length).replace(/\/+$/, "");
  // As in gitignore, a name with no slash matches at any depth.
  const segments = (mark === "" && !text.includes("/") && !/^\.{0,2}$/.test(text) ? `**/${text}` : text).split("/");
  while (segments.at(-1) === "**") segments.pop();
  const wild = segments.findIndex((segment) => /[*?[{\\]/.test(segment));
  const glob = wild < 0 ? "" : segments.slice(wild).join("/");
  return {
    anchor: mark === "//" ? "disk" : mark[0] === "~" ? "home" : mark === "/" ? "source" : "project",
    folder: segments.slice(0, wild < 0 ? undefined : wild).join("/"),
    glob,
    matches: glob === "" ? () => true : globMatcher(() => glob.normalize()),
    matchesFolded: glob === "" ? () => true : globMatcher(() => foldPath(glob)),
  };
}

/** Most rules never meet a path, so each step is taken when it is first needed. */
function globMatcher(glob: () => string): (relative: string) => boolean {
  const outline = once(() => `${glob().replace(/\*\*\/|\\.|\?|\[.*\]|\{.*\}/g, "*")}*`);
  const test = once(() => {
    const escaped = glob().replace(/[()|]/g, "\\$&");
    return picomatch([escaped, `${escaped}/**`], { dot: true, noextglob: true, nonegate: true, flags: "s" });
  });
  // A glob's regular expression can backtrack, so it sees only the paths that have the glob's plain text in order.
  return (relative) => relative !== "" && matchesWildcard(outline(), relative) && test()(relative);
}
