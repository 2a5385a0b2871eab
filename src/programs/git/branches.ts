// Commands that make a branch or move to one, which bears on the clauses after them.
import { previousBranch, UNKNOWN_BRANCH } from "../../git/refs";
import { dropPrefix, flatten, join, literal, prefixOf, textOf, type Word } from "../../model/word";
import { extended } from "../spec/actions";
import { amountsTo } from "../spec/amend";
import { hasOption, type Parsed, valuesOf } from "../spec/argv";
import type { Action, Recogniser, RunContext } from "../spec/invocation";
import { lastName } from "../spec/paths";
import { noteSetting } from "./settings";
import { branchRef, noteRefs, View } from "./view";

const DETACHED: Word = [];
const PREVIOUS = "git previous branch";

function switchTo(branch: Word, view: View, runContext: RunContext, isSure = false): Action[] {
  return [
    { kind: "switch", branch, isSure },
    { kind: "note", key: PREVIOUS, value: view.branch ?? DETACHED },
    ...noteRefs(branch.length > 0 ? [branchRef(branch)] : [], runContext),
  ];
}

/** Where checking out a name leaves HEAD. One that is not found may be a branch by then. */
function branchMeant(word: Word, view: View, runContext: RunContext): Word {
  const name = textOf(word);
  if (name === undefined) return word;
  if (name === "-" || name === "@{-1}") {
    const logged = view.directories && previousBranch(view.directories, runContext.files);
    return runContext.recall(PREVIOUS) ?? (logged ? literal(logged) : UNKNOWN_BRANCH);
  }
  if (name === "HEAD" || name === "@") return view.branch ?? DETACHED;
  if (name.includes("@{")) return UNKNOWN_BRANCH;
  if (view.has(`refs/heads/${name}`) !== false) return word;
  const isCommit =
    /[~^]|^refs\/|_HEAD$|^[\da-f]{7,}$/.test(name) || view.has(`refs/tags/${name}`) || view.has(`refs/remotes/${name}`);
  return isCommit ? DETACHED : word;
}

