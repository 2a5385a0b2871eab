// The disk, as it would be with another commit checked out and nothing untracked.
import { Fault } from "../model/fault";
import type { Files, Machine } from "../model/files";
import { baseName, isWithin, parentOf, realPath, repositoryRoot } from "../model/path";
import { askGit, fieldsIn } from "./git";

interface Entry {
  readonly mode: string;
  readonly object: string;
}

const FOLDER = "040000";
const LINK = "120000";

/** The real path of the top of the checkout that holds a folder. */
export function checkoutOf(folder: string, { files }: Machine): string | undefined {
  return repositoryRoot(realPath(folder, files) ?? folder, files);
}

/** The commit that `ref` names. Throws a `Fault` if there is none, or more than one. */
export function commitAt(ref: string, folder: string, machine: Machine): string {
  const top = checkoutOf(folder, machine);
  if (top === undefined) {
    throw new Fault(
      "policy",
      `${folder} is in no git repository, so there is no ref "${ref}".`,
      "Run it in a checkout.",
    );
  }
  const verify = ["-c", "core.warnAmbiguousRefs=true", "rev-parse", "--verify", "--end-of-options", `${ref}^{commit}`];
  const { status, stdout, stderr } = askGit(top, verify, machine.env);
  // Whoever can push a tag called `origin/main` would otherwise choose the policy.
  if (/refname .* is ambiguous/.test(stderr)) {
    const fix = "Give its full name, such as refs/remotes/origin/main or refs/heads/main.";
    throw new Fault("policy", `More than one ref is called "${ref}".`, fix);
  }
  if (status === 0) return stdout.toString().trim();
  if (!stderr.includes("Needed a single revision")) {
    throw new Fault(
      "policy",
      `git could not look up "${ref}": ${stderr.split("\n")[0]}.`,
      "Make git work in this checkout.",
    );
  }
  const fix = "Check its name, or fetch it: a CI checkout has only one commit unless `fetch-depth` is 0.";
  throw new Fault("policy", `There is no ref "${ref}" in ${top}.`, fix);
}

/** Shows `inner` in place of the real paths that it `covers`. Links are followed across the two. */
export function filesWith(inner: Files, covers: (path: string) => boolean, disk: Files): Files {
  const sideOf = (path: string): Files => (covers(path) ? inner : disk);
  const links = { linkTarget: (path: string) => sideOf(path).linkTarget(path) };
  const at = <Result>(path: string, look: (files: Files, real: string) => Result): Result | undefined => {
    const real = realPath(path, links);
    return real === undefined ? undefined : look(sideOf(real), real);
  };
  return {
    kind: (path) => at(path, (files, real) => files.kind(real)),
    bytes: (path, maxBytes) => at(path, (files, real) => files.bytes(real, maxBytes)),
    text: (path, maxBytes) => at(path, (files, real) => files.text(real, maxBytes)),
    list: (path) => at(path, (files, real) => files.list(real)) ?? [],
    linkTarget: (path) =>
      at(parentOf(path), (_, folder) => links.linkTarget(`${folder.replace(/\/$/, "")}/${baseName(path)}`)),
  };
}

/** Whether a real path belongs to the work tree. `.git` does not, nor a HOME that lies in it. */
export function isInWorkTree(path: string, top: string, { home }: Machine): boolean {
  const isUsers = isWithin(home, top) && isWithin(path, home === top ? `${home}/.claude` : home);
  return path !== top && isWithin(path, top) && !isWithin(path, `${top}/.git`) && !isUsers;
}

/** Objects are read raw, so no filter or `.gitattributes` has a say. */
function filesOfCommit(commit: string, top: string, { env }: Machine): Files {
  const read = (args: readonly string[]) => {
    const result = askGit(top, args, env);
    if (result.status === 0) return result;
    // What cannot be read must not pass for absent: a policy would be skipped.
    throw new Fault("policy", `git could not read commit ${commit}: ${result.stderr}.`, "Fetch it in full.");
  };
  const trees = new Map<string, Map<string, Entry>>();
  const treeAt = (folder: string): Map<string, Entry> => {
    const entry = folder === top ? { mode: FOLDER, object: commit } : entryAt(folder);
    if (entry?.mode !== FOLDER) return new Map();
    const listed = () =>
      fieldsIn(read(["ls-tree", "-z", entry.object])).map((line): [string, Entry] => {
        const [mode = "", , object = ""] = line.split(/[ \t]/);
        return [line.slice(line.indexOf("\t") + 1), { mode, object }];
      });
    const tree = trees.get(folder) ?? new Map(listed());
    trees.set(folder, tree);
    return tree;
  };
  const entryAt = (path: string): Entry | undefined => treeAt(parentOf(path)).get(baseName(path));
  const blobs = new Map<string, Buffer>();
  const blobAt = (path: string, isWanted: (mode: string) => boolean): Buffer | undefined => {
    const entry = entryAt(path);
    if (!entry || !isWanted(entry.mode)) return undefined;
    if (!blobs.has(path)) blobs.set(path, read(["cat-file", "blob", entry.object]).stdout);
    return blobs.get(path);
  };
  const isFile = (mode = ""): boolean => mode.startsWith("100");
  const bytes = (path: string, maxBytes: number): Buffer | undefined =>
    [blobAt(path, isFile)].find((blob) => blob !== undefined && blob.length <= maxBytes);
  return {
    // A submodule is an empty folder.
    kind: (path) => entryAt(path) && (isFile(entryAt(path)?.mode) ? "file" : "folder"),
    bytes,
    text: (path, maxBytes) => bytes(path, maxBytes)?.toString(),
    list: (path) => [...treeAt(path).keys()],
    linkTarget: (path) => blobAt(path, (mode) => mode === LINK)?.toString(),
  };
}

/** The disk with `ref` in place of the work tree that holds `folder`. Throws a `Fault` if git cannot give it. */
export function filesAtRef(ref: string, folder: string, machine: Machine): Files {
  const commit = commitAt(ref, folder, machine);
  const top = checkoutOf(folder, machine) ?? folder;
  return filesWith(filesOfCommit(commit, top, machine), (path) => isInWorkTree(path, top, machine), machine.files);
}
