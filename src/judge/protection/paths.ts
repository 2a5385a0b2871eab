import { agentFolders, contentsOf } from "../../hosts/claude-code/native/agent-files";
import { configFolder, projectFolders, settingsPlaces } from "../../hosts/claude-code/native/settings";
import type { Files, Machine } from "../../model/files";
import { foldersUpFrom, isWithin, parentOf, realPath, resolvePath } from "../../model/path";
import { HOLE_MARK } from "../../model/word";
import { policyPath } from "../../policy/file/load";
import type { Policy } from "../../policy/policy";

/** The folders that the running hook depends on. */
export interface Install {
  /** Absent when it does not run from its bundle. */
  readonly code?: string;
  readonly state: string;
  readonly cache: string;
}

export interface Surroundings {
  readonly policy: Policy;
  readonly machine: Machine;
  readonly install: Install;
}

export interface Change {
  /** Absolute, with a mark for each hole. */
  readonly path: string;
  /** All that is beneath the path changes too. */
  readonly sweeps?: boolean;
  /** It can only delete. */
  readonly removes?: boolean;
}

/** A file, or a folder with all that is in it. */
interface Guarded {
  readonly path: string;
  /** Completes "It changes …". */
  readonly what: string;
  /** It is made again when missing, so clearing out a folder above it is harmless. */
  readonly disposable?: boolean;
  /** For a folder that other files share: the paths beneath it that do not count. */
  readonly except?: RegExp;
}

const POLICY = "stagefence's policy";
const SETTINGS = "Claude Code's settings";
const AGENTS = "an agent's definition";
const HOOK = "the installed stagefence hook";
const STATE = "stagefence's state";
const CLAUDE_FOLDER = "a folder that holds Claude Code's settings";

/** What would count in any folder, once Claude Code is started there. */
const BY_NAME: readonly (readonly [RegExp, string])[] = [
  [/\/\.claude\/stagefence\.json$/, POLICY],
  [/\/\.claude\/settings(?:\.local)?\.json$|\/managed-settings(?:\.json$|\.d(?:\/|$))/, SETTINGS],
  [/\/\.claude\/agents(?:\/|$)/, AGENTS],
  [/\/\.claude$/, CLAUDE_FOLDER],
  [/\/node_modules\/(?:\.bin\/)?stagefence(?:\/|$)/, HOOK],
];

/** A forged one would hide a subagent's ancestors. A missing one does not, since they are noted. */
const META_FILE = /\/subagents\/(?:workflows\/[^/]+\/)?agent-[^/]+\.meta\.json$/;

/** Only Markdown files define agents. A name with no ending may be a folder. */
const NO_AGENT_FILE = /\.(?!md$)\w+$/;

const NO_LOG_FILE = /\/.*\/|(?<!\.jsonl)$/s;

const TEMPORARY = ["/tmp", "/var/tmp", "/private/tmp", "/var/folders", "/private/var/folders"];

function guardedPlaces({ policy, machine, install }: Surroundings): Guarded[] {
  const { root } = policy;
  const policyFiles = [...projectFolders(machine, root), machine.home].map(policyPath);
  const logFolders = [policy.log.folder, machine.env.STAGEFENCE_LOG_DIR].map((at) => at && resolvePath(root, at));
  const named = (what: string, paths: readonly (string | undefined)[]): Guarded[] =>
    paths.flatMap((path) => (path?.startsWith("/") ? [{ path, what }] : []));
  return [
    ...named(POLICY, [...policy.sources, ...policyFiles, `${configFolder(machine)}/stagefence.json`]),
    ...settingsPlaces(machine, root).map(({ path }) => ({ path, what: SETTINGS })),
    ...agentFolders(machine, root).map(({ folder }) => ({ path: folder, what: AGENTS, except: NO_AGENT_FILE })),
    ...named(HOOK, [install.code]),
    { path: install.state, what: STATE },
    ...named(STATE, logFolders).map((log) => ({ ...log, except: NO_LOG_FILE })),
    { path: install.cache, what: HOOK, disposable: true },
  ];
}

