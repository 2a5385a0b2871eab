import { quote } from "shell-quote";
import { agentDefinitions } from "../hosts/claude-code/launch/agents";
import { startsWorkTreeHook } from "../hosts/claude-code/launch/conflicts";
import { type Launch, planLaunch } from "../hosts/claude-code/launch/launch";
import type { HookFlags } from "../hosts/host";
import { Fault } from "../model/fault";
import type { Fields } from "../model/json";
import { realPath, resolvePath } from "../model/path";
import { commitAt } from "../system/git-files";
import type { Fence, OpenedPolicy } from "./fence";
import { isPinned } from "./pin/pin";

const MAX_ARGUMENT_BYTES = 80_000;

/** A ref may move during the run, so the hook is given its commit. */
function settled({ policy, policyRef, enforce, sandbox }: HookFlags, { machine, start }: Fence): HookFlags {
  return {
    policy: policy && resolvePath(start, policy),
    policyRef: policyRef && commitAt(policyRef, start, machine),
    enforce,
    sandbox,
  };
}

/** The choices of policy, as the hook's arguments. */
export function hookArguments(flags: HookFlags, fence: Fence): string[] {
  const { policy, policyRef, enforce, sandbox } = settled(flags, fence);
  return [
    ...(policy ? ["--policy", policy] : []),
    ...(policyRef ? ["--policy-ref", policyRef] : []),
    ...(enforce ? ["--enforce"] : []),
    ...(sandbox ? ["--sandbox"] : []),
  ];
}

/** Whether any stage of the conversation may use the sandbox: its own, or one that an agent is bound to. */
function usesSandbox({ stage, policy }: Fence, flag = false): boolean {
  const bound = [...policy.agents.values()].flatMap((binding) => (binding.stage ? policy.stage(binding.stage) : []));
  return [stage ?? [], bound].flat().some(({ sandbox = flag }) => sandbox !== false);
}

/** Linux allows one argument 128 KB, so a long list is cut to the agents that fit. The hook's limits need none of them. */
function pinnedAgents({ machine, root, policy }: Fence): Fields | undefined {
  const { pinned: files }: OpenedPolicy = policy;
  let room = MAX_ARGUMENT_BYTES;
  const fitting = Object.entries(files ? agentDefinitions({ machine: { ...machine, files }, root }) : {}).filter(
    (entry) => {
      room -= Buffer.byteLength(JSON.stringify(entry));
      return room > 0;
    },
  );
  return fitting.length > 0 ? Object.fromEntries(fitting) : undefined;
}

/** What to add to a client that starts in `cwd`, so that the hook beside this bundle holds it to the fence's stage. */
export function launchFrom(fence: Fence, cwd: string, flags: HookFlags, isResident = false): Launch | undefined {
  const { stage, mode, policy, machine } = fence;
  if (stage === undefined) {
    throw new Fault("stage", "No stage is chosen.", `Choose one of: ${policy.stageNames.join(", ")}.`);
  }
  const hook = `${__dirname}/hook.cjs`;
  if (machine.files.kind(hook) !== "file") {
    throw new Fault("internal", `The hook is not at ${hook}.`, "Install stagefence again, and keep it out of bundles.");
  }
  if (isPinned(flags) && startsWorkTreeHook(fence)) {
    const cause = "The hook in your own settings would run the stagefence in this work tree's node_modules.";
    throw new Fault("policy", cause, "Run `stagefence init --user` to renew it.");
  }
  const real = (path: string): string => realPath(path, machine.files) ?? path;
  const sandbox = quote([real(process.execPath), real(`${__dirname}/cli.cjs`), "sandbox"]);
  const options = settled(flags, fence);
  return planLaunch({
    stage,
    mode,
    hook: [process.execPath, hook],
    server: isResident ? [process.execPath, `${__dirname}/serve.cjs`] : undefined,
    hookFlags: hookArguments(options, fence),
    options,
    isPinned: isPinned(flags),
    agents: pinnedAgents(fence),
    sandbox: usesSandbox(fence, flags.sandbox) ? sandbox : undefined,
    root: real(policy.root),
    cwd: real(cwd),
  });
}
