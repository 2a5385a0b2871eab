import type { Fence } from "../fence/fence";
import { answerPayload } from "../fence/handle";
import type { HookCallback, HookOutput } from "./api";

export function hookCallback({ stage, mode, machine }: Fence): HookCallback {
  const options = { stage: stage?.name, failOpen: mode === "audit", env: machine.env };
  return async (input) => {
    const { output, stderr, exitCode } = answerPayload(input, options);
    // A callback has no exit status, so a block that rests on one alone is said in JSON.
    return (output as HookOutput | undefined) ?? (exitCode === 2 ? { decision: "block", reason: stderr } : {});
  };
}
