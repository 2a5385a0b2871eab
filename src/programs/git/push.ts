// git push and its kin: the branches that they change, and their plainest spelling for deny rules.
import { isOn, type PushRequest, pushedBranches, type Update, usualRemotes } from "../../git/push";
import { UNKNOWN_BRANCH } from "../../git/refs";
import {
  dropPrefix,
  flatten,
  join,
  literal,
  mayHideOption,
  maySpill,
  prefixOf,
  textOf,
  type Word,
} from "../../model/word";
import { extended } from "../spec/actions";
import { amountsTo } from "../spec/amend";
import { hasOption, type Parsed, valuesOf } from "../spec/argv";
import type { Action, Invocation, Recogniser } from "../spec/invocation";
import { reachesRemotes } from "./remotes";
import { View } from "./view";

function pushTo(branch: Word, deletes = false): Action {
  return { kind: "push", branch, deletes };
}

/** The later of `--tags` and `--no-tags` wins. */
function isSet({ options }: Parsed, name: string): boolean {
  const undoes = (given: string): boolean => given.length > 5 && `--no-${name.slice(2)}`.startsWith(given);
  const last = options.findLast(({ names }) => names.includes(name) || names.some(undoes));
  return last?.names.includes(name) === true;
}

function requestOf(parsed: Parsed): PushRequest {
  const [remote = valuesOf(parsed, "--repo").at(-1), ...words] = parsed.operands;
  // `tag v1` is short for `refs/tags/v1`.
  const isTagMark = (index: number): boolean => textOf(words[index]) === "tag";
  const refspecs = words.flatMap((word, index) => {
    if (isTagMark(index - 1)) return [join("refs/tags/", word)];
    return isTagMark(index) ? [] : [word];
  });
  const [all, mirror, tags, deletes, prune] = ["--all", "--mirror", "--tags", "--delete", "--prune"].map((name) =>
    isSet(parsed, name),
  );
  return { remote, refspecs, all, mirror, tags, deletes, prune };
}

function updatesOf(parsed: Parsed, request: PushRequest, view: View): Update[] {
  const { remote, refspecs } = request;
  // In `git push "$flag" origin`, the second word is the remote.
  const hidesRemote =
    remote !== undefined && mayHideOption(remote) && view.remotes.includes(textOf(refspecs[0]) ?? "origin");
  const pushesSubmodules = valuesOf(parsed, "--recurse-submodules").some(
    (mode) => !/^(?:check|no)$/.test(flatten(mode)),
  );
  const isOpen =
    hidesRemote ||
    parsed.doubtful.some((word) => maySpill(word) || !parsed.operands.includes(word)) ||
    (refspecs.length === 0 && pushesSubmodules) ||
    hasOption(parsed, "--stdin");
  return [...pushedBranches(request, view), ...(isOpen ? [{ branch: UNKNOWN_BRANCH, deletes: false }] : [])];
}

export const recognisePush: Recogniser = (base, parsed, runContext) => {
  const view = new View(parsed, runContext);
  const isPorcelain = textOf(parsed.positionals[0]?.word) === "push";
  const given = requestOf(parsed);
  // With no refspec, send-pack updates every branch that both sides have.
  const request = isPorcelain || given.refspecs.length > 0 ? given : { ...given, all: true };
  const remotes = request.remote ? [request.remote] : usualRemotes(view, "push");
  const reaches = reachesRemotes(remotes, "push", view, runContext);
  const invocation = inPlainSpelling(extended(base, reaches), parsed, remotes, view);
  const updates = updatesOf(parsed, request, view);
  const isOnlyBranches =
    parsed.options.every(({ names }) => PLAIN_OPTION.test(names.at(-1) ?? "")) &&
    remotes.every((remote) => view.remotes.includes(textOf(remote) ?? "")) &&
    request.refspecs.every((refspec) => pushedBranches({ ...request, refspecs: [refspec] }, view).length > 0);
  const pushes = updates.map(({ branch, deletes }) => pushTo(branch, deletes));
  return { ...extended(invocation, pushes), onlyActs: isOnlyBranches && pushes.length > 0 && !base.rehearses };
};

