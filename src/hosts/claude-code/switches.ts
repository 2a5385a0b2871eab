import type { Environment } from "../../model/files";

/** Set in a client whose `--settings` register the hook, pinned to a stage. */
export const LAUNCH_VARIABLE = "STAGEFENCE_LAUNCHED";

/**
 * In a launched client, the project's own registration sees each call too. Both judge it, and the pinned one,
 * which has `--stage`, logs it.
 */
export function isLoggedByLaunch(stageFlag: string | undefined, env: Environment): boolean {
  return stageFlag === undefined && env[LAUNCH_VARIABLE] === "1";
}
