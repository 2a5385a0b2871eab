import { claudeCode } from "./claude-code/host";
import type { Host } from "./host";

/** The one that a registration with no `--host` is for. */
export const DEFAULT_HOST: Host = claudeCode;

export const HOSTS: readonly Host[] = [claudeCode];

export function hostNamed(name: string | undefined): Host | undefined {
  return name === undefined ? DEFAULT_HOST : HOSTS.find((host) => host.name === name);
}
