import { isWithin } from "../../model/path";
import { dropPrefix, flatten, HOLE_MARK, hole, join, literal, prefixOf, textOf, type Word } from "../../model/word";
import { CURRENT_FOLDER, extended, inside } from "../spec/actions";
import { amountsTo, asForeign } from "../spec/amend";
import { hasOption, type Parsed, valuesOf } from "../spec/argv";
import type { Action, Invocation, Recogniser, RunContext } from "../spec/invocation";
import { beneath, contentOf, lastName, pathFrom } from "../spec/paths";
import { someFileOf } from "../spec/places";
import { patchedFiles } from "../text/patch";
import { switchActions } from "./branches";
import { gitFolder, workTree } from "./repository";
import { noteSetting } from "./settings";
import { View } from "./view";

const MAGIC = /^:(?:\(([^)]*)\)|([/!^]*):?)/;

/** The files that git changes, as one command sees them. Never a whole tree: git leaves `.git` alone. */
class Pathspecs {
  readonly folder: string | undefined;
  readonly top: Word;

  constructor(
    private readonly parsed: Parsed,
    private readonly runContext: RunContext,
  ) {
    this.folder = gitFolder(parsed, runContext);
    this.top = workTree(parsed, runContext);
  }

  kindOf(path: Word): string | undefined {
    const absolute = pathFrom(this.folder, path);
    return absolute && this.runContext.files.kind(absolute);
  }

  anywhere(): Action[] {
    return [{ kind: "write", path: inside(this.top) }];
  }

  writes(pathspecs: readonly Word[]): Action[] {
    if (hasOption(this.parsed, "--pathspec-from-file")) return this.anywhere();
    const paths = pathspecs.map((pathspec) => this.pathOf(pathspec)).filter((path) => path !== undefined);
    // With nothing but exclusions, everything else is meant.
    if (paths.length === 0 && pathspecs.length > 0) return this.anywhere();
    return paths.map((path) => ({ kind: "write", path, entry: true }));
  }

  private pathOf(pathspec: Word): Word | undefined {
    const magic = MAGIC.exec(prefixOf(pathspec));
    const words = magic?.[1] ?? magic?.[2] ?? "";
    if (/exclude|[!^]/.test(words)) return undefined;
    const { folder, top } = this;
    if (words.includes("icase")) return inside(top);
    const rest = dropPrefix(pathspec, magic?.[0].length ?? 0);
    const startsOutside = folder !== undefined && !isWithin(folder, textOf(top) ?? "/");
    const isFromTop = /top|\//.test(words) || (startsOutside && !prefixOf(rest).startsWith("/"));
    return someFileOf(isFromTop ? join(top, "/", rest) : rest, folder, this.runContext);
  }
}

function changing(writes: (paths: Pathspecs, parsed: Parsed, runContext: RunContext) => Action[]): Recogniser {
  return (base, parsed, runContext) =>
    base.role === "reader" ? base : extended(base, writes(new Pathspecs(parsed, runContext), parsed, runContext));
}

export const recogniseRm: Recogniser = changing((paths, parsed) =>
  hasOption(parsed, "--cached") && !hasOption(parsed, "--no-cached") ? [] : paths.writes(parsed.operands),
);

export const recogniseRestore: Recogniser = (base, parsed, runContext) => {
  if (hasOption(parsed, "--staged") && !hasOption(parsed, "--worktree")) return base;
  const writes = new Pathspecs(parsed, runContext).writes(parsed.operands);
  return amountsTo(extended(base, writes), "git checkout --", parsed.operands);
};

/** `clean.requireForce` may be off, so it needs no `--force` to delete. */
export const recogniseClean: Recogniser = (base, parsed, runContext) => {
  if (base.role === "reader") return base;
  const { operands } = parsed;
  const invocation = extended(
    base,
    new Pathspecs(parsed, runContext).writes(operands[0] ? operands : [CURRENT_FOLDER]),
  );
  return hasOption(parsed, "--force", "--dry-run") ? invocation : amountsTo(invocation, "git clean --force", operands);
};

export const recogniseReset: Recogniser = changing((paths, parsed) =>
  hasOption(parsed, "--hard", "--merge", "--keep") ? paths.anywhere() : [],
);

/** Only git's own diffs can move a file without changing it. */
const MOVED_FILE = /^(?:rename (?:from|to)|copy to) ([^\t\r\n]+)/gm;
const MAX_PATCHED_FILES = 200;

