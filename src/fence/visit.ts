import type { Host, Request } from "../hosts/host";
import { DEFAULT_HOST } from "../hosts/hosts";
import type { CallContext } from "../model/call";
import { attempt, Fault } from "../model/fault";
import type { Machine } from "../model/files";
import { isWindowsPath } from "../model/path";
import { LAUNCH_VARIABLE, LAUNCHED } from "../model/variables";
import type { Policy } from "../policy/policy";
import { lastMode } from "../state/conversation";
import { stateFolder } from "../state/folders";
import { type Fence, type FenceOptions, fenceOf, openPolicy, stageFor } from "./fence";
import { withInherited } from "./pin/pin";

/** One request, with as much of its fence as could be opened. */
export interface Visit {
  readonly host: Host;
  readonly request: Request;
  readonly machine: Machine;
  readonly options: FenceOptions;
  readonly policy?: Policy;
  readonly fence: Fence | Fault;
  /** In a launched client the project's own registration is asked too. Both judge, but only the pinned one speaks and logs. */
  readonly isSecond: boolean;
}

export function openVisit(host: Host, request: Request, machine: Machine, caller?: CallContext): Visit {
  const { flags, env, time, reuse } = request;
  // Only Claude Code's launch sets these. On another host a project's own files could.
  const launch = flags.stage === undefined && host === DEFAULT_HOST ? env : {};
  const cwd = host.projectFolder(request);
  const options: FenceOptions = { ...withInherited(flags, launch), host, cwd, live: true, caller, time, reuse };
  const isSecond = Object.values<string | undefined>(LAUNCHED).includes(launch[LAUNCH_VARIABLE]);
  const visit = { host, request, machine, options, isSecond };
  if ([options.cwd, request.cwd, caller?.cwd ?? ""].some(isWindowsPath)) {
    const fence = new Fault("internal", "stagefence does not run on Windows yet.", `Run ${host.title} inside WSL.`);
    return { ...visit, fence };
  }
  const policy = attempt(() => openPolicy(options, machine));
  if (policy instanceof Fault) return { ...visit, fence: policy };
  if (caller) rememberMode(caller, policy, machine);
  return {
    ...visit,
    policy,
    fence: attempt(() => fenceOf(policy, stageFor(options, machine, policy), machine, options)),
  };
}

function rememberMode({ conversation, agentId, permissionMode }: CallContext, policy: Policy, machine: Machine): void {
  if (policy.modes.size === 0 || !conversation || agentId || !permissionMode) return;
  const memo = lastMode(stateFolder(machine, policy.root), conversation);
  if (memo.read() !== permissionMode) memo.keep(permissionMode);
}
