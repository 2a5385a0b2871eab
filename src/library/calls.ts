import { resolve } from "node:path";
import { effectsOf } from "../effects/effects";
import type { Fence } from "../fence/fence";
import { callOf } from "../hosts/claude-code/wire/tools";
import { faulted } from "../judge/decide";
import { asFault } from "../model/fault";
import { fieldsOf } from "../model/json";
import { callFor } from "../rules/calls";
import type * as api from "./api";
import { decisionView, effectView, isLocal } from "./views";

export function decideCall(fence: Fence, call: api.ToolCall, start: string): api.Decision {
  try {
    const context = { cwd: resolve(start, call.cwd ?? "."), agentType: call.agent, ancestors: call.ancestors };
    return decisionView(fence.decide(callOf(call.tool, fieldsOf(call.input), context)));
  } catch (error) {
    return decisionView(faulted(asFault(error), fence.mode));
  }
}

export function listEffects({ machine, policy, guard }: Fence, command: string, cwd: string): api.Effect[] {
  try {
    const effects = guard(() => effectsOf(callFor("Bash", command, { cwd }), machine, policy.programs));
    // The use of the Bash tool itself is the call, and not something that the command does.
    return effects
      .filter((effect) => effect.kind !== "tool")
      .map(effectView)
      .filter(isLocal);
  } catch (error) {
    throw asFault(error);
  }
}
