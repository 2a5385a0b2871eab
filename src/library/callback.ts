import type { Fence } from "../fence/fence";
import { handle } from "../fence/handle";
import type { HookFlags } from "../hosts/host";
import { attempt, Fault } from "../model/fault";
import type { HookCallback } from "./api";

export function hookCallback({ host, stage, mode, machine, start }: Fence, given: HookFlags): HookCallback {
  const flags = { ...given, stage: stage?.name, failOpen: mode === "audit" };
  return async (payload) => {
    const input = attempt(() => JSON.stringify(payload ?? null));
    const request = {
      input: input instanceof Fault ? "" : input,
      env: machine.env,
      cwd: start,
      time: Date.now(),
      flags,
    };
    const { stdout, stderr, exitCode } = handle(host, request, input instanceof Fault ? input : undefined);
    if (stdout !== "") return JSON.parse(stdout);
    // A callback has no exit status, so a block that rests on one alone is said in JSON.
    return exitCode === 2 ? { decision: "block", reason: stderr } : {};
  };
}
