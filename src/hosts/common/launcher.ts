// What `run` needs of a host that it cannot hold to a stage with flags alone.
import type { Reading } from "../../model/effect";
import type { Environment } from "../../model/files";
import type { Mode } from "../../model/verdict";
import { SetupError, type Site } from "../setup/setup";
import { type Switches, switchIn } from "./guard";

export interface LaunchRequest {
  /** The words up to the client's name: `codex`, `npx @openai/codex`. */
  readonly program: readonly string[];
  /** The user's own arguments for it. */
  readonly args: readonly string[];
  readonly cwd: string;
  readonly stage: string;
  readonly mode: Mode;
  /** The command that starts this install's hook, by absolute paths. */
  readonly hook: readonly string[];
  /** The options of `run` that the hook must be given too. */
  readonly hookFlags: readonly string[];
  /** The policy is given, so the client must load none of the work tree's settings, hooks or plugins. */
  readonly distrustsWorkTree: boolean;
  /** Whether the stage lets a web search through, which on some hosts no hook sees. */
  readonly searchesWeb: boolean;
  /** Writes a file where no agent may change it, and gives its path. */
  keep(name: string, text: string): string;
}

export interface ClientStart {
  readonly argv: readonly string[];
  /** Added to the user's. */
  readonly env: Environment;
}

/** Throws a `SetupError` unless the hook is seen to hold. */
export type Launcher = (request: LaunchRequest, site: Site) => Promise<ClientStart>;

export function pinnedHook(host: string, { hook, hookFlags, stage, mode }: LaunchRequest): string[] {
  return [...hook, "--host", host, "--stage", stage, ...hookFlags, ...(mode === "audit" ? ["--fail-open"] : [])];
}

export function refuseSwitches(reading: Reading, switches: Switches, { stage }: LaunchRequest): void {
  const given = switchIn(reading, switches);
  if (given === undefined) return;
  throw new SetupError(
    `With ${given}, ${switches.title} may run calls that the hook never sees.`,
    `Leave it out, so that stage "${stage}" holds.`,
  );
}
