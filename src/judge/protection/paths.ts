import { mainCheckout } from "../../git/repository";
import { foldersUpFrom, isWithin, parentOf, repositoryRoot } from "../../model/path";
import { servingFolders } from "../../model/project";
import { HOLE_MARK } from "../../model/word";
import type { Guarded, GuardedName, GuardedPlace } from "./guarded";

export interface Change {
  /** Absolute, with a mark for each hole. */
  readonly path: string;
  /** All that is beneath the path changes too. */
  readonly sweeps?: boolean;
  /** It can only delete. */
  readonly removes?: boolean;
}

const TEMPORARY = ["/tmp", "/var/tmp", "/private/tmp", "/var/folders", "/private/var/folders"];

const VENDOR_FOLDER =
  /^(?:_?vendor(?:ed|s)?|(?:third|3rd)[_-]?party|externals?|extern|deps|node_modules|site-packages|testdata|_*fixtures_*)$/i;

/** The folder whose configuration a path belongs to. */
function ownerOf(path: string, { hosts }: Guarded): string {
  const names = path.split("/");
  const end = names.findIndex((name) => name === "node_modules" || hosts.some(({ folder }) => folder === name));
  return end < 0 ? path : names.slice(0, end).join("/");
}

/** A scratch project in a temporary folder is nobody's fence, unless this one lives there. */
function isScratch(path: string, guarded: Guarded): boolean {
  const { machine, root } = guarded;
  const temporary = [...TEMPORARY, machine.env.TMPDIR?.replace(/\/$/, "").toLowerCase() || "/tmp"];
  if (!temporary.some((folder) => isWithin(path, folder))) return false;
  const top = (servingFolders(guarded).at(-1) ?? root).toLowerCase();
  const owner = ownerOf(path, guarded);
  return !isWithin(path, top) && !isWithin(machine.home.toLowerCase(), owner) && !foldersUpFrom(top).includes(owner);
}

/** Another project's files inside this one: a copy of a dependency, a test's sample, a submodule or a clone. */
function isVendored(path: string, { root, machine: { files }, hosts }: Guarded): boolean {
  const names = isWithin(path, root) ? path.slice(root.length + 1).split("/") : [];
  const end = names.findIndex((name) => hosts.some(({ folder }) => folder === name.toLowerCase()));
  if (end <= 0 || path.includes(HOLE_MARK)) return false;
  const owner = [root, ...names.slice(0, end)].join("/");
  if (names.slice(0, end).some((name) => VENDOR_FOLDER.test(name))) return true;
  return repositoryRoot(owner, files) !== repositoryRoot(root, files) && mainCheckout(owner, files) === undefined;
}

/** Whether a write to everything beneath `folder` takes the place with it. `rm -rf node_modules` is everyday work. */
function sweepsAway(folder: string, place: GuardedPlace): boolean {
  if (place.disposable || !isWithin(place.path, folder)) return false;
  return !place.path.slice(parentOf(folder).length).includes("/node_modules/");
}

/** Whether a path with a hole may be the place, and its text points there: `.claude/$name`, but not `./$name`. */
function pointsAt(path: string, place: GuardedPlace, { hosts }: Guarded): boolean {
  const [start = "", ...rest] = path.split(HOLE_MARK);
  if (!place.path.startsWith(start) || !place.path.endsWith(rest.at(-1) ?? "")) return false;
  return hosts.some(
    ({ folder }) => start.includes(`/${folder}`) && place.path.lastIndexOf(`/${folder}`) < start.length,
  );
}

/** The part of the fence that a change touches, if any. */
export function partChangedBy(change: Change, guarded: Guarded): string | undefined {
  const path = change.path.toLowerCase();
  const isNamed = ({ pattern, except, isRecord }: GuardedName): boolean =>
    pattern.test(path) &&
    !except?.test(path) &&
    !(isRecord ? change.removes : isScratch(path, guarded) || isVendored(change.path, guarded));
  const hasHole = path.includes(HOLE_MARK);
  const touches = (place: GuardedPlace): boolean =>
    path === place.path ||
    (isWithin(path, place.path) && !place.except?.test(path.slice(place.path.length))) ||
    (hasHole && pointsAt(path, place, guarded)) ||
    (change.sweeps === true && sweepsAway(path, place));
  return (guarded.names.find(isNamed) ?? guarded.places().find(touches))?.what;
}
