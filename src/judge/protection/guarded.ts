import { once } from "../../model/once";
import { bothSpellings, repositoryRoot, resolvePath } from "../../model/path";
import { type Project, servingFolders } from "../../model/project";
import type { Word } from "../../model/word";
import { policyPath } from "../../policy/file/load";
import type { Policy } from "../../policy/policy";

/** The folders that the running hook depends on. */
export interface Install {
  /** Absent when it does not run from its bundle. */
  readonly code?: string;
  readonly state: string;
  readonly cache: string;
}

/** A file, or a folder with all that is in it. */
export interface GuardedPlace {
  readonly path: string;
  /** Completes "It changes …". */
  readonly what: string;
  /** It is made again when missing, so clearing out a folder above it is harmless. */
  readonly disposable?: boolean;
  /** For a folder that other files share: the paths beneath it that do not count. */
  readonly except?: RegExp;
}

/** A path that would count in any folder, once a client is started there. It is matched in lower case. */
export interface GuardedName {
  readonly pattern: RegExp;
  readonly what: string;
  readonly except?: RegExp;
  /** A record that misleads only when forged: it may be deleted, and counts in a temporary folder too. */
  readonly isRecord?: boolean;
}

/** A command that starts a client, or changes its set-up. */
export interface ClientCommand {
  readonly args: readonly Word[];
  /** The variables that the call sets or unsets for it; `*` after `env -i`. */
  readonly variables: readonly string[];
}

/** The files, flags and variables that switch one host's hooks off. */
export interface HostGuard {
  /** The name of its folder in a project: `.claude`. */
  readonly folder: string;
  readonly names: readonly GuardedName[];
  places(project: Project): readonly GuardedPlace[];
  /** Matches the path or package by which its client is run. */
  readonly program: RegExp;
  /** Matches what only the person may type into its client. */
  readonly typed?: RegExp;
  /** How a command of its client would change the fence, to follow "It …". */
  change(command: ClientCommand): string | undefined;
}

/** What the fence is made of. */
export interface Guarded extends Project {
  /** The caller's folder, from which a path in inline code starts. */
  readonly cwd: string;
  readonly hosts: readonly HostGuard[];
  readonly names: readonly GuardedName[];
  /** Under both spellings, and in lower case, since macOS takes `.Claude` for `.claude`. */
  places(): readonly GuardedPlace[];
  /** The policy's files, and the folders of the packages that it extends. */
  readonly sources: readonly string[];
  readonly hookFolder?: string;
}

interface Parts extends Project {
  readonly policy: Policy;
  readonly install: Install;
  readonly guards: readonly HostGuard[];
}

export const POLICY = "stagefence's policy";
export const HOOK = "the installed stagefence hook";
const STATE = "stagefence's state";

const OWN_NAMES: readonly GuardedName[] = [
  { pattern: /\/\.claude\/stagefence\.json$/, what: POLICY },
  { pattern: /\/\.[\w-]+\/stagefence\.sh$/, what: HOOK },
  { pattern: /\/\.git\/worktrees\/[^/]+\/commondir$/, what: STATE, isRecord: true },
  { pattern: /\/node_modules\/(?:\.bin\/)?stagefence(?:\/|$)/, what: HOOK },
];

const NO_LOG_FILE = /\/.*\/|(?<!\.jsonl)$/s;

function ownPlaces(parts: Parts): GuardedPlace[] {
  const { policy, machine, install, root } = parts;
  const policyFiles = [...servingFolders(parts), machine.home].map(policyPath);
  const top = repositoryRoot(root, machine.files) ?? root;
  const logFolders = [policy.log.folder, machine.env.STAGEFENCE_LOG_DIR].map((at) => at && resolvePath(root, at));
  const named = (what: string, paths: readonly (string | undefined)[]): GuardedPlace[] =>
    paths.flatMap((path) => (path?.startsWith("/") ? [{ path, what }] : []));
  return [
    ...named(POLICY, [...policy.sources, ...policyFiles]),
    ...named(HOOK, [install.code]),
    { path: install.state, what: STATE },
    ...named(STATE, logFolders).map((log) => ({ ...log, except: NO_LOG_FILE })),
    // A worktree's `.git` file and `commondir` say whose state is the project's.
    ...named(STATE, machine.files.kind(`${top}/.git`) === "file" ? [`${top}/.git`] : []),
    { path: install.cache, what: HOOK, disposable: true },
  ];
}

export function guardedBy(parts: Parts, cwd: string): Guarded {
  const { machine, root, start, guards, policy, install } = parts;
  const spelledBothWays = (place: GuardedPlace): GuardedPlace[] =>
    bothSpellings(place.path, machine.files).map((path) => ({ ...place, path: path.toLowerCase() }));
  return {
    machine,
    root,
    start,
    cwd,
    hosts: guards,
    names: [...OWN_NAMES, ...guards.flatMap(({ names }) => names)],
    places: once(() => [...ownPlaces(parts), ...guards.flatMap((host) => host.places(parts))].flatMap(spelledBothWays)),
    sources: policy.sources,
    hookFolder: install.code,
  };
}
