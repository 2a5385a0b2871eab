import { readFlags } from "../fence/flags";
import { handle } from "../fence/handle";
import { payloadFrom } from "../hosts/claude-code/registration/resident";
import type { Reply, Request } from "../hosts/host";
import { Fault } from "../model/fault";
import type { Fields } from "../model/json";

/** One call of the server's tool. */
export interface Job {
  readonly fields: Fields;
  /** The hook's flags. */
  readonly args: readonly string[];
  /** Why an earlier try gave no answer. The call is then refused and logged, as any fault is. */
  readonly failure?: string;
}

export function answerJob({ fields, args, failure }: Job, place: Pick<Request, "env" | "cwd" | "reuse">): Reply {
  const { host, flags, fault } = readFlags(args);
  const problem =
    failure === undefined
      ? fault
      : new Fault("internal", `stagefence could not judge this call: ${failure}.`, "Split it into simpler calls.");
  return handle(host, { ...place, input: payloadFrom(fields), time: Date.now(), flags }, problem);
}
