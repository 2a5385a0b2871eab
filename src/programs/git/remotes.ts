// The hosts that git reaches, and the commands that fetch from them or change where a remote is.
import { usualRemotes } from "../../git/push";
import { dropPrefix, flatten, hole, holesOf, join, literal, prefixOf, textOf, type Word } from "../../model/word";
import { hostOfUrl, isUrl, reach, remotePathHost, UNKNOWN_HOST } from "../network/address";
import { sshHosts } from "../network/ssh-config";
import { extended } from "../spec/actions";
import { hasOption, type Parsed, valuesOf } from "../spec/argv";
import type { Action, Recogniser, RunContext } from "../spec/invocation";
import { noteSetting } from "./settings";
import { noteRefs, View } from "./view";

type Direction = "push" | "fetch";

/** `remotes` are names, groups or addresses. A fetch from an address that the call spells out sends nothing. */
export function reachesRemotes(
  remotes: readonly Word[],
  direction: Direction,
  view: View,
  runContext: RunContext,
): Action[] {
  const hosts = remotes.flatMap((remote) => hostsOf(remote, direction, view, runContext));
  return reach(hosts, direction === "fetch" && remotes.every((remote) => textOf(remote) !== undefined));
}

function hostsOf(remote: Word, direction: Direction, view: View, runContext: RunContext): Word[] {
  return addressesOf(remote, direction, view).flatMap((given) => {
    const address = rewritten(given, direction, view);
    if (/^\w+::/.test(prefixOf(address))) return [UNKNOWN_HOST];
    const isSsh = !isUrl(address) || /^[^:]*ssh/i.test(prefixOf(address));
    const host = isUrl(address) ? hostOfUrl(address) : remotePathHost(address);
    if (!host) return typeof address[0] === "object" ? [UNKNOWN_HOST] : [];
    return isSsh ? sshHosts(host, runContext) : [host];
  });
}

