// What a checkout holds at one moment, to show afterwards that a run left it alone.
import { createHash } from "node:crypto";
import { readFileSync, readlinkSync, type Stats } from "node:fs";
import { gitDirectories } from "../../git/repository";
import { Fault } from "../../model/fault";
import type { Machine } from "../../model/files";
import { askGit, fieldsIn } from "../../system/git";
import { entriesOf, statOf } from "./tree";

/** A fingerprint for each path. A ref, and the index, stand under the paths that git would keep them at. */
export type Snapshot = ReadonlyMap<string, string>;

export interface Difference {
  readonly path: string;
  readonly change: "added" | "changed" | "removed";
}

const MAX_HASHED_BYTES = 64 << 20;

/** What in git's folder can make it run a program or hide a file. */
const GIT_SETTINGS = ["config", "config.worktree", "hooks", "info"];

/** The change time cannot be set back, so it stands for the content of what is too much to read. */
function fingerprint(path: string, stats: Stats, isRead: boolean): string {
  if (stats.isSymbolicLink()) return `link ${readlinkSync(path)}`;
  if (stats.isDirectory()) return `folder ${stats.mode}`;
  const stamp = `${stats.mode} ${stats.size} ${stats.ctimeMs}`;
  if (!isRead || !stats.isFile() || stats.size > MAX_HASHED_BYTES) return stamp;
  try {
    return `${stats.mode} ${createHash("sha256").update(readFileSync(path)).digest("hex")}`;
  } catch {
    return stamp;
  }
}

export function takeSnapshot(top: string, { files, env }: Machine): Snapshot {
  const git = (...args: string[]) => {
    const result = askGit(top, args, env);
    if (result.status === 0) return result;
    throw new Fault("internal", `The checkout cannot be verified: ${result.stderr}.`, "Make git work in it.");
  };
  const { own, common } = gitDirectories(`${top}/.git`, files);
  const ignored = new Set(
    fieldsIn(git("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")).map(
      (name) => `${top}/${name.replace(/\/$/, "")}`,
    ),
  );
  const snapshot = new Map<string, string>();
  const add = (path: string, isRead: boolean): void => {
    const stats = statOf(path);
    // Reading commands refresh a nested repository's index, so only its settings are compared.
    if (stats?.isDirectory() && path.endsWith("/.git")) {
      for (const name of ["HEAD", "refs", "packed-refs", ...GIT_SETTINGS])
        if (path !== own) add(`${path}/${name}`, true);
    } else if (stats) {
      const isStillRead = isRead && !ignored.has(path);
      snapshot.set(path, fingerprint(path, stats, isStillRead));
      if (stats.isDirectory()) for (const { name } of entriesOf(path)) add(`${path}/${name}`, isStillRead);
    }
  };
  add(top, true);
  for (const folder of new Set([own, common]))
    for (const name of ["HEAD", ...GIT_SETTINGS]) add(`${folder}/${name}`, true);
  snapshot.set(`${own}/index`, git("ls-files", "-z", "--stage", "-v").stdout.toString("latin1"));
  for (const line of `${git("for-each-ref", "--format=%(refname) %(if)%(symref)%(then)%(symref)%(else)%(objectname)%(end)").stdout}`.split(
    "\n",
  )) {
    if (line !== "") snapshot.set(`${common}/${line.split(" ")[0]}`, line);
  }
  return snapshot;
}

export function differencesOf(before: Snapshot, after: Snapshot): Difference[] {
  return [...new Set([...before.keys(), ...after.keys()])]
    .filter((path) => before.get(path) !== after.get(path))
    .sort()
    .map((path) => ({ path, change: !before.has(path) ? "added" : after.has(path) ? "changed" : "removed" }));
}

/** A fetch only learns what the remote holds. A push moves the same refs, and leaves other words in their log. */
export function isFetched({ path }: Difference, top: string, { env }: Machine): boolean {
  const ref = /\/(refs\/remotes\/.+)$/.exec(path)?.[1];
  return ref !== undefined && `${askGit(top, ["reflog", "-1", "--format=%gs", ref], env).stdout}`.startsWith("fetch");
}