/** `apply` and `am` may change any file. Those that a readable patch names are listed too, for deny rules. */
export const appliesPatch: Recogniser = changing((paths, parsed, runContext) => {
  if (hasOption(parsed, "--cached")) return [];
  const there = { ...runContext, cwd: paths.folder };
  const patches = (parsed.operands[0] ? parsed.operands : [literal("-")]).slice(0, MAX_PATCHED_FILES);
  const text = patches.map((patch) => flatten(contentOf(patch, there) ?? [])).join("\n");
  const names = new Set([
    ...patchedFiles(text).map((name) => name.replace(/^[^/]*\//, "")),
    ...[...text.matchAll(MOVED_FILE)].map((match) => match[1] ?? ""),
  ]);
  const top = valuesOf(parsed, "--directory").reduce(beneath, paths.top);
  const named = [...names].filter((name) => !name.includes(HOLE_MARK)).slice(0, MAX_PATCHED_FILES);
  return [...named.map((name): Action => ({ kind: "write", path: beneath(top, name) })), ...paths.anywhere()];
});

export const recogniseMv: Recogniser = changing((paths, { operands }) => {
  const sources = operands.slice(0, -1);
  const target = operands.at(-1) ?? [];
  const isIntoFolder = sources.length > 1 || paths.kindOf(target) === "folder";
  const arrivals = sources.map((source): Action => {
    const path = isIntoFolder ? beneath(target, lastName(source)) : target;
    return { kind: "write", path: paths.kindOf(source) === "folder" ? inside(path) : path, entry: true };
  });
  return [...paths.writes(sources), ...arrivals];
});

/** `git checkout x` switches to a branch or overwrites a file. As in git, a branch of that name wins. */
export const recogniseCheckout: Recogniser = (base, parsed, runContext) => {
  const { operands, beforeDashes } = parsed;
  const paths = new Pathspecs(parsed, runContext);
  const isPath = (word: Word): boolean =>
    /^:(?!\/.)|[*?[]/.test(flatten(word)) ||
    (paths.kindOf(word) !== undefined && !new View(parsed, runContext).has(`refs/heads/${textOf(word)}`));
  const switches = hasOption(parsed, "-b", "-B", "--orphan", "--detach");
  const takesSide = hasOption(parsed, "--ours", "--theirs");
  const first = beforeDashes ?? (takesSide || (operands[0] && isPath(operands[0])) ? 0 : 1);
  const pathspecs = switches ? [] : operands.slice(first);
  const writes = paths.writes(pathspecs);
  if (writes.length > 0) return amountsTo(extended(base, writes), "git checkout --", pathspecs);
  return hasOption(parsed, "--patch") ? base : extended(base, switchActions(parsed, runContext));
};

/** `HEAD:.env` names a file from the top of the work tree, and `HEAD:./.env` from the current folder. */
export const readsBlobs: Recogniser = (base, parsed, runContext) => {
  let top: Word | undefined;
  const reads = parsed.operands.flatMap((operand): Action[] => {
    const index = operand.findIndex((piece) => typeof piece === "string" && piece.includes(":"));
    const piece = operand[index];
    if (typeof piece !== "string") return [];
    const path = join(piece.replace(/^(?::\d(?=:))?[^:]*:/, ""), operand.slice(index + 1));
    const isRelative = /^\.\.?\//.test(prefixOf(path));
    top ??= workTree(parsed, runContext);
    return [{ kind: "read", path: isRelative ? path : join(top, "/", path), unsure: true }];
  });
  return extended(base, reads);
};

export const recogniseFormatPatch: Recogniser = (base, parsed) => {
  const prints = hasOption(parsed, "--stdout") && !hasOption(parsed, "--no-stdout");
  if (prints || hasOption(parsed, "--output", "--output-directory")) return base;
  return extended(asForeign(base), [{ kind: "write", path: join(hole("…", "name"), literal(".patch")) }]);
};

/** A change of configuration is noted for later clauses, and with `--file` it is an edit of that file. */
export const recogniseConfig: Recogniser = (base, parsed): Invocation => {
  if (base.role === "reader") return base;
  const [key, value] = parsed.operands;
  const name = textOf(key);
  // What is left after `--unset`, or beside an added value, is not followed.
  const isOpen =
    hasOption(parsed, "--unset", "--unset-all", "--add") || textOf(parsed.positionals[1]?.word) === "unset";
  const noted = isOpen ? hole(`<${name}>`) : value;
  const notes = name && noted ? [noteSetting(name, noted)] : [];
  const writes = valuesOf(parsed, "--file").map((path): Action => ({ kind: "write", path }));
  return extended(base, [...writes, ...notes]);
};

/** With no subcommand it pushes a stash, and after `--` even `list` is a path. */
export const recogniseStash: Recogniser = (base, { argv, specs, operands }) => {
  const hasDashes = argv.some((word, index) => textOf(word) === "stash" && textOf(argv[index + 1]) === "--");
  if (specs.length > 2 && !hasDashes) return base;
  return amountsTo(asForeign(base), "git stash push", [literal("--"), ...operands]);
};
