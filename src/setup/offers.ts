import { type AgentFile, readAgentFiles } from "../hosts/claude-code/native/agent-files";
import type { Mode } from "../model/verdict";
import { agentKey } from "../rules/tool/pattern";
import type { InitPlan, InitRequest } from "./init";
import { type Pack, packsNotIn } from "./policy";
import { hostNamed, siteOf } from "./site";

/** What a person may still choose, beyond a plan. */
export interface Offers {
  readonly mode: Mode;
  readonly packs: readonly Pack[];
  /** The agents that have a file, and no entry in the policy. */
  readonly agents: readonly { readonly name: string; readonly seemsReadOnly: boolean }[];
  readonly statusLine: boolean;
}

function seemsReadOnly({ tools, disallowedTools = [] }: AgentFile): boolean {
  const writing = ["Edit", "Write"];
  return tools
    ? !writing.some((tool) => tools.includes(tool))
    : writing.every((tool) => disallowedTools.includes(tool));
}

export function offersFor(request: InitRequest, { root, policy, changes }: InitPlan): Offers {
  const bound = [...policy.agents.keys()].map(agentKey);
  const agents = readAgentFiles(request.machine, root).flatMap((file) =>
    file.name === undefined || file.skipped || bound.includes(agentKey(file.name))
      ? []
      : [{ name: file.name, seemsReadOnly: seemsReadOnly(file) }],
  );
  const host = hostNamed(request.host);
  return {
    mode: policy.mode,
    packs: packsNotIn(changes[0]?.text ?? ""),
    agents: agents.filter(({ name }, at) => agents.findIndex((other) => other.name === name) === at),
    statusLine: host.offers?.statusLine === true && !host.registered(siteOf(request, root)).hasStatusLine,
  };
}
