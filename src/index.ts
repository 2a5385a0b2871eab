import { resolve } from "node:path";
import { argumentsOf } from "./host/launch";
import { openFence } from "./io/fence";
import { clientEnvironment, launchFrom } from "./io/launch";
import type * as api from "./library/api";
import { hookCallback } from "./library/callback";
import { decideCall, listEffects } from "./library/calls";

export { Fault } from "./model/fault";

export const loadPolicy: typeof api.loadPolicy = (options = {}) => {
  const cwd = resolve(options.cwd ?? ".");
  const env = clientEnvironment(cwd, options.env ?? process.env);
  const fence = openFence({ cwd, env, stage: options.stage });
  return {
    root: fence.policy.root,
    file: fence.policy.file,
    mode: fence.mode,
    stage: fence.stage?.name,
    stages: [...fence.policy.stageNames],
    decide: (call) => decideCall(fence, call, cwd),
    effects: (command, where) => listEffects(fence, command, resolve(cwd, where?.cwd ?? ".")),
    launchArguments: () => argumentsOf(launchFrom(fence, cwd)),
    hookCallback: () => hookCallback(fence),
  };
};
