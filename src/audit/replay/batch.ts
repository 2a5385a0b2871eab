import { decide } from "../../judge/decide";
import type { Decision } from "../../judge/decision";
import type { Setting } from "../../judge/setting";
import type { Call } from "../../model/call";
import { attempt, Fault } from "../../model/fault";
import { withMemory } from "../../model/files";
import { withDeadline } from "../../system/deadline";

const MAX_CALLS = 32;
const MAX_CHARACTERS = 64 * 1024;

/** A setting with the hook's own way to decide in it, which includes the sandbox. */
export interface Judge extends Setting {
  decide(call: Call): Decision;
}

interface Job {
  readonly call: Call;
  readonly setting: Judge;
}

type Decided<Given> = Given & { readonly decision: Decision };

/** Each job with its decision, in order. Setting a time limit costs more than judging most calls, so they share one. */
export function* decided<Given extends Job>(jobs: Iterable<Given>): Generator<Decided<Given>> {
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

function decideTogether<Given extends Job>(batch: readonly Given[]): Decided<Given>[] {
  const guard: Setting["guard"] = (work) => work();
  // The calls of one replay look at the same folders.
  const machine = batch[0] && withMemory(batch[0].setting.machine);
  const judged = (job: Given): Decision =>
    decide(job.call, { ...job.setting, machine: machine ?? job.setting.machine, guard });
  const quick = attempt(() => withDeadline(() => batch.map(judged)));
  // If time ran out, each call gets the limit to itself, as in the hook.
  return batch.map((job, index) => {
    const decision = quick instanceof Fault ? undefined : quick[index];
    return { ...job, decision: decision && isFinal(decision, job.setting) ? decision : job.setting.decide(job.call) };
  });
}

/** A refused call may yet go to the sandbox. */
function isFinal({ verdict, layers }: Decision, { sandbox }: Setting): boolean {
  return verdict === "allow" || !layers.some((layer) => sandbox?.serves(layer));
}
