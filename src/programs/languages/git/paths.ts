import { baseName, isWithin } from "../../../model/path";
import { dropPrefix, flatten, hole, join, literal, prefixOf, textOf, type Word } from "../../../model/word";
import { CURRENT_FOLDER, inside } from "../../actions";
import { hasOption, type Parsed } from "../../argv";
import type { Action, Invocation, Recogniser, Surroundings } from "../../invocation";
import { amountsTo, asForeign, valuesOf, withActions } from "../amend";
import { gitDirectories, gitFolder, pathFrom, workTree } from "./repository";
import { noteKey } from "./settings";

const MAGIC = /^:(?:\(([^)]*)\)|([/!^]*):?)/;

/** The files that git changes, as one command sees them. Never a whole tree: git leaves `.git` alone. */
class Pathspecs {
  constructor(
    private readonly parsed: Parsed,
    private readonly surroundings: Surroundings,
  ) {}

  kindOf(path: Word): string | undefined {
    const absolute = pathFrom(gitFolder(this.parsed, this.surroundings), path);
    return absolute && this.surroundings.files.kind(absolute);
  }

  anywhere(): Action[] {
    return [{ kind: "write", path: inside(workTree(this.parsed, this.surroundings)) }];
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
    const top = workTree(this.parsed, this.surroundings);
    if (words.includes("icase")) return inside(top);
    const rest = dropPrefix(pathspec, magic?.[0].length ?? 0);
    const folder = gitFolder(this.parsed, this.surroundings);
    const startsOutside = folder !== undefined && !isWithin(folder, textOf(top) ?? "/");
    const isFromTop = /top|\//.test(words) || (startsOutside && !prefixOf(rest).startsWith("/"));
    const path = isFromTop ? join(top, "/", rest) : rest;
    const glob = prefixOf(path).search(/[*?[]/);
    if (glob >= 0 && !this.kindOf(path)) return join(prefixOf(path).slice(0, glob), hole("…", "name"));
    return this.kindOf(path) === "folder" || flatten(path).endsWith("/") ? inside(path) : path;
  }
}

function changing(writes: (paths: Pathspecs, parsed: Parsed) => Action[]): Recogniser {
  return (base, parsed, surroundings) =>
    base.role === "reader" ? base : withActions(base, writes(new Pathspecs(parsed, surroundings), parsed));
}

export const recogniseRm: Recogniser = changing((paths, parsed) =>
  hasOption(parsed, "--cached") && !hasOption(parsed, "--no-cached") ? [] : paths.writes(parsed.operands),
);

export const recogniseRestore: Recogniser = changing((paths, parsed) =>
  hasOption(parsed, "--staged") && !hasOption(parsed, "--worktree") ? [] : paths.writes(parsed.operands),
);

export const recogniseClean: Recogniser = changing((paths, { operands }) =>
  paths.writes(operands.length > 0 ? operands : [CURRENT_FOLDER]),
);

export const recogniseReset: Recogniser = changing((paths, parsed) =>
  hasOption(parsed, "--hard", "--merge", "--keep") ? paths.anywhere() : [],
);

/** `apply` and `am` change whatever their patches name. */
export const appliesPatch: Recogniser = changing((paths, parsed) =>
  hasOption(parsed, "--cached") ? [] : paths.anywhere(),
);

export const recogniseMv: Recogniser = changing((paths, { operands }) => {
  const sources = operands.slice(0, -1);
  const target = operands.at(-1) ?? [];
  const isIntoFolder = sources.length > 1 || paths.kindOf(target) === "folder";
  const arrivals = sources.map((source): Action => {
    const name = textOf(source) === undefined ? hole("…", "name") : baseName(flatten(source).replace(/\/$/, ""));
    const path = isIntoFolder ? join(target, flatten(target).endsWith("/") ? "" : "/", name) : target;
    return { kind: "write", path: paths.kindOf(source) === "folder" ? inside(path) : path, entry: true };
  });
  return [...paths.writes(sources), ...arrivals];
});

/** `git checkout x` switches to a branch or overwrites a file. As in git, a branch of that name wins. */
export const recogniseCheckout: Recogniser = (base, parsed, surroundings) => {
  const { operands, beforeDashes } = parsed;
  const paths = new Pathspecs(parsed, surroundings);
  const isPath = (word: Word): boolean =>
    /^:(?!\/.)|[*?[]/.test(flatten(word)) ||
    (paths.kindOf(word) !== undefined && !isBranch(word, parsed, surroundings));
  const switches = hasOption(parsed, "-b", "-B", "--orphan", "--detach");
  const takesSide = hasOption(parsed, "--ours", "--theirs");
  const first = beforeDashes ?? (takesSide || (operands[0] && isPath(operands[0])) ? 0 : 1);
  const pathspecs = switches ? [] : operands.slice(first);
  const writes = paths.writes(pathspecs);
  return writes.length === 0 ? base : amountsTo(withActions(base, writes), "git checkout --", pathspecs);
};

function isBranch(name: Word, parsed: Parsed, surroundings: Surroundings): boolean {
  const repository = gitDirectories(parsed, surroundings);
  const path = typeof repository === "object" && pathFrom(`${repository.common}/refs/heads`, name);
  return !!path && path.includes("/refs/heads/") && surroundings.files.kind(path) === "file";
}

/** `HEAD:.env` names a file from the top of the work tree, and `HEAD:./.env` from the current folder. */
export const readsBlobs: Recogniser = (base, parsed, surroundings) => {
  const reads = parsed.operands.flatMap((operand): Action[] => {
    const index = operand.findIndex((piece) => typeof piece === "string" && piece.includes(":"));
    const piece = operand[index];
    if (typeof piece !== "string") return [];
    const path = join(piece.replace(/^(?::\d(?=:))?[^:]*:/, ""), operand.slice(index + 1));
    const isRelative = /^\.\.?\//.test(prefixOf(path));
    return [{ kind: "read", path: isRelative ? path : join(workTree(parsed, surroundings), "/", path), unsure: true }];
  });
  return withActions(base, reads);
};

export const recogniseFormatPatch: Recogniser = (base, parsed) => {
  if (hasOption(parsed, "--stdout", "--output", "--output-directory")) return base;
  return withActions(asForeign(base), [{ kind: "write", path: join(hole("…", "name"), literal(".patch")) }]);
};

/** A change of configuration is noted for later clauses, and with `--file` it is an edit of that file. */
export const recogniseConfig: Recogniser = (base, parsed): Invocation => {
  if (base.role === "reader") return base;
  const [key, value] = parsed.operands;
  const name = textOf(key);
  const notes: Action[] = name && value ? [{ kind: "note", key: noteKey(name), value }] : [];
  const writes = valuesOf(parsed, "--file").map((path): Action => ({ kind: "write", path }));
  return withActions(base, [...writes, ...notes]);
};
