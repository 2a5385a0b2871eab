import type { Stage } from "../policy/policy";
import { type Rule, showRule } from "../rules/rule";
import { targetOf } from "../rules/target";
import type { Layer } from "./layer";
import type { Setting } from "./setting";

const REASON =
  "This client does not say which agent makes a call, so that agent's own limits could not hold. Do the work yourself.";

function includesAll(rules: readonly Rule[], wanted: readonly Rule[]): boolean {
  const texts = new Set(rules.map(showRule));
  return wanted.every((rule) => texts.has(showRule(rule)));
}

/** Whether a stage surely allows all that another does. Rules are compared by their text, so a doubt means no. */
function isAsWideAs(stage: Stage, other: Stage | undefined): boolean {
  if (!includesAll(other?.deny ?? [], stage.deny)) return false;
  if (!includesAll([...(other?.deny ?? []), ...(other?.ask ?? [])], stage.ask)) return false;
  if (stage.default === "allow") return true;
  if (other?.default !== "deny" || (other.readOnlyCommands && !stage.readOnlyCommands)) return false;
  return includesAll(stage.allow, other.allow);
}

/** Where a subagent's calls look like its caller's, one that the policy limits further may not be started. */
export function unnamedAgentLayers({ namesCaller, policy, stage }: Setting): Layer[] {
  if (namesCaller) return [];
  const source = { file: policy.file ?? "built-in", shared: false };
  const deny = [...policy.agents]
    .filter(([, binding]) => binding.stage !== undefined && !isAsWideAs(policy.stage(binding.stage), stage))
    .map(
      ([type]): Rule => ({ ...targetOf("Agent", type), tool: "Agent", text: `Agent(${type})`, reason: REASON, source }),
    );
  return deny.length === 0
    ? []
    : [{ kind: "agent", name: "the policy's agents", limits: { form: "deny", deny, vouchers: () => [] } }];
}
