import type { Area, Layout } from "./layout";

export interface Bubblewrap {
  readonly kind: "bubblewrap";
  readonly program: string;
  /** It has `--overlay`, which came with 0.11. */
  readonly overlays: boolean;
  /** It has `--disable-userns`, which came with 0.8. */
  readonly locksNamespaces: boolean;
  /** Where changes are collected: a private folder, on a file system that an overlay accepts. */
  readonly store: string;
}

/** An area, with the folders that hold its changes. */
export interface StagedArea extends Area {
  /** This call's. It holds `upper` and `work`; for an old bubblewrap also `merged` to mount on, and the links `lower` and `kept`. */
  readonly stage: string;
  /** What earlier calls left for this one. It lies between the real folder and the changes. */
  readonly kept: string;
}

export interface Mask {
  readonly path: string;
  readonly isFolder: boolean;
}

export interface Cell extends Layout {
  readonly areas: readonly StagedArea[];
  readonly masks: readonly Mask[];
  readonly cwd: string;
  readonly uid: number;
  readonly gid: number;
}

/** bubblewrap writes the process id of the sandbox's first process here, as JSON. */
const INFO_DESCRIPTOR = 3;

/** Relative names keep a comma or a colon in a real path out of the mount's options. */
const MOUNT_OVERLAYS = `while [ "$1" != -- ]; do
  cd "$1" || exit
  command -p mount -t overlay -o userxattr,lowerdir=kept:lower,upperdir=upper,workdir=work overlay merged || exit
  shift
done
shift
exec "$@"`;

function areaMount({ path, entries, stage, kept }: StagedArea, { overlays }: Bubblewrap): string[] {
  if (entries) return ["--bind", `${stage}/upper`, path];
  if (!overlays) return ["--bind", `${stage}/merged`, path];
  return ["--overlay-src", path, "--overlay-src", kept, "--overlay", `${stage}/upper`, `${stage}/work`, path];
}

function maskMount({ path, isFolder }: Mask): string[] {
  // Devices are off in such a mount, so opening the file fails.
  return isFolder ? ["--perms", "000", "--tmpfs", path, "--remount-ro", path] : ["--ro-bind", "/dev/null", path];
}

function mountsOf(cell: Cell, engine: Bubblewrap): string[] {
  const places = [
    ...cell.readOnly.map((path) => ({ path, args: ["--ro-bind", path, path] })),
    ...cell.links.map(({ path, target }) => ({ path, args: ["--symlink", target, path] })),
    ...cell.areas.map((area) => ({ path: area.path, args: areaMount(area, engine) })),
  ];
  return [
    // 1. The sandbox's own folders, which hold nothing of the machine's.
    ...["--proc", "/proc", "--dev", "/dev", "--tmpfs", "/run", "--tmpfs", "/var/tmp"],
    // 2. The machine's, outermost first, since a mount covers what was mounted beneath it before.
    ...places.sort((left, right) => left.path.length - right.path.length).flatMap(({ args }) => args),
    // 3. The masks, over all of those.
    ...cell.masks.flatMap(maskMount),
    // 4. No more can be made at the top.
    ...["--remount-ro", "/"],
  ];
}

/**
 * The command line that runs `command` in the cell. The command is the sandbox's first process, so the kernel has
 * ended every other one by the time that bubblewrap exits.
 */
export function bubblewrapCommand(cell: Cell, engine: Bubblewrap, command: readonly string[]): string[] {
  const confined = [
    engine.program,
    ...["--unshare-all", "--unshare-user", ...(engine.locksNamespaces ? ["--disable-userns"] : [])],
    ...["--cap-drop", "ALL", "--die-with-parent", "--new-session", "--as-pid-1"],
    ...["--uid", `${cell.uid}`, "--gid", `${cell.gid}`, "--info-fd", `${INFO_DESCRIPTOR}`],
    ...mountsOf(cell, engine),
    ...["--chdir", cell.cwd, "--", ...command],
  ];
  if (engine.overlays) return confined;
  // An older bubblewrap cannot make overlays, but it can start a shell that is allowed to.
  const stages = cell.areas.filter(({ entries }) => !entries).map(({ stage }) => stage);
  return [
    engine.program,
    ...["--unshare-user", "--uid", "0", "--gid", "0", "--cap-add", "ALL", "--die-with-parent", "--dev-bind", "/", "/"],
    ...["--", "/bin/sh", "-c", MOUNT_OVERLAYS, "sh", ...stages, "--", ...confined],
  ];
}
