import { claudeCodeSetup } from "../claude-code/registration/setup";
import type { HostSetup } from "./setup";

/** The hosts that `--host` can name. The first is the default. */
export const HOST_SETUPS: readonly [HostSetup, ...HostSetup[]] = [claudeCodeSetup];
