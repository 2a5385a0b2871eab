import { resolve } from "node:path";
import { openFence } from "../fence/fence";
import { launchFrom } from "../fence/launch";
import { argumentsOf } from "../hosts/claude-code/launch/launch";
import { clientEnvironment } from "../hosts/claude-code/switches";
import type * as api from "./api";
import { hookCallback } from "./callback";
import { decideCall, listEffects } from "./calls";

export { Fault } from "../model/fault";

export const loadPolicy: typeof api.loadPolicy = (options = {}) => {
  const cwd = resolve(options.cwd ?? ".");
  const env = clientEnvironment(cwd, options.env ?? process.env);
  const { policy, policyRef, enforce, sandbox } = options;
  const flags = { policy, policyRef, enforce, sandbox };
  const fence = openFence({ ...flags, cwd, env, stage: options.stage });
  return {
    root: fence.policy.root,
    file: fence.policy.file,
    mode: fence.mode,
    stage: fence.stage?.name,
    stages: [...fence.policy.stageNames],
    decide: (call) => decideCall(fence, call, cwd),
    effects: (command, where) => listEffects(fence, command, resolve(cwd, where?.cwd ?? ".")),
    launchArguments: () => argumentsOf(launchFrom(fence, cwd, flags)),
    hookCallback: () => hookCallback(fence, flags),
  };
};
