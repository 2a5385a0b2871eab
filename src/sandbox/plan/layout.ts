import type { Machine } from "../../model/files";
import { baseName, isWithin, parentOf, realPath, repositoryRoot } from "../../model/path";
import type { Plan } from "./plan";

/** A folder in which a command may write as it likes. Its changes are collected elsewhere, and settled afterwards. */
export interface Area {
  readonly path: string;
  /**
   * Set for a folder that cannot be an overlay, since something is mounted beneath it. It starts empty, and these
   * entries are mounted into it one by one.
   */
  readonly entries?: readonly string[];
}

/** The file system that a command sees on Linux. What is not listed is not there. */
export interface Layout {
  readonly readOnly: readonly string[];
  readonly links: readonly { readonly path: string; readonly target: string }[];
  readonly areas: readonly Area[];
}

/** Not all of `/`: a read-only mount leaves the sockets beneath it open, and /run and /var are full of them. */
const SYSTEM = "/usr /etc /opt /bin /sbin /lib /lib32 /lib64 /libx32 /sys /snap /nix/store /gnu/store".split(" ");

/** The sandbox has its own of each. */
const PRIVATE = ["/proc", "/dev", "/run", "/var"];

function isPrivate(path: string): boolean {
  return path === "/" || PRIVATE.includes(path) || isWithin(path, "/proc");
}

const TOOLCHAIN_VARIABLE =
  /^(?:(?:CARGO|RUSTUP|JAVA|M2|GEM|VOLTA|PNPM|ANDROID)_HOME|(?:PYENV|RBENV|DOTNET)_ROOT|GO(?:ROOT|PATH|MODCACHE)|NVM_DIR)$/;
const CACHE_VARIABLE = /^(?:XDG_CACHE_HOME|GOCACHE|CARGO_TARGET_DIR|GRADLE_USER_HOME)$/;

function foldersIn({ env }: Machine, variable: RegExp): string[] {
  const values = Object.entries(env).flatMap(([name, value = ""]) => (variable.test(name) ? value.split(":") : []));
  return values.filter((folder) => folder.startsWith("/"));
}

/** The caches that variables have moved out of their usual places. */
export function movedCaches(machine: Machine): string[] {
  return foldersIn(machine, CACHE_VARIABLE).flatMap((folder) => realPath(folder, machine.files) ?? []);
}

/** A toolchain's `bin` is of no use without the `lib` beside it. */
function toolchains(machine: Machine): string[] {
  const whole = (folder: string): string => (/^(?:s?bin|shims)$/.test(baseName(folder)) ? parentOf(folder) : folder);
  return [...foldersIn(machine, /^PATH$/).map(whole), ...foldersIn(machine, TOOLCHAIN_VARIABLE)];
}

function split(path: string, mounts: readonly string[], machine: Machine): Layout {
  const { files } = machine;
  const target = files.linkTarget(path);
  if (target !== undefined) return { readOnly: [], links: [{ path, target }], areas: [] };
  const kind = files.kind(path);
  if (kind !== "folder") return { readOnly: kind === "file" ? [path] : [], links: [], areas: [] };
  if (!mounts.some((mount) => mount !== path && isWithin(mount, path))) {
    return { readOnly: [], links: [], areas: [{ path }] };
  }
  const entries = files.list(path);
  const parts = entries.map((name) => split(`${path}/${name}`, mounts, machine));
  return joined([{ readOnly: [], links: [], areas: [{ path, entries }] }, ...parts]);
}

function joined(parts: readonly Layout[]): Layout {
  const once = <Item>(items: Item[], key: (item: Item) => string): Item[] => [
    ...new Map(items.map((item) => [key(item), item])).values(),
  ];
  const pathOf = ({ path }: { path: string }): string => path;
  return {
    readOnly: [...new Set(parts.flatMap((part) => part.readOnly))],
    links: once(
      parts.flatMap((part) => part.links),
      pathOf,
    ),
    areas: once(
      parts.flatMap((part) => part.areas),
      pathOf,
    ),
  };
}

export function shows({ readOnly, areas }: Layout, path: string): boolean {
  return readOnly.some((folder) => isWithin(path, folder)) || areas.some((area) => isWithin(path, area.path));
}

/** `mounts` are the machine's mount points. */
export function layoutOf(plan: Plan, cwd: string, mounts: readonly string[], machine: Machine): Layout {
  const { files, home, env } = machine;
  const real = (path: string): string => realPath(path, files) ?? path;
  const isUsable = (path: string): boolean => !isPrivate(path) && files.kind(path) !== undefined;
  const system = SYSTEM.filter(isUsable).map(real);
  const places = [...plan.temporary, plan.home, ...plan.checkouts, ...plan.write];
  places.push(...movedCaches(machine).filter((cache) => !places.some((place) => isWithin(cache, place))));
  if (![...places, ...system].some((place) => isWithin(cwd, place))) places.push(repositoryRoot(cwd, files) ?? cwd);
  const writable = joined(places.filter(isUsable).map((place) => split(place, mounts, machine)));
  const tools = toolchains(machine);
  const readOnly: string[] = [];
  for (const path of [...system, ...plan.read, ...tools.map(real)].filter(isUsable).sort()) {
    if (!shows({ ...writable, readOnly }, path)) readOnly.push(path);
  }
  // On many systems /bin is a link into /usr, and on some /home is one too.
  const links: Layout["links"][number][] = [];
  for (const path of [...SYSTEM, home, env.TMPDIR ?? "/tmp", ...tools].filter(isUsable).sort()) {
    const isThere = shows({ ...writable, readOnly }, path) || links.some((link) => isWithin(path, link.path));
    if (!isThere && real(path) !== path) links.push({ path, target: real(path) });
  }
  return joined([writable, { readOnly, links, areas: [] }]);
}
