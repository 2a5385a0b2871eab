// Which remote branches a push updates or deletes. Where git's answer depends on the remote, every branch that it
// might choose is given.
import { dropPrefix, flatten, hole, holesOf, join, literal, prefixOf, textOf, type Word } from "../model/word";
import { UNKNOWN_BRANCH } from "./refs";

/** A repository as one command would find it. */
export interface RepositoryView {
  /** Nothing when HEAD is detached. */
  readonly branch: Word | undefined;
  /** Its configuration could be read in full. */
  readonly isKnown: boolean;
  readonly remotes: readonly string[];
  /** The values that a setting may have; `undefined` among them if it may be unset. */
  possible(key: string): (Word | undefined)[];
  /** Every value of a setting that may be given many times. */
  all(key: string): Word[];
  /** Full names. Nothing when they cannot all be known. */
  refs(prefix: string): string[] | undefined;
  has(ref: string): boolean | undefined;
  /** The full name that a symbolic ref points to. */
  target(ref: string): string | undefined;
}

export interface PushRequest {
  readonly remote?: Word;
  readonly refspecs: readonly Word[];
  readonly all?: boolean;
  readonly mirror?: boolean;
  readonly tags?: boolean;
  readonly deletes?: boolean;
  readonly prune?: boolean;
}

export interface Update {
  readonly branch: Word;
  readonly deletes: boolean;
}

const HEADS = "refs/heads/";
const ANY_UPDATE: Update = { branch: UNKNOWN_BRANCH, deletes: false };
const ANY_DELETION: Update = { branch: UNKNOWN_BRANCH, deletes: true };

export function isOn(value: Word | undefined): boolean {
  return value !== undefined && !/^(?:false|no|off|0|)$/i.test(flatten(value));
}

/** The remotes that a command with none named may use. */
export function usualRemotes(view: RepositoryView, direction: "push" | "fetch"): Word[] {
  const branch = textOf(view.branch ?? []);
  if (branch === undefined) return (view.remotes.length > 0 ? view.remotes : ["origin"]).map(literal);
  const own = `branch.${branch}`;
  const keys = direction === "push" ? [`${own}.pushRemote`, "remote.pushDefault", `${own}.remote`] : [`${own}.remote`];
  const found: Word[] = [];
  for (const key of keys) {
    const values = view.possible(key);
    found.push(...values.filter((value) => value !== undefined));
    if (!values.includes(undefined)) return found;
  }
  return [...found, literal((view.remotes.length === 1 && view.remotes[0]) || "origin")];
}

export function pushedBranches(request: PushRequest, view: RepositoryView): Update[] {
  const remotes = request.remote ? [request.remote] : usualRemotes(view, "push");
  // The empty name stands for an address, which has no settings.
  const names = remotes.flatMap((remote) => textOf(remote) ?? [...view.remotes, ""]);
  const updates = (names.length > 0 ? names : [""]).flatMap((name) => pushTo(name, request, view));
  return [...new Map(updates.map((update) => [`${update.deletes} ${flatten(update.branch)}`, update])).values()];
}

function pushTo(remote: string, request: PushRequest, view: RepositoryView): Update[] {
  const { refspecs, prune = false } = request;
  const configured = view.all(`remote.${remote}.push`);
  const resolve = (refspec: Word): Update[] => updatesOf(refspec, prune, view);
  if (request.deletes) return refspecs.flatMap((name) => resolve(join(":", name)));
  if (refspecs.length > 0) return refspecs.flatMap((given) => mapped(given, configured, view)).flatMap(resolve);
  const mirrors = request.mirror || view.possible(`remote.${remote}.mirror`).some(isOn);
  if (mirrors || request.all) return updatesOf(literal(":"), mirrors || prune, view);
  if (request.tags) return [];
  if (!view.isKnown) return [ANY_UPDATE];
  // A refspec that an earlier clause or an `includeIf` sets may not hold.
  const usual = view.possible(`remote.${remote}.push`).includes(undefined) ? usualRefspecs(view) : [];
  return [...configured, ...usual].flatMap(resolve);
}

/** What `push.default` makes of a push that names nothing. `simple` pushes to the branch's own name, or fails. */
function usualRefspecs(view: RepositoryView): Word[] {
  return view.possible("push.default").flatMap((value): Word[] => {
    const mode = textOf(value ?? literal("simple"));
    if (mode === undefined) return [hole("<push.default>")];
    if (mode === "matching") return [literal(":")];
    if (mode === "nothing" || !view.branch) return [];
    return /^(?:upstream|tracking)$/.test(mode) ? toUpstream(view.branch, view) : [join("HEAD:", HEADS, view.branch)];
  });
}

/** With no upstream, `push.autoSetupRemote` takes the branch's own name. */
function toUpstream(branch: Word, view: RepositoryView): Word[] {
  const name = textOf(branch);
  const upstreams = name === undefined ? [UNKNOWN_BRANCH] : view.possible(`branch.${name}.merge`);
  return upstreams.map((upstream) => join("HEAD:", upstream ?? join(HEADS, branch)));
}