/** `origin/main` is `main` on its remote. */
function withoutRemote(start: Word): Word {
  return dropPrefix(start, /^(?:refs\/)?(?:remotes\/)?[^/]*\//.exec(prefixOf(start))?.[0].length ?? 0);
}

/** A branch that starts at a remote's gets it as its upstream, and `push.default=upstream` pushes there. */
function tracking(branch: Word, start: Word | undefined, parsed: Parsed, view: View): Action[] {
  const name = textOf(branch);
  if (name === undefined || !start || hasOption(parsed, "--no-track")) return [];
  const isLocal = view.has(`refs/heads/${textOf(start)}`) === true;
  if (isLocal ? !hasOption(parsed, "--track", "--set-upstream-to") : !/[/\0]/.test(flatten(start))) return [];
  return [noteSetting(`branch.${name}.merge`, branchRef(isLocal ? start : withoutRemote(start)))];
}

/** A new branch at HEAD touches no file, so only its name can make git refuse: `a/b` clashes with `a` and `a/b/c`. */
function isFreeName(name: string | undefined, view: View): boolean {
  if (name === undefined || !/^\w[\w-]*([./]\w[\w-]*)*$/.test(name) || /^HEAD$|\.lock\b/.test(name)) return false;
  const ref = `refs/heads/${name}`;
  const clashes = (other: string): boolean => `${other}/`.startsWith(`${ref}/`) || ref.startsWith(`${other}/`);
  return view.refs("refs/heads/")?.some(clashes) === false;
}

/** What `git switch` does to HEAD, and `git checkout` when it is given no paths. */
export function switchActions(parsed: Parsed, runContext: RunContext): Action[] {
  const view = new View(parsed, runContext);
  const [start] = parsed.operands;
  const named = valuesOf(parsed, "-b", "-B", "--create", "--force-create", "--orphan").at(-1);
  const created = named ?? (start && hasOption(parsed, "--track") ? withoutRemote(start) : undefined);
  const onlyNames = !start && parsed.options.length === 1 && !hasOption(parsed, "--orphan");
  const isSure = onlyNames && isFreeName(textOf(named), view);
  if (created) return [...switchTo(created, view, runContext, isSure), ...tracking(created, start, parsed, view)];
  if (hasOption(parsed, "--detach")) return switchTo(DETACHED, view, runContext);
  return start ? switchTo(branchMeant(start, view, runContext), view, runContext) : [];
}

export const recogniseSwitch: Recogniser = (base, parsed, runContext) => {
  const switched = extended(base, switchActions(parsed, runContext));
  return hasOption(parsed, "--force", "--discard-changes")
    ? amountsTo(switched, "git checkout --force", parsed.operands)
    : switched;
};

/** `git rebase main topic` checks topic out first. */
export const rebasesBranch: Recogniser = (base, parsed, runContext) => {
  const branch = parsed.operands[hasOption(parsed, "--root") ? 0 : 1];
  if (!branch) return base;
  const view = new View(parsed, runContext);
  return extended(base, switchTo(branchMeant(branch, view, runContext), view, runContext));
};

/** `git stash branch NAME`, and `git symbolic-ref HEAD refs/heads/NAME`. */
export const movesHead: Recogniser = (base, parsed, runContext) => {
  const [first, second] = parsed.operands;
  const isStash = textOf(parsed.positionals[0]?.word) === "stash";
  const isHead = second !== undefined && /^(?:HEAD|\0)$/.test(flatten(first ?? []));
  const named = isHead && prefixOf(second).startsWith("refs/heads/") && dropPrefix(second, "refs/heads/".length);
  const branch = isStash ? first : isHead ? named || UNKNOWN_BRANCH : undefined;
  return branch ? extended(base, switchTo(branch, new View(parsed, runContext), runContext)) : base;
};

/** For a command that ends on a branch which its words do not name: `gh pr checkout`, `git bisect reset`. */
export const leavesBranch: Recogniser = (base) => extended(base, [{ kind: "switch", branch: UNKNOWN_BRANCH }]);

function branchActions(parsed: Parsed, view: View, runContext: RunContext): Action[] {
  const { operands } = parsed;
  const [upstream] = valuesOf(parsed, "--set-upstream-to");
  if (upstream) return tracking(operands[0] ?? view.branch ?? DETACHED, upstream, parsed, view);
  const moves = hasOption(parsed, "--move", "-M");
  const name = moves || hasOption(parsed, "--copy", "-C") ? operands.at(-1) : operands[0];
  if (!name) return [];
  const isCurrent = operands.length === 1 || flatten(operands[0] ?? []) === flatten(view.branch ?? []);
  if (moves && isCurrent) return switchTo(name, view, runContext);
  return [
    ...noteRefs([branchRef(name)], runContext),
    ...(name === operands[0] ? tracking(name, operands[1], parsed, view) : []),
  ];
}

/** `-D` is short for `--delete --force`, and a rule may name either. */
export const recogniseBranch: Recogniser = (base, parsed, runContext) => {
  if (hasOption(parsed, "-D")) return amountsTo(base, "git branch --delete --force", parsed.operands);
  if (hasOption(parsed, "--delete")) {
    return hasOption(parsed, "--force") ? amountsTo(base, "git branch -D", parsed.operands) : base;
  }
  if (base.role === "reader") return base;
  return extended(base, branchActions(parsed, new View(parsed, runContext), runContext));
};

/** A tag that the call makes is no branch when it is pushed. */
export const makesTag: Recogniser = (base, parsed, runContext) => {
  const [name] = parsed.operands;
  if (!name || base.role === "reader" || hasOption(parsed, "--delete")) return base;
  return extended(base, noteRefs([join("refs/tags/", name)], runContext));
};

export const updatesRef: Recogniser = (base, parsed, runContext) => {
  const [ref = UNKNOWN_BRANCH] = parsed.operands;
  if (!hasOption(parsed, "-d")) return extended(base, noteRefs([ref], runContext));
  const isBranch = prefixOf(ref).startsWith("refs/heads/");
  return isBranch ? amountsTo(base, "git branch --delete --force", [dropPrefix(ref, "refs/heads/".length)]) : base;
};

/** With no branch named, a new work tree gets one that is called after its folder. */
export const addsWorktree: Recogniser = (base, parsed, runContext) => {
  const [folder, start] = parsed.operands;
  if (!folder) return base;
  const view = new View(parsed, runContext);
  const created = valuesOf(parsed, "-b", "-B").at(-1);
  const existing = start ? branchMeant(start, view, runContext) : lastName(folder);
  const branch = created ?? (hasOption(parsed, "--detach") ? DETACHED : existing);
  return extended(base, [
    { kind: "switch", branch, folder },
    ...noteRefs([branchRef(branch)], runContext),
    ...(created ? tracking(created, start, parsed, view) : []),
  ]);
};

/** A clone's folder is named after the repository, unless one is given. */
export const clones: Recogniser = (base, parsed) => {
  const [address, given] = parsed.operands;
  const name = textOf(address)
    ?.replace(/(?:\/?\.git)?\/*$/, "")
    .replace(/.*[/:]/, "");
  const folder = given ?? (name ? literal(name) : undefined);
  const branch = valuesOf(parsed, "--branch").at(-1) ?? UNKNOWN_BRANCH;
  return folder ? extended(base, [{ kind: "switch", branch, folder }]) : base;
};
