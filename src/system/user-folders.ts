import { homedir } from "node:os";
import { resolve } from "node:path";
import type { Environment } from "../model/files";

export function homeFolder(env: Environment): string {
  try {
    return resolve("/", env.HOME || homedir());
  } catch {
    // A container's user may have no HOME and no passwd entry.
    return "/nonexistent";
  }
}

/** The XDG specification says to ignore a relative value. */
function ownFolder(base: string | undefined, fallback: string, env: Environment): string {
  return resolve(homeFolder(env), base?.startsWith("/") ? base : fallback, "stagefence");
}

export function stateRoot(env: Environment): string {
  return ownFolder(env.XDG_STATE_HOME, ".local/state", env);
}

export function cacheRoot(env: Environment): string {
  return ownFolder(env.XDG_CACHE_HOME, ".cache", env);
}