/** Options that a grant of the branch covers: with them a push still changes nothing else. */
const PLAIN_OPTION =
  /^(?:-C|--(?:set-upstream|quiet|verbose|progress|porcelain|atomic|delete|no-pager|force(?:-with-lease|-if-includes)?))$/;

/** `git push origin +HEAD:refs/heads/main` is `git push --force origin main`. */
function inPlainSpelling(base: Invocation, parsed: Parsed, remotes: readonly Word[], view: View): Invocation {
  const { operands } = parsed;
  const names = remotes.flatMap((remote) => textOf(remote) ?? view.remotes);
  const configured = (key: string): Word[] => names.flatMap((name) => view.all(`remote.${name}.${key}`));
  const applies = (rule: Word): boolean =>
    operands.length < 2 || ["*", ...operands.slice(1).map(flatten)].some((name) => flatten(rule).includes(name));
  // With `--repo`, or with a single word such as `+main`, there is no telling which operand names the remote.
  const refspecs = [...operands, ...configured("push").filter(applies)].map(prefixOf);
  const mirrors = hasOption(parsed, "--mirror") || configured("mirror").some(isOn);
  const forces =
    mirrors || hasOption(parsed, "--force", "--force-with-lease") || refspecs.some((ref) => ref[0] === "+");
  const deletes =
    mirrors || hasOption(parsed, "--delete", "--prune") || operands.some((word) => /^\+?:./.test(flatten(word)));
  const [remote, ...refs] = operands;
  const plain = remote ? [remote, ...refs.map(destination)] : [];
  const isPlain =
    textOf(parsed.positionals[0]?.word) === "push" &&
    forces === hasOption(parsed, "--force") &&
    deletes === hasOption(parsed, "--delete") &&
    plain.every((word, index) => word === operands[index]);
  return isPlain ? base : amountsTo(base, `git push${forces ? " --force" : ""}${deletes ? " --delete" : ""}`, plain);
}

/** A refspec's right side, as a short name. */
function destination(refspec: Word): Word {
  const last = refspec.findLastIndex((piece) => typeof piece === "string" && piece.includes(":"));
  const piece = refspec[last];
  const target =
    typeof piece === "string" ? join(piece.slice(piece.lastIndexOf(":") + 1), refspec.slice(last + 1)) : refspec;
  return dropPrefix(target, /^\+?(?:refs\/heads\/)?/.exec(prefixOf(target))?.[0].length ?? 0);
}

export const pushesSubtree: Recogniser = (base, parsed, runContext) => {
  const { operands } = parsed;
  const forces = operands.some((word) => prefixOf(word).startsWith("+"));
  const reaches = reachesRemotes(operands.slice(0, 1), "push", new View(parsed, runContext), runContext);
  const pushes = extended(base, [...reaches, pushTo(destination(operands[1] ?? UNKNOWN_BRANCH))]);
  return amountsTo(pushes, forces ? "git push --force" : "git push", operands.map(destination));
};

/** For another tool's command that pushes. `branches` says which, from its command line and the current branch. */
export function pushesBranches(branches: (parsed: Parsed, current: Word) => readonly Word[]): Recogniser {
  return (base, parsed, runContext) => {
    const view = new View(parsed, runContext);
    const pushes = branches(parsed, view.branch ?? UNKNOWN_BRANCH).map((branch) => pushTo(branch));
    const reaches = reachesRemotes(usualRemotes(view, "push"), "push", view, runContext);
    const force = hasOption(parsed, "--force") ? [literal("--force")] : [];
    return amountsTo(extended(base, [...reaches, ...pushes]), "git push", force);
  };
}
