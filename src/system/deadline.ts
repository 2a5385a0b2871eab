import { Script } from "node:vm";
import { LIMITS, limitFault } from "../model/limits";

const SLOT = Symbol.for("stagefence.work");

/** Of the processor, below which a timeout is the machine's doing. */
const STARVED_SHARE = 0.6;

let runner: Script | undefined;

/**
 * Only a `vm` timeout can stop a parser or a regular expression in mid-stride, and a hook that hangs may fail open.
 * That timeout counts waiting too, so work that a busy machine held back gets another try, longer in proportion.
 */
export function withDeadline<Result>(work: () => Result): Result {
  const started = process.cpuUsage();
  const first = attempt(work, LIMITS.milliseconds);
  if (first) return first.result;
  const { user, system } = process.cpuUsage(started);
  const share = (user + system) / 1000 / LIMITS.milliseconds;
  const longer = Math.round(Math.min(LIMITS.milliseconds / share, LIMITS.starvedMilliseconds));
  const second = share < STARVED_SHARE ? attempt(work, longer) : undefined;
  if (second) return second.result;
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
