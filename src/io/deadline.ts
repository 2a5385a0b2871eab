import { Script } from "node:vm";
import { LIMITS, limitFault } from "../model/limits";

const SLOT = Symbol.for("stagefence.work");

let runner: Script | undefined;

/** Only a `vm` timeout can stop a parser or a regular expression in mid-stride. A hook that hangs may fail open. */
export function withDeadline<Result>(work: () => Result): Result {
  const scope = globalThis as Record<symbol, unknown>;
  runner ??= new Script('globalThis[Symbol.for("stagefence.work")]()');
  scope[SLOT] = work;
  try {
    return runner.runInThisContext({ timeout: LIMITS.milliseconds, displayErrors: false });
  } catch (error) {
    const timedOut = (error as { code?: unknown } | undefined)?.code === "ERR_SCRIPT_EXECUTION_TIMEOUT";
    throw timedOut ? limitFault(`time limit of ${LIMITS.milliseconds / 1000} seconds`) : error;
  } finally {
    delete scope[SLOT];
  }
}
