import { Script } from "node:vm";
import { LIMITS, limitFault } from "../model/limits";

const SLOT = Symbol.for("stagefence.work");

let runner: Script | undefined;

/**
 * Only a `vm` timeout can stop a parser or a regular expression in mid-stride, and a hook that hangs may fail open.
 * That timeout counts waiting too, so work that a busy machine hardly let run gets another, longer try.
 */
export function withDeadline<Result>(work: () => Result): Result {
  const started = process.cpuUsage();
  for (let timeout: number = LIMITS.milliseconds; timeout <= LIMITS.starvedMilliseconds; timeout *= 8) {
    const finished = attempt(work, timeout);
    if (finished) return finished.result;
    const { user, system } = process.cpuUsage(started);
    if ((user + system) / 1000 > LIMITS.milliseconds / 4) break;
  }
  throw limitFault(`time limit of ${LIMITS.milliseconds / 1000} seconds`);
}

function attempt<Result>(work: () => Result, timeout: number): { result: Result } | undefined {
  const scope = globalThis as Record<symbol, unknown>;
  runner ??= new Script('globalThis[Symbol.for("stagefence.work")]()');
  scope[SLOT] = work;
  try {
    return { result: runner.runInThisContext({ timeout, displayErrors: false }) };
  } catch (error) {
    if ((error as { code?: unknown } | undefined)?.code === "ERR_SCRIPT_EXECUTION_TIMEOUT") return undefined;
    throw error;
  } finally {
    scope[SLOT] = undefined;
  }
}
