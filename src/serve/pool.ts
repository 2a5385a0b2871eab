import type { Worker } from "node:worker_threads";

export interface PoolLimits {
  readonly workers: number;
  /** How long a job waits for a busy worker before another is started. Nearly all are done by then. */
  readonly patienceMs: number;
  /** After this a worker is taken to hang. */
  readonly jobMs: number;
  /** A worker that has had nothing to do for this long is ended, unless it is the last. */
  readonly idleMs: number;
}

interface Task<Job, Result> {
  readonly job: Job;
  resolve(result: Result): void;
  reject(error: Error): void;
}

interface Seat<Job, Result> {
  readonly worker: Worker;
  state: "starting" | "idle" | "busy" | "ending";
  task?: Task<Job, Result>;
  timer?: NodeJS.Timeout;
}

/**
 * Runs jobs on worker threads, each of which posts one message when it is ready and one for each job. A job whose
 * worker crashes or hangs is rejected. An idle pool does not keep the process alive.
 */
export function createPool<Job, Result>(start: () => Worker, limits: PoolLimits): (job: Job) => Promise<Result> {
  const seats = new Set<Seat<Job, Result>>();
  const waiting: Task<Job, Result>[] = [];
  let growing: NodeJS.Timeout | undefined;

  const after = (seat: Seat<Job, Result>, milliseconds: number, action: () => void): void => {
    clearTimeout(seat.timer);
    seat.timer = setTimeout(action, milliseconds).unref();
  };

  function end(seat: Seat<Job, Result>, error: Error): void {
    if (!seats.delete(seat)) return;
    const neverStarted = seat.state === "starting";
    seat.state = "ending";
    clearTimeout(seat.timer);
    void seat.worker.terminate();
    seat.task?.reject(error);
    // Another would fail in the same way, so the jobs are left to the workers that there are.
    if (!neverStarted) dispatch();
    else if (seats.size === 0) for (const task of waiting.splice(0)) task.reject(error);
  }

  function release(seat: Seat<Job, Result>, result: Result): void {
    if (seat.state === "ending") return;
    seat.task?.resolve(result);
    seat.task = undefined;
    seat.state = "idle";
    seat.worker.unref();
    after(seat, limits.idleMs, () => seats.size > 1 && end(seat, new Error("it was idle")));
    dispatch();
  }

  function grow(): void {
    const seat: Seat<Job, Result> = { worker: start(), state: "starting" };
    seats.add(seat);
    seat.worker
      .on("message", (result: Result) => release(seat, result))
      .on("error", (error) => end(seat, error))
      .on("exit", () => end(seat, new Error("its thread ended")));
  }

  function dispatch(): void {
    for (const seat of seats) {
      const task = seat.state === "idle" ? waiting.shift() : undefined;
      if (!task) continue;
      seat.task = task;
      seat.state = "busy";
      seat.worker.ref();
      after(seat, limits.jobMs, () => end(seat, new Error("it ran out of time")));
      seat.worker.postMessage(task.job);
    }
    if (waiting.length === 0) {
      clearTimeout(growing);
      growing = undefined;
    } else if (seats.size === 0) grow();
    else growing ??= setTimeout(growIfStuck, limits.patienceMs);
  }

  function growIfStuck(): void {
    growing = undefined;
    if (seats.size < limits.workers && [...seats].every(({ state }) => state === "busy")) grow();
  }

  grow();
  return (job) =>
    new Promise((resolve, reject) => {
      waiting.push({ job, resolve, reject });
      dispatch();
    });
}
