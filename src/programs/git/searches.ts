// Commands that read the files beneath a folder.
import type { Sweep } from "../../model/effect";
import { flatten, HOLE_MARK, join, literal, prefixOf, textOf, type Word } from "../../model/word";
import { CURRENT_FOLDER, extended } from "../spec/actions";
import { hasOption, type Parsed, valuesOf } from "../spec/argv";
import type { Action, Recogniser, RunContext } from "../spec/invocation";
import { kindOf } from "../spec/paths";
import { readTree } from "../spec/sweeps";
import { gitFolder, workTree } from "./repository";

/** A pathspec never brings an ignored file back, and one that excludes comes after the others. */
const TRACKED = { seesTracked: true, skipsFirst: true, narrowsLast: true, narrowing: "':!*{}'" };

const EXCLUSION = /^:(?:[!^]|\(exclude\))/;

/** In a pathspec `*` crosses folders, and a name with none counts from the folder where git is. */
function asGlob(pathspec: string): string {
  return /^\*[^/]*$/.test(pathspec) ? pathspec : `/${pathspec.replace(/^\.\//, "")}`;
}

function sweepsOf(pathspecs: readonly Word[], sweep: Partial<Sweep>, parsed: Parsed, runContext: RunContext): Action[] {
  const there = { ...runContext, cwd: gitFolder(parsed, runContext) };
  const exclude = pathspecs
    .map(flatten)
    .filter((text) => EXCLUSION.test(text) && !text.includes(HOLE_MARK))
    .map((text) => asGlob(text.replace(EXCLUSION, "")));
  const chosen = pathspecs.filter((pathspec) => !EXCLUSION.test(prefixOf(pathspec)));
  return (chosen.length > 0 ? chosen : [CURRENT_FOLDER]).flatMap((pathspec) => {
    const text = textOf(pathspec) ?? "";
    if (text.startsWith(":")) return [readTree(workTree(parsed, runContext), there, sweep)];
    const glob = text.search(/[*?[]/);
    if (glob < 0 && kindOf(pathspec, there) === "file") return [];
    const folder = glob < 0 ? pathspec : literal(text.slice(0, text.lastIndexOf("/", glob) + 1) || ".");
    // Only what follows the last `*` is sure to be the end of a file's name.
    const end = /\*[^*?[/]+$/.exec(text)?.[0];
    const left = textOf(folder) === "." ? exclude : exclude.filter((pattern) => !pattern.includes("/"));
    return [readTree(folder, there, { ...sweep, include: end ? [end] : [], exclude: left })];
  });
}

/** Before `--` a word may be a revision, so it only narrows the search if it is on disk or has a wildcard. */
function pathspecsOf(words: readonly Word[], parsed: Parsed, runContext: RunContext): readonly Word[] {
  const there = { ...runContext, cwd: gitFolder(parsed, runContext) };
  const afterDashes = parsed.operands.slice(parsed.beforeDashes ?? parsed.operands.length);
  const isPath = (word: Word): boolean => /^:|[*?[]/.test(flatten(word)) || /file|folder/.test(kindOf(word, there));
  return words.filter((word) => afterDashes.includes(word) || isPath(word));
}

export const searchesFiles: Recogniser = (base, parsed, runContext) => {
  const words = hasOption(parsed, "-e", "-f") ? parsed.operands : parsed.operands.slice(1);
  const isUntracked = hasOption(parsed, "--no-index", "--untracked");
  const seesIgnored =
    hasOption(parsed, "--no-exclude-standard") ||
    (hasOption(parsed, "--no-index") && !hasOption(parsed, "--exclude-standard"));
  const sweep = { skipsIgnored: !(isUntracked && seesIgnored), ...TRACKED };
  return extended(base, sweepsOf(pathspecsOf(words, parsed, runContext), sweep, parsed, runContext));
};

export const archivesFiles: Recogniser = (base, parsed, runContext) => {
  if (hasOption(parsed, "--remote", "--list")) return base;
  const sweep = { skipsIgnored: true, ...TRACKED };
  return extended(base, sweepsOf(parsed.operands.slice(1), sweep, parsed, runContext));
};

/** `git log -L 1,9:file` shows the file's lines. */
export const tracesLines: Recogniser = (base, parsed) => {
  const files = valuesOf(parsed, "-L").flatMap((range): Action[] => {
    const last = range.at(-1);
    if (typeof last !== "string" || !last.includes(":")) return [];
    return [{ kind: "read", path: join(last.slice(last.lastIndexOf(":") + 1)), unsure: true }];
  });
  return extended(base, files);
};
