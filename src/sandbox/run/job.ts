import type { Machine } from "../../model/files";
import type { Bubblewrap } from "../plan/bubblewrap";
import type { Confinement } from "../plan/plan";
import type { Seatbelt } from "../plan/seatbelt";

/** What confines a command on this machine. */
export type Engine = Bubblewrap | Seatbelt;

export interface Job {
  readonly confinement: Confinement;
  readonly command: readonly string[];
  /** A real path. */
  readonly cwd: string;
  readonly machine: Machine;
  /** Calls with the same owner see each other's build output. */
  readonly owner: string;
  /** A file for stdout and stderr, in place of ours. */
  readonly output?: number;
}

export interface Outcome {
  readonly status: number;
  /** The sandbox was set up. If not, the command never ran. */
  readonly started: boolean;
  /** The paths whose changes did not last. */
  readonly dropped: readonly string[];
  /** Changes that should have lasted, each with the reason why it could not. */
  readonly failures: readonly string[];
}

/** `env` reads leading assignments, as a shell would. The `exit` keeps the shell from becoming the command. */
export const RUN_ARGUMENTS = '/usr/bin/env -- "$@"; exit';
