import { gitDirectories } from "../git/repository";
import type { Install } from "../judge/protection/guarded";
import type { Files, Machine } from "../model/files";
import { baseName, parentOf, realPath, repositoryRoot } from "../model/path";
import { digest } from "../policy/digest";
import { cacheRoot, stateRoot } from "../system/user-folders";

/** A file name that stands for any text, and starts with a label that a person can recognise. */
export function nameFor(text: string, label: string): string {
  return `${label.replace(/[^\w-]/g, "_").slice(0, 40)}-${digest(text)}`;
}

function folderFor(root: string, machine: Machine): string {
  return `${stateRoot(machine.env)}/projects/${nameFor(root, baseName(root))}`;
}

/** The same place in the repository's main checkout. A bare repository has none, and stands for it. */
function inMainCheckout(root: string, files: Files): string {
  const top = repositoryRoot(root, files);
  if (top === undefined || files.kind(`${top}/.git`) !== "file") return root;
  const { own, common } = gitDirectories(`${top}/.git`, files);
  if (own === common) return root;
  const main = baseName(common) === ".git" ? parentOf(common) : common;
  return `${realPath(main, files) ?? main}${root.slice(top.length)}`;
}

/** The same folder for all worktrees of a repository, and by whichever symlinks the project is reached. */
export function stateFolder(machine: Machine, projectRoot: string): string {
  const root = realPath(projectRoot, machine.files) ?? projectRoot;
  return folderFor(inMainCheckout(root, machine.files), machine);
}

/** For reading. Release 0.1.0 kept a folder for each worktree, and where that one is there, it comes first. */
export function stateFolders(machine: Machine, projectRoot: string): string[] {
  const shared = stateFolder(machine, projectRoot);
  const own = folderFor(realPath(projectRoot, machine.files) ?? projectRoot, machine);
  return own === shared || machine.files.kind(own) === undefined ? [shared] : [own, shared];
}

export function conversationFolder(stateFolder: string, conversation: string): string {
  return `${stateFolder}/conversations/${nameFor(conversation, conversation)}`;
}

/** An installed package is the hook as a whole. In a development checkout, only `dist/` is. */
function codeFolder(bundleFolder: string | undefined): string | undefined {
  if (bundleFolder === undefined || baseName(bundleFolder) !== "dist") return undefined;
  return bundleFolder.includes("/node_modules/") ? parentOf(bundleFolder) : bundleFolder;
}

export function hookInstall(machine: Machine): Install {
  return {
    code: codeFolder(typeof __dirname === "string" ? __dirname : undefined),
    state: stateRoot(machine.env),
    cache: cacheRoot(machine.env),
  };
}
