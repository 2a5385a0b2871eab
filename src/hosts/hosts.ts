import { claudeCode } from "./claude-code/host";
import { codex } from "./codex/host";
import { gemini } from "./gemini/host";
import type { Host } from "./host";
import { openCode } from "./opencode/host";

/** The one that a registration with no `--host` is for. */
export const DEFAULT_HOST: Host = claudeCode;

export const HOSTS: readonly Host[] = [claudeCode, codex, gemini, openCode];

export function hostNamed(name: string | undefined): Host | undefined {
  return name === undefined ? DEFAULT_HOST : HOSTS.find((host) => host.name === name);
}
