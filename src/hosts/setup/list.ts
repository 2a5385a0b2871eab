import { claudeCodeSetup } from "../claude-code/registration/setup";
import { codexSetup } from "../codex/setup";
import { geminiSetup } from "../gemini/setup";
import { openCodeSetup } from "../opencode/setup";
import type { HostSetup } from "./setup";

/** The hosts that `--host` can name. The first is the default. */
export const HOST_SETUPS: readonly [HostSetup, ...HostSetup[]] = [
  claudeCodeSetup,
  codexSetup,
  geminiSetup,
  openCodeSetup,
];