/** A bare name goes where `remote.NAME.push` sends it, or under `push.default=upstream` to its upstream. */
function mapped(refspec: Word, configured: readonly Word[], view: RepositoryView): Word[] {
  const name = textOf(refspec);
  if (name === undefined || /[:*]|^[+^]/.test(name) || isHead(name)) return [refspec];
  const sources = localMatches(name, view);
  const byRemote = sources.flatMap((source) =>
    configured.flatMap((rule): Word[] => {
      const text = textOf(rule);
      if (text === undefined) return [rule];
      const [from = "", to] = text.replace(/^\+/, "").split(":");
      const target = to && substitute(from, to, source);
      return target ? [literal(`${source}:${target}`)] : [];
    }),
  );
  const modes = view.possible("push.default").map((mode) => flatten(mode ?? []));
  const byUpstream = modes.some((mode) => /^(?:upstream|tracking)$|\0/.test(mode))
    ? sources.flatMap((source) =>
        source.startsWith(HEADS) ? toUpstream(literal(source.slice(HEADS.length)), view) : [],
      )
    : [];
  return [refspec, ...byRemote, ...byUpstream];
}

/** On a disk that ignores letter case, `head` finds the file HEAD too. */
function isHead(name: string): boolean {
  return /^(?:head|@)$/i.test(name);
}

/** The full names that a short one may mean here. One that is not found may be a branch by the time of the push. */
function localMatches(name: string, view: RepositoryView): string[] {
  if (name.startsWith("refs/")) return [name];
  const candidates = [`refs/${name}`, `refs/tags/${name}`, HEADS + name, `refs/remotes/${name}`];
  const found = candidates.filter((ref) => view.has(ref));
  return found.length > 0 ? found : [name.startsWith("heads/") ? `refs/${name}` : HEADS + name];
}

/** What a refspec's two sides make of one name, if the left one fits it. */
function substitute(from: string, to: string, name: string): string | undefined {
  const [before = "", after] = from.split("*");
  if (after === undefined) return from === name ? to : undefined;
  const fits = name.length >= before.length + after.length && name.startsWith(before) && name.endsWith(after);
  return fits ? to.replace("*", () => name.slice(before.length, name.length - after.length)) : undefined;
}

function updatesOf(given: Word, prune: boolean, view: RepositoryView): Update[] {
  const refspec = prefixOf(given).startsWith("+") ? dropPrefix(given, 1) : given;
  const text = textOf(refspec);
  if (text === undefined) return updatesThroughHoles(refspec);
  if (text.startsWith("^")) return [];
  const colon = text.lastIndexOf(":");
  const [from, to] = colon < 0 ? [text, undefined] : [text.slice(0, colon), text.slice(colon + 1)];
  if (text === ":") return updatesByPattern(`${HEADS}*`, `${HEADS}*`, prune, view);
  if (from.includes("*")) return updatesByPattern(from, to ?? from, prune, view);
  if (to) return branchesNamed(literal(to)).map((branch) => ({ branch, deletes: from === "" }));
  const own = isHead(from) && view.branch ? [view.branch] : [];
  const named = /^(?:HEAD|@)$/.test(from) ? [] : localMatches(from, view).map((ref) => view.target(ref) ?? ref);
  return [...own, ...named.flatMap((ref) => branchesNamed(literal(ref)))].map((branch) => ({ branch, deletes: false }));
}

/** The remote branches that a refspec's right side may mean. `heads/main` is main if that exists, and else a new one. */
function branchesNamed(name: Word): Word[] {
  const start = prefixOf(name);
  if (start.startsWith(HEADS)) return [dropPrefix(name, HEADS.length)];
  if (name.length > 1 && start !== "" && (HEADS.startsWith(start) || "heads/".startsWith(start)))
    return [UNKNOWN_BRANCH];
  if (start.startsWith("refs/")) return [];
  return start.startsWith("heads/") ? [dropPrefix(name, "heads/".length), name] : [name];
}

function updatesByPattern(from: string, to: string, prune: boolean, view: RepositoryView): Update[] {
  const [before = "", after = ""] = to.split("*");
  const reach = HEADS.startsWith(before) ? [UNKNOWN_BRANCH] : branchesNamed(join(before, UNKNOWN_BRANCH, after));
  const folder = /^refs\/[^*]*\//.exec(from)?.[0] ?? "refs/";
  const names = view.refs(folder)?.flatMap((ref) => substitute(from, to, ref) ?? []);
  const branches = names?.filter((name) => name.startsWith(HEADS)).map((name) => literal(name.slice(HEADS.length)));
  return [
    ...(branches ?? reach).map((branch) => ({ branch, deletes: false })),
    ...(prune ? reach.map((branch) => ({ branch, deletes: true })) : []),
  ];
}

/** git splits at the last colon, so text after one is the destination whatever the holes before it hold. */
function updatesThroughHoles(refspec: Word): Update[] {
  if (holesOf(refspec).some(({ shape, many }) => many && shape === "any")) return [ANY_UPDATE, ANY_DELETION];
  const index = refspec.findLastIndex((piece) => typeof piece === "string" && piece.includes(":"));
  const piece = refspec[index];
  if (typeof piece === "string") {
    const to = join(piece.slice(piece.lastIndexOf(":") + 1), refspec.slice(index + 1));
    return branchesNamed(to).map((branch) => ({ branch, deletes: flatten(refspec).startsWith(":") }));
  }
  // `fix/$x` is `fix/a:main` when x holds `a:main`.
  const mayHoldColon = refspec.length > 1 && holesOf(refspec).some(({ shape }) => shape === "any");
  return mayHoldColon ? [ANY_UPDATE] : branchesNamed(refspec).map((branch) => ({ branch, deletes: false }));
}
