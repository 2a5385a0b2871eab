import type { Fence } from "../../fence/fence";
import { decide } from "../../judge/decide";
import type { Decision } from "../../judge/decision";
import type { Call } from "../../model/call";
import { withDeadline } from "../../system/deadline";

const MAX_CALLS = 32;
const MAX_CHARACTERS = 64 * 1024;

interface Job {
  readonly call: Call;
  readonly fence: Fence;
}

/** Each job with its decision, in order. A time limit starts a thread, which costs more than most calls, so they share one. */
export function* decided<Given extends Job>(jobs: Iterable<Given>): Generator<Given & { readonly decision: Decision }> {
  let batch: Given[] = [];
  let characters = 0;
  for (const job of jobs) {
    characters += job.call.subject.length;
    if (batch.push(job) < MAX_CALLS && characters < MAX_CHARACTERS) continue;
    yield* decideTogether(batch);
    batch = [];
    characters = 0;
  }
  yield* decideTogether(batch);
}

function decideTogether<Given extends Job>(batch: readonly Given[]): (Given & { readonly decision: Decision })[] {
  const guard: Fence["guard"] = (work) => work();
  try {
    return withDeadline(() => batch.map((job) => ({ ...job, decision: decide(job.call, { ...job.fence, guard }) })));
  } catch {
    // Out of time: each call gets the limit to itself, as in the hook.
    return batch.map((job) => ({ ...job, decision: job.fence.decide(job.call) }));
  }
}
