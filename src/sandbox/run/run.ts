import type { Engine, Job, Outcome } from "./job";
import { runInBubblewrap } from "./linux";
import { runInSeatbelt } from "./macos";

export function runJob(job: Job, engine: Engine): Promise<Outcome> {
  return engine.kind === "bubblewrap" ? runInBubblewrap(job, engine) : runInSeatbelt(job, engine);
}
