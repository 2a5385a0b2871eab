import type { spawnSync } from "node:child_process";
import { createRequire } from "node:module";
import type { Environment } from "../model/files";
import { isWithin } from "../model/path";

/** `spawnSync`, loaded when it is first needed: the module would cost every call of the hook several milliseconds. */
export function spawner(): typeof spawnSync {
  return createRequire("/")("node:child_process").spawnSync;
}

/** PATH without the folders that a checkout supplies, as npx and direnv add them. */
export function pathOutside(checkout: string, { PATH = "" }: Environment): string[] {
  const isSupplied = (folder: string): boolean => checkout !== "/" && isWithin(folder, checkout);
  return PATH.split(":").filter((folder) => folder.startsWith("/") && !isSupplied(folder));
}
