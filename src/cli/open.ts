import { type Fence, type FenceOptions, openFence, openPolicy } from "../fence/fence";
import { DEFAULT_HOST } from "../hosts/hosts";
import type { Machine } from "../model/files";
import { findProject } from "../policy/file/load";
import type { Policy } from "../policy/policy";

/**
 * The fence of the project that a command is run in. Its calls are not live, so nothing is noted or logged.
 * A broken policy or an unknown stage throws a `Fault`, which ends the command with exit 2.
 */
export function openProjectFence(options: Partial<Omit<FenceOptions, "live">> = {}): Fence {
  return openFence({ ...options, cwd: options.cwd ?? process.cwd() });
}

export function openProjectPolicy(machine: Machine, cwd = process.cwd()): Policy {
  return openPolicy({ cwd }, machine);
}

/** Where the search for that project starts. */
export function startFolder({ env }: Machine): string {
  return DEFAULT_HOST.projectFolder({ env, cwd: process.cwd() });
}

/** The root of that project, even while its policy is broken. */
export function projectRoot(machine: Machine): string {
  return findProject(startFolder(machine), machine).root;
}

export { describeChoice } from "../fence/stage";
