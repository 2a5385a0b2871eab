import { launchCodex } from "./codex/launch";
import type { Launcher } from "./common/launcher";
import { launchGemini } from "./gemini/launch";
import type { Host } from "./host";
import { HOSTS } from "./hosts";
import { launchOpenCode } from "./opencode/launch";

const LAUNCHERS: Readonly<Record<string, Launcher>> = {
  codex: launchCodex,
  gemini: launchGemini,
  opencode: launchOpenCode,
};

export interface ClientLaunch {
  readonly host: Host;
  readonly launcher: Launcher;
  readonly program: readonly string[];
  readonly args: readonly string[];
}

/** The first client that a command names. Nothing for Claude Code, which flags alone hold to a stage. */
export function clientIn(words: readonly string[]): ClientLaunch | undefined {
  for (const [at, word] of words.entries()) {
    const host = HOSTS.find(({ guard }) => guard.program.test(word));
    if (!host) continue;
    const launcher = LAUNCHERS[host.name];
    return launcher && { host, launcher, program: words.slice(0, at + 1), args: words.slice(at + 1) };
  }
  return undefined;
}