function addressesOf(remote: Word, direction: Direction, view: View): Word[] {
  const name = textOf(remote);
  if (name === undefined || /^\.|[:]|^\//.test(name)) return [remote];
  const members = view.all(`remotes.${name}`).flatMap((group) => flatten(group).split(" "));
  const addresses = [name, ...members].flatMap((member) => {
    const forPush = direction === "push" ? view.all(`remote.${member}.pushurl`) : [];
    return forPush.length > 0 ? forPush : view.all(`remote.${member}.url`);
  });
  return addresses.length > 0 || (view.isKnown && view.directories) ? addresses : [hole(`<${name}>`)];
}

/** `url.BASE.insteadOf`: the longest start that fits is replaced, and for a push `pushInsteadOf` goes first. */
function rewritten(address: Word, direction: Direction, { settings }: View): Word {
  for (const name of direction === "push" ? [".pushinsteadof", ".insteadof"] : [".insteadof"]) {
    const [best] = settings
      .filter(
        ({ key, value }) =>
          key?.startsWith("url.") && key.endsWith(name) && prefixOf(address).startsWith(flatten(value)),
      )
      .toSorted((left, right) => flatten(right.value).length - flatten(left.value).length);
    if (best?.key)
      return join(best.key.slice("url.".length, -name.length), dropPrefix(address, flatten(best.value).length));
  }
  return address;
}

function fetchedRemotes(parsed: Parsed, view: View): readonly Word[] {
  if (hasOption(parsed, "--all")) return view.directories ? view.remotes.map(literal) : [UNKNOWN_HOST];
  if (parsed.operands.length === 0) return usualRemotes(view, "fetch");
  return hasOption(parsed, "--multiple") ? parsed.operands : parsed.operands.slice(0, 1);
}

/** For a command whose first operand is a remote. */
export const fetches: Recogniser = (base, parsed, runContext) => {
  if (hasOption(parsed, "--get-url")) return base;
  const view = new View(parsed, runContext);
  return extended(base, reachesRemotes(fetchedRemotes(parsed, view), "fetch", view, runContext));
};

/** `git remote show` and its kin ask each remote named. `update` with none asks them all. */
export const asksRemotes: Recogniser = (base, parsed, runContext) => {
  const view = new View(parsed, runContext);
  const asksAll = parsed.operands.length === 0 && textOf(parsed.positionals[1]?.word) === "update";
  const remotes = asksAll ? view.remotes.map(literal) : parsed.operands;
  return extended(base, reachesRemotes(remotes, "fetch", view, runContext));
};

/** `git archive --remote`. */
export const asksNamedRemote: Recogniser = (base, parsed, runContext) => {
  const remotes = valuesOf(parsed, "--remote");
  if (remotes.length === 0) return base;
  return extended(base, reachesRemotes(remotes, "fetch", new View(parsed, runContext), runContext));
};

/** Submodules are fetched from where `.gitmodules` says, or from beside the project's own remote. */
export const fetchesSubmodules: Recogniser = (base, parsed, runContext) => {
  const view = new View(parsed, runContext);
  const addresses = [...view.settings, ...view.submoduleSettings()]
    .filter(({ key }) => /^submodule\..*\.url$/.test(key ?? ""))
    .flatMap(({ value }) => (prefixOf(value).startsWith(".") ? usualRemotes(view, "fetch") : [value]));
  return extended(base, reachesRemotes(addresses, "fetch", view, runContext));
};

/** A ref that is not the user's own work: what a remote has, or a pull request's head. */
const COPY_OF_REMOTE = /^refs\/(?:remotes|pull|pr|prs|merge-requests|review)\/./;

function destinationOf(refspec: Word): Word | undefined {
  const colon = flatten(refspec).indexOf(":");
  const index = refspec.findIndex((piece) => typeof piece === "string" && piece.includes(":"));
  const piece = refspec[index];
  if (colon < 0 || typeof piece !== "string") return undefined;
  return join(piece.slice(piece.indexOf(":") + 1), refspec.slice(index + 1));
}

/** A fetch only reads if it asks the project's own hosts, and changes no branch, tag or setting of the user's. */
export const recogniseFetch: Recogniser = (base, parsed, runContext) => {
  const view = new View(parsed, runContext);
  const remotes = fetchedRemotes(parsed, view);
  const given = hasOption(parsed, "--multiple") ? [] : parsed.operands.slice(1);
  const configured = remotes.flatMap((remote) => view.all(`remote.${textOf(remote)}.fetch`));
  const isOwnWork = (ref: Word): boolean => ref.length > 0 && !COPY_OF_REMOTE.test(prefixOf(ref));
  const changed = [...given, ...configured].flatMap((refspec) => [destinationOf(refspec) ?? []]).filter(isOwnWork);
  const hostsIn = (names: readonly Word[]): string[] =>
    names.flatMap((name) => hostsOf(name, "fetch", view, runContext)).map(flatten);
  const isOwnHost = (remote: Word): boolean =>
    /^[\w.-]+$/.test(flatten(remote)) ||
    (textOf(remote) !== undefined &&
      hostsIn([remote]).every((host) => hostsIn(view.remotes.map(literal)).includes(host)));
  const onlyReads =
    changed.length === 0 &&
    parsed.unlisted.length + parsed.doubtful.length === 0 &&
    parsed.options.every(({ meaning }) => meaning === "text") &&
    !hasOption(parsed, "--upload-pack") &&
    !(hasOption(parsed, "--force") && hasOption(parsed, "--tags")) &&
    given.every((refspec) => holesOf(refspec).every(({ shape }) => shape !== "any")) &&
    remotes.every(isOwnHost);
  const refs = changed.map((name) => (prefixOf(name).startsWith("refs/") ? name : join("refs/heads/", name)));
  const actions = [...reachesRemotes(remotes, "fetch", view, runContext), ...noteRefs(refs, runContext)];
  return { ...extended(base, actions), access: literal(onlyReads ? "read" : "local") };
};

/** `git remote add` and `set-url`, for a later clause that uses the remote. */
export const setsRemote: Recogniser = (base, parsed, runContext) => {
  const [remote, address] = parsed.operands;
  const name = textOf(remote);
  if (name === undefined || !address) return base;
  const view = new View(parsed, runContext);
  return extended(base, [
    noteSetting(`remote.${name}.${hasOption(parsed, "--push") ? "pushurl" : "url"}`, address),
    ...(hasOption(parsed, "--mirror") ? [noteSetting(`remote.${name}.mirror`, literal("true"))] : []),
    ...(hasOption(parsed, "--fetch") ? reachesRemotes([address], "fetch", view, runContext) : []),
  ]);
};
