import { logCall } from "../audit/log/writer";
import { effectsOf } from "../effects/effects";
import { judgeConfigChange } from "../hosts/claude-code/registration/config-change";
import { isLoggedByLaunch } from "../hosts/claude-code/switches";
import { withAskThatHolds } from "../hosts/claude-code/wire/bypass";
import { announcesCall, asPayload, callIn, eventOf, type Payload } from "../hosts/claude-code/wire/payload";
import { type Answer, answerFor, NO_ANSWER } from "../hosts/claude-code/wire/reply";
import { faulted } from "../judge/decide";
import type { Decision, Finding } from "../judge/decision";
import { isRepair } from "../judge/repair";
import type { Call } from "../model/call";
import type { Effect } from "../model/effect";
import { asFault, type Fault } from "../model/fault";
import type { Environment, Machine } from "../model/files";
import { findProject, loadPolicy } from "../policy/file/load";
import type { Policy } from "../policy/policy";
import { withDeadline } from "../system/deadline";
import { thisMachine, withSteadyDisk } from "../system/disk";
import { type Fence, openFence } from "./fence";

export interface HookOptions {
  readonly stage?: string;
  readonly audit?: boolean;
  /** Lets a call through when it cannot be decided. */
  readonly failOpen?: boolean;
  readonly env?: Environment;
}

/** How far answering got before a fault, if there was one. */
interface Progress {
  event: string;
  folder: string;
  call?: Call;
  fence?: Fence;
}

/** All that the hook does for one payload. It never throws. */
export function answerPayload(payload: unknown, options: HookOptions): Answer {
  return answerInput(() => payload, options);
}

/** The same, for a payload that has yet to be read, which may fail. */
export function answerInput(read: () => unknown, options: HookOptions): Answer {
  return withSteadyDisk(() => judgeAndLog(read, options));
}

function judgeAndLog(read: () => unknown, options: HookOptions): Answer {
  const machine = thisMachine(options.env);
  const progress: Progress = { event: "PreToolUse", folder: machine.env.CLAUDE_PROJECT_DIR || "/" };
  let started = process.uptime();
  let decision: Decision;
  let policy: Policy | undefined;
  let permissionMode: unknown;
  try {
    progress.folder = machine.env.CLAUDE_PROJECT_DIR || process.cwd();
    const payload = asPayload(read());
    started = process.uptime();
    progress.event = eventOf(payload);
    if (typeof payload.cwd === "string" && payload.cwd.startsWith("/")) progress.folder = payload.cwd;
    if (progress.event === "ConfigChange") return answerConfigChange(payload, machine, progress, options);
    if (!announcesCall(progress.event)) return NO_ANSWER;
    permissionMode = payload.permission_mode;
    progress.call = callIn(payload, progress.folder);
    progress.fence = openFence({ ...options, cwd: progress.folder, live: true });
    decision = progress.fence.decide(progress.call);
    policy = progress.fence.policy;
  } catch (error) {
    policy = policyIfSound(machine, progress);
    decision = afterFault(asFault(error), policy, machine, progress, options);
  }
  decision = withAskThatHolds(decision, permissionMode);
  // The log says what happened, and what fails open was not enforced.
  if (decision.fault && options.failOpen) decision = { ...decision, mode: "audit" };
  const { call, event, fence } = progress;
  if (!isLoggedByLaunch(options.stage, machine.env)) {
    const start = machine.env.CLAUDE_PROJECT_DIR || progress.folder;
    const root = policy?.root ?? findProject(start, machine).root;
    const milliseconds = (process.uptime() - started) * 1000;
    logCall({
      machine,
      root,
      settings: policy?.log ?? {},
      call,
      event,
      decision,
      milliseconds,
      stageChosenBy: fence?.chosen?.by,
    });
  }
  return answerFor(decision, event);
}

function policyIfSound(machine: Machine, { folder }: Progress): Policy | undefined {
  try {
    return loadPolicy(machine.env.CLAUDE_PROJECT_DIR || folder, machine);
  } catch {
    return undefined;
  }
}

/** While the policy is broken, the calls that would repair it are put to the user, so that nobody is locked out. */
function afterFault(
  fault: Fault,
  policy: Policy | undefined,
  machine: Machine,
  { call }: Progress,
  options: HookOptions,
): Decision {
  const decision = faulted(fault, options.audit ? "audit" : (policy?.mode ?? "enforce"), options.stage);
  if (!call || (fault.kind !== "policy" && fault.kind !== "stage")) return decision;
  const files = [...fault.files, ...(policy?.file ? [policy.file] : [])];
  const effects = repairingEffects(call, machine, files);
  if (!effects) return decision;
  const message = `stagefence: the policy cannot be used, and this call may repair it.\n${decision.message.replace(/^.*\n/, "")}`;
  const findings = effects.map((effect): Finding => ({ verdict: "ask", basis: "default", effect }));
  return { ...decision, verdict: "ask", message, findings };
}

/** The call's effects, if it may be a repair of those files. */
function repairingEffects(call: Call, machine: Machine, files: readonly string[]): Effect[] | undefined {
  try {
    return withDeadline(() => {
      const effects = effectsOf(call, machine);
      return isRepair(effects, files) ? effects : undefined;
    });
  } catch {
    return undefined;
  }
}

function answerConfigChange(payload: Payload, machine: Machine, progress: Progress, options: HookOptions): Answer {
  const policy = policyIfSound(machine, progress);
  const isAuditing = options.audit || (policy ? policy.mode === "audit" : options.failOpen);
  const reason = isAuditing ? undefined : judgeConfigChange(payload, { machine, stageFlag: options.stage });
  return reason === undefined ? NO_ANSWER : { stderr: `${reason}\n`, exitCode: 2 };
}
