import type { Host } from "../hosts/host";
import { DEFAULT_HOST, HOSTS } from "../hosts/hosts";
import type { Decision } from "../judge/decision";
import type { Setting } from "../judge/setting";
import type { Call } from "../model/call";
import { type Environment, type Files, type Machine, type Reuse, withMemory } from "../model/files";
import { resolvePath } from "../model/path";
import { STAGE_VARIABLE } from "../model/variables";
import { loadPolicy } from "../policy/file/load";
import type { Policy } from "../policy/policy";
import { hookInstall, stateFolder, stateFolders } from "../state/folders";
import { readNotes } from "../state/notes";
import type { ChosenStage } from "../state/stage";
import { withDeadline } from "../system/deadline";
import { thisMachine } from "../system/disk";
import { GLOBAL_PACKAGE_FOLDERS, ORGANISATION_FILE } from "../system/organisation";
import { pinnedFiles, pinnedHost } from "./pin/pin";
import { decideOrConfine, type SandboxOptions, withSandbox } from "./sandbox/confine";
import { chooseStage, type StageSources } from "./stage";

export interface FenceOptions extends SandboxOptions {
  /** Default: Claude Code. */
  readonly host?: Host;
  /** Where the search for a policy starts, unless the host's environment names the project. */
  readonly cwd: string;
  readonly env?: Environment;
  /** Overrides every other way of choosing the stage. */
  readonly stage?: string;
  /** Overrides the policy's mode. */
  readonly audit?: boolean;
  /** Overrides it the other way, and loses to `audit`. */
  readonly enforce?: boolean;
  /** Its conversation and permission mode may have stages of their own. */
  readonly caller?: StageSources["caller"];
  /** Default: now. */
  readonly time?: number;
  readonly reuse?: Reuse<Policy>;
}

/** A project's policy, opened on this machine. */
export interface Fence extends Setting {
  readonly host: Host;
  readonly chosen: ChosenStage | undefined;
  readonly stateFolder: string;
  /** Never throws: a call that cannot be judged is denied, with its `fault`. */
  decide(call: Call): Decision;
}

/** Throws a `Fault` if the policy is broken or the stage is unknown. */
export function openFence(options: FenceOptions): Fence {
  const machine = thisMachine(options.env);
  const policy = openPolicy(options, machine);
  return fenceOf(policy, stageFor(options, machine, policy), machine, options);
}

/** Throws a `Fault` if the saved stage cannot be read. */
export function stageFor(options: FenceOptions, machine: Machine, policy: Policy): ChosenStage | undefined {
  const inherited = (options.host ?? DEFAULT_HOST).can.passVariables ? machine.env[STAGE_VARIABLE] : undefined;
  const { stage: flag, caller, time = Date.now() } = options;
  return chooseStage({ flag, inherited, caller, time }, machine, policy);
}

function startOf({ host = DEFAULT_HOST, cwd }: FenceOptions, { env }: Machine): string {
  return resolvePath(cwd, host.projectFolder({ env, cwd }));
}

/** A policy, with what stood in for the work tree if the policy was given. */
export type OpenedPolicy = Policy & { readonly pinned?: Files };

/** Throws a `Fault` if it is broken, or if a file or a ref that was given is missing. */
export function openPolicy(options: FenceOptions, machine: Machine): OpenedPolicy {
  const start = startOf(options, machine);
  const pinned = pinnedFiles(options, start, withMemory(machine));
  const origins = { files: pinned, organisationFile: ORGANISATION_FILE, packageFolders: GLOBAL_PACKAGE_FOLDERS };
  const load = (files: Files): Policy => loadPolicy(start, withMemory({ ...machine, files }), options.policy, origins);
  const policy =
    options.reuse && !pinned ? options.reuse(`${start}\0${options.policy}`, machine.files, load) : load(machine.files);
  return { ...policy, pinned, mode: options.enforce ? "enforce" : policy.mode };
}

/** The fence of a policy that is already loaded. Throws a `Fault` if the stage is unknown. */
export function fenceOf(
  policy: OpenedPolicy,
  chosen: ChosenStage | undefined,
  machine: Machine,
  options: FenceOptions,
): Fence {
  const host = pinnedHost(options.host ?? DEFAULT_HOST, policy.pinned);
  const folder = stateFolder(machine, policy.root);
  const plain: Setting = {
    host,
    namesCaller: host.can.nameCaller,
    guards: HOSTS.map(({ guard }) => guard),
    install: hookInstall(machine),
    machine,
    root: policy.root,
    start: startOf(options, machine),
    policy,
    stage: chosen && policy.stage(chosen.name),
    mode: options.audit ? "audit" : policy.mode,
    forcedAudit: options.audit === true,
    notes: (conversation) => readNotes(stateFolders(machine, policy.root), conversation, options.live === true),
    guard: withDeadline,
  };
  const setting = withSandbox(plain, options);
  const decide = (call: Call): Decision => decideOrConfine(call, setting, host, options);
  return { ...setting, host, chosen, stateFolder: folder, decide };
}
