import type { Install } from "../judge/protection/guarded";
import type { Machine } from "../model/files";
import { baseName, parentOf, realPath } from "../model/path";
import { cacheRoot, stateRoot } from "../system/user-folders";

const FNV_OFFSET = 0xcbf29ce484222325n;
const FNV_PRIME = 0x100000001b3n;

/** FNV-1a, since `node:crypto` would cost every call 5 ms. Stored state is found by it, so it can never change. */
function digest(text: string): string {
  let hash = FNV_OFFSET;
  for (const byte of Buffer.from(text)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * FNV_PRIME);
  return hash.toString(16).padStart(16, "0");
}

/** A file name that stands for any text, and starts with a label that a person can recognise. */
export function nameFor(text: string, label: string): string {
  return `${label.replace(/[^\w-]/g, "_").slice(0, 40)}-${digest(text)}`;
}

/** The same folder, by whichever symlinks the project is reached. */
export function stateFolder(machine: Machine, projectRoot: string): string {
  const root = realPath(projectRoot, machine.files) ?? projectRoot;
  return `${stateRoot(machine.env)}/projects/${nameFor(root, baseName(root))}`;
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
