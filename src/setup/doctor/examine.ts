import { logFolder } from "../../audit/log/writer";
import { type FenceOptions, openPolicy, stageFor } from "../../fence/fence";
import { DEFAULT_HOST, HOSTS } from "../../hosts/hosts";
import { HOST_SETUPS } from "../../hosts/setup/list";
import { type Checked, combined, type RegisteredHook, type Site } from "../../hosts/setup/setup";
import { attempt, Fault } from "../../model/fault";
import type { Environment, Machine } from "../../model/files";
import type { Policy } from "../../policy/policy";
import type { ChosenStage } from "../../state/stage";
import { hostNamed, type Invocation, siteOf } from "../site";
import { logFindings, stateFindings } from "./folders";
import { type LayerSource, layerSources } from "./layers";
import { probeHook } from "./probe";
import { ruleFindings } from "./rules";
import { sandboxCheck } from "./sandbox";

export interface Examination extends Checked {
  readonly root: string;
  /** Absent while it is broken. */
  readonly policy?: Policy;
  readonly chosen?: ChosenStage;
  readonly registrations: readonly RegisteredHook[];
  readonly layers: readonly LayerSource[];
  readonly logFolder: string;
}

/** Of the variables that the host adds for its hooks, only ours are of interest. */
function asHookSees(machine: Machine, added: Environment): Machine {
  const ours = Object.entries(added).filter(([name]) => name.startsWith("STAGEFENCE_") || name === "XDG_STATE_HOME");
  return { ...machine, env: { ...machine.env, ...Object.fromEntries(ours) } };
}

function openChecked(options: FenceOptions, machine: Machine): Pick<Examination, "policy" | "chosen" | "findings"> {
  let policy: Policy | undefined;
  try {
    const loaded = openPolicy(options, machine);
    // A stage's faults show when it is first used, which may be weeks from now.
    for (const name of loaded.stageNames) loaded.stage(name);
    policy = loaded;
    const chosen = stageFor(options, machine, policy);
    if (chosen) policy.stage(chosen.name);
    return { policy, chosen, findings: [] };
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    const kind = policy ? "unknown-stage" : "policy-broken";
    return { policy, findings: [{ kind, message: error.message, fix: error.fix }] };
  }
}

/** One policy serves every host, so an agent of any of them is known. */
function agentsOfHosts(site: Site): string[] {
  return HOST_SETUPS.flatMap((host) => {
    const state = attempt(() => host.registered(site));
    return state instanceof Fault ? [] : (state.agents ?? []);
  });
}

/** Whatever keeps a rule from holding here. It changes nothing. */
export async function examine(request: Invocation & { readonly startsClient?: boolean }): Promise<Examination> {
  const host = hostNamed(request.host);
  const site = siteOf(request);
  const { root } = site;
  const { hooks, env } = host.registered(site);
  const machine = asHookSees(site.machine, env);
  const wire = HOSTS.find(({ name }) => name === host.name);
  const stage = hooks.find((hook) => hook.stage)?.stage;
  const { policy, chosen, findings } = openChecked({ host: wire, cwd: root, stage }, machine);
  const log = logFolder(machine, root, policy?.log ?? {});
  const distinct = new Map(hooks.map((hook) => [hook.trial("").argv.join(" "), hook]));
  const checks: Checked[] = [
    { findings, notes: [] },
    host.examine(policy?.mode, site),
    ...[...distinct.values()].map((hook) => probeHook(hook, policy, site)),
    ...(policy ? [sandboxCheck(policy, request.sandboxTrial, wire === DEFAULT_HOST, site)] : []),
    await host.examineClient({ mode: policy?.mode, starts: request.startsClient === true }, site),
    {
      findings: [
        ...logFindings(machine, root, policy?.log ?? {}),
        ...stateFindings(site.machine, machine, root),
        ...ruleFindings(machine, root, policy, agentsOfHosts(site)),
      ],
      notes: [],
    },
  ];
  return {
    root,
    policy,
    chosen,
    registrations: hooks,
    layers: policy ? layerSources(policy, chosen?.name, wire === DEFAULT_HOST ? machine : undefined) : [],
    logFolder: log,
    ...combined(checks),
  };
}
