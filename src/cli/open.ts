import { type Fence, type FenceOptions, openFence } from "../io/fence";

/**
 * The fence of the project that a command is run in. Its calls are not live, so nothing is noted or logged.
 * A broken policy or an unknown stage throws a `Fault`, which ends the command with exit 2.
 */
export function openProjectFence(options: Partial<Omit<FenceOptions, "live">> = {}): Fence {
  return openFence({ ...options, cwd: options.cwd ?? process.cwd() });
}
