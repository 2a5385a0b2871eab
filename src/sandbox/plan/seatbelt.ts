import type { Environment } from "../../model/files";
import { foldersUpFrom, isWithin, parentOf } from "../../model/path";
import type { Plan } from "./plan";

export interface Seatbelt {
  readonly kind: "seatbelt";
  readonly program: string;
  /** A private folder, for caches. */
  readonly store: string;
}

/** What was found on the disk for one call. */
export interface Findings {
  /** The agent's own folder, for caches and sockets. */
  readonly own: string;
  /** The files and folders under a `Read` deny. */
  readonly hidden: readonly string[];
  /** The repositories that lie in the temp folders. */
  readonly repositories: readonly string[];
}

/** Enough to start programs and look users up. Neither the keychain nor launchd's job interface is among the services. */
const BASE = `(version 1)
(deny default)
(allow process-exec process-fork)
(allow signal process-info* (target same-sandbox))
(allow sysctl-read)
(deny sysctl-read (sysctl-name-prefix "kern.procargs"))
(allow ipc-posix-sem ipc-posix-shm pseudo-tty)
(allow mach-lookup
  (global-name "com.apple.system.opendirectoryd.libinfo" "com.apple.system.opendirectoryd.membership")
  (global-name "com.apple.system.logger" "com.apple.system.notification_center" "com.apple.bsd.dirhelper"))
(allow system-socket (socket-domain AF_UNIX))
(allow file-read*)
(allow file-write-data file-ioctl (literal "/dev/null" "/dev/zero" "/dev/ptmx" "/dev/dtracehelper") (subpath "/dev/fd"))`;

/** With no overlay, a write into the checkout or HOME fails. These tell the common tools to cache elsewhere. */
const CACHE_VARIABLES = `XDG_CACHE_HOME npm_config_cache PYTHONPYCACHEPREFIX MYPY_CACHE_DIR RUFF_CACHE_DIR UV_CACHE_DIR
  GOCACHE CARGO_TARGET_DIR CLANG_MODULE_CACHE_PATH`.split(/\s+/);

export function seatbeltEnvironment(own: string): Environment {
  return Object.fromEntries(CACHE_VARIABLES.map((name) => [name, `${own}/${name.toLowerCase()}`]));
}

/**
 * The command line that runs `command` under Seatbelt, where the last matching rule wins. Paths are passed as
 * parameters, so none is ever read as part of the profile. Loopback stays shut: it cannot be opened for the
 * command's own servers without opening the machine's.
 */
export function seatbeltCommand(plan: Plan, found: Findings, engine: Seatbelt, command: readonly string[]): string[] {
  const paths: string[] = [];
  const parameter = (path: string): string => `(param "P${paths.push(path) - 1}")`;
  const rule = (head: string, places: readonly string[], filter = "subpath"): string[] =>
    places.map((path) => `(${head} (${filter} ${parameter(path)}))`);
  const spared = [...plan.checkouts, plan.home, ...plan.spared, ...found.repositories];
  const scratch = plan.scratch ? plan.temporary : [];
  // Renaming a folder would carry what it holds out from under its rule.
  const above = [...spared, ...found.hidden].flatMap((path) => foldersBetween([...scratch, ...plan.write], path));
  const profile = [
    BASE,
    ...rule("allow file-write*", scratch),
    ...rule("deny file-write*", spared),
    ...rule("allow file-write*", plan.write),
    ...rule("deny file-write*", plan.spared),
    '(deny file-write* (regex #"/\\.(git|claude)(/|$)"))',
    ...rule("deny file-write-unlink", [...new Set(above)], "literal"),
    ...rule("allow file-write* network-bind network-inbound network-outbound", [found.own]),
    ...rule("deny file-read-data file-write*", found.hidden),
  ];
  const definitions = paths.flatMap((path, index) => ["-D", `P${index}=${path}`]);
  return [engine.program, "-p", profile.join("\n"), ...definitions, "--", ...command];
}

/** The folders above `path` that lie in one of `tops`. */
function foldersBetween(tops: readonly string[], path: string): string[] {
  return foldersUpFrom(parentOf(path)).filter((folder) => tops.some((top) => isWithin(folder, top)));
}