/** Dotfile managers link single agent files and folders into place, so their targets count too. */
function linkedAgents({ policy, machine }: Surroundings): Guarded[] {
  return agentFolders(machine, policy.root)
    .flatMap(({ folder }) => Object.values(contentsOf(folder, machine.files)).flat())
    .filter((path) => machine.files.linkTarget(path) !== undefined)
    .map((path) => ({ path, what: AGENTS }));
}

/** Each place under both its spellings, in lower case, since macOS takes `.Claude` for `.claude`. */
function withRealPaths(places: readonly Guarded[], files: Files): Guarded[] {
  const targets = new Map<string, string | undefined>();
  const linkTarget = (path: string): string | undefined => {
    if (!targets.has(path)) targets.set(path, files.linkTarget(path));
    return targets.get(path);
  };
  return places.flatMap((place) =>
    [...new Set([place.path, realPath(place.path, { linkTarget }) ?? place.path])].map((path) => ({
      ...place,
      path: path.toLowerCase(),
    })),
  );
}

/** A scratch project in a temporary folder is nobody's fence, unless this one lives there. */
function isScratch(path: string, { policy, machine }: Surroundings): boolean {
  const temporary = [...TEMPORARY, machine.env.TMPDIR?.replace(/\/$/, "").toLowerCase() || "/tmp"];
  if (!temporary.some((folder) => isWithin(path, folder))) return false;
  const top = (projectFolders(machine, policy.root).at(-1) ?? policy.root).toLowerCase();
  const owner = path.replace(/\/(?:\.claude|node_modules)(?:\/.*)?$/s, "");
  return !isWithin(path, top) && !isWithin(machine.home.toLowerCase(), owner) && !foldersUpFrom(top).includes(owner);
}

/** Whether a write to everything beneath `folder` takes the place with it. `rm -rf node_modules` is everyday work. */
function sweepsAway(folder: string, place: Guarded): boolean {
  if (place.disposable || !isWithin(place.path, folder)) return false;
  return !place.path.slice(parentOf(folder).length).includes("/node_modules/");
}

/** Whether a path with a hole may be the place, and its text points there: `.claude/$name`, but not `./$name`. */
function pointsAt(path: string, place: Guarded): boolean {
  const [start = "", ...rest] = path.split(HOLE_MARK);
  if (!place.path.startsWith(start) || !place.path.endsWith(rest.at(-1) ?? "")) return false;
  return start.includes("/.claude") && place.path.lastIndexOf("/.claude") < start.length;
}

function partAt(change: Change, places: readonly Guarded[], around: Surroundings): string | undefined {
  const path = change.path.toLowerCase();
  if (META_FILE.test(path) && !change.removes) return "Claude Code's record of which agent started which";
  const named = BY_NAME.find(([pattern, what]) => pattern.test(path) && !(what === AGENTS && NO_AGENT_FILE.test(path)));
  if (named && !isScratch(path, around)) return named[1];
  const hasHole = path.includes(HOLE_MARK);
  const touches = (place: Guarded): boolean =>
    path === place.path ||
    (isWithin(path, place.path) && !place.except?.test(path.slice(place.path.length))) ||
    (hasHole && pointsAt(path, place)) ||
    (change.sweeps === true && sweepsAway(path, place));
  return places.find(touches)?.what;
}

/** Tells which part of the fence some changes touch, if any. The disk is first looked at when there is a change. */
export function pathGuard(around: Surroundings): (changes: readonly Change[]) => string | undefined {
  let places: Guarded[] | undefined;
  return (changes) => {
    for (const change of changes) {
      places ??= withRealPaths([...guardedPlaces(around), ...linkedAgents(around)], around.machine.files);
      const part = partAt(change, places, around);
      if (part !== undefined) return part;
    }
    return undefined;
  };
}
