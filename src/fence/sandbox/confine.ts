// Joins the sandbox's decisions to this machine: what it supports, and what the host does with a changed command.
import type { Host, HostEvent } from "../../hosts/host";
import { decide } from "../../judge/decide";
import type { Decision } from "../../judge/decision";
import type { Layer } from "../../judge/layer";
import type { Setting } from "../../judge/setting";
import type { Call } from "../../model/call";
import { attempt, Fault } from "../../model/fault";
import { withMemory } from "../../model/files";
import { once } from "../../model/once";
import { realPath } from "../../model/path";
import type { Project } from "../../model/project";
import { confine, type Means } from "../../sandbox/plan/confine";
import { extrasOf } from "../../sandbox/plan/confinement";
import { sandboxView } from "../../sandbox/plan/refusals";
import { callerFile } from "../../sandbox/run/caller";
import { sandboxSupport } from "../../sandbox/run/support";
import { replaceFile } from "../../system/write";
import { isPinned, type Pin } from "../pin/pin";

export interface SandboxOptions extends Pin {
  /** Turns the sandbox on where the policy does not say. */
  readonly sandbox?: boolean;
  /** The calls are really being made, so what must be kept for them is. */
  readonly live?: boolean;
}

/** For the model, with a call that runs in the sandbox. */
export const SANDBOX_BRIEFING =
  "stagefence: no rule grants this command, so it runs in a sandbox with no network and no credentials. What it changes is dropped afterwards, whatever its exit status says, except where you may write anyway. Ignored files, such as build output, stay for your next sandboxed command, and other tools do not see them.";

/** The host's own rules, which still hold for a command that it no longer sees. */
export function hostLayer(host: Host, project: Project): Layer {
  const [deny = [], ask] = (["deny", "ask"] as const).map((list) => host.rulesOnCommands?.(project, list));
  return {
    kind: "settings",
    name: `${host.title}'s own rules`,
    limits: { form: "deny", deny, ask, vouchers: () => [] },
  };
}

function meansFor(call: Call, setting: Setting, host: Host, options: SandboxOptions): Means {
  const { machine, root, start, stage } = setting;
  const { agentType, agentId, conversation, transcript, ancestors } = call;
  const { policy, policyRef } = options;
  const real = (path: string): string => realPath(path, machine.files) ?? path;
  const file = once(() =>
    callerFile(
      {
        host: host.name,
        options: { cwd: start, stage: stage?.name, policy, policyRef },
        caller: { cwd: root, agentType, agentId, conversation, transcript, ancestors },
      },
      machine,
    ),
  );
  return {
    hostLayer: once(() => hostLayer(host, setting)),
    starter: once(() => ({
      node: real(process.execPath),
      cli: real(`${__dirname}/cli.cjs`),
      caller: file().path,
      isPinned: isPinned(options),
    })),
    problem() {
      const support = sandboxSupport(machine, root);
      if ("problem" in support) return `it cannot start here: ${support.problem} \`stagefence doctor\` names the fix.`;
      const isKept = !options.live || !(attempt(() => replaceFile(file().path, file().text)) instanceof Fault);
      return isKept ? undefined : `${file().path} cannot be written.`;
    },
  };
}

export function withSandbox(setting: Setting, options: SandboxOptions): Setting {
  return { ...setting, sandbox: sandboxView(setting, options.sandbox === true) };
}

/** `decide`, and then the sandbox for what that refuses. If this step fails, the refusal stands. */
export function decideOrConfine(call: Call, setting: Setting, host: Host, options: SandboxOptions): Decision {
  const decision = decide(call, setting);
  if (decision.verdict === "allow") return decision;
  const steady = { ...setting, machine: withMemory(setting.machine) };
  const confined = attempt(() => confine(call, decision, steady, meansFor(call, steady, host, options)));
  return confined instanceof Fault ? decision : confined;
}

/** A command that might run as it was written is refused, with the line to use. So a sandboxed call never runs bare. */
export function withSafeRewrite(
  decision: Decision,
  event: Extract<HostEvent, { kind: "call" }>,
  fence: Setting & { readonly host: Host },
): Decision {
  const { rewrite, layers } = decision;
  if (!rewrite) return decision;
  const { host } = fence;
  const obstacle = host.can.rewrite
    ? host.obstacleToRewrite?.(event, fence, extrasOf(layers, "trustHooks"))
    : `${host.title} does not let a hook change a command`;
  return obstacle === undefined ? decision : rewrite.refusal(obstacle);
}
