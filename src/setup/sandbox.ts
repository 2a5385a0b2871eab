import { realpathSync } from "node:fs";
import { quote } from "shell-quote";
import type { Site } from "../hosts/setup/setup";
import { type Support, sandboxSupport } from "../sandbox/run/support";

/** This install's sandbox. */
export interface SandboxTrial {
  /** How a sandboxed command starts. */
  readonly command: string;
  run(site: Site): Support;
}

/** `folder` holds the bundles. The self-test runs afresh, and its record is not kept. */
export function sandboxTrial(folder: string): SandboxTrial {
  return {
    command: quote([realpathSync(process.execPath), `${folder}/cli.cjs`, "sandbox"]),
    run: ({ machine, root, withScratch }) =>
      withScratch((scratch) => {
        const env = { ...machine.env, XDG_STATE_HOME: scratch, XDG_CACHE_HOME: scratch };
        return sandboxSupport({ ...machine, env }, root, { fresh: true });
      }),
  };
}
