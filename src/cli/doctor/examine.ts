import { logFolder } from "../../audit/log/writer";
import { pinnedStage } from "../../hosts/claude-code/registration/config-change";
import { Fault } from "../../model/fault";
import type { Machine } from "../../model/files";
import { fieldsOf } from "../../model/json";
import { loadPolicy } from "../../policy/file/load";
import type { Policy } from "../../policy/policy";
import { type ChosenStage, chooseStage } from "../../state/stage";
import { type LoadedSettings, loadSettings, type PlacedRegistration, registrationsOf } from "../loaded-settings";
import { type Checked, type DoctorFinding, INSTALL_ADVICE } from "./finding";
import { checkClient, logFindings } from "./machine";
import { probe } from "./probe";
import { registrationFindings, skippedFiles } from "./registration";
import { ruleFindings } from "./rules";

export interface Examination extends Checked {
  readonly root: string;
  /** Absent while it is broken. */
  readonly policy?: Policy;
  readonly chosen?: ChosenStage;
  readonly registrations: readonly PlacedRegistration[];
  readonly logFolder: string;
}

/** Claude Code adds the `env` of its settings to the environment of its hooks. Only ours are of interest. */
function asHookSees(machine: Machine, files: readonly LoadedSettings[]): Machine {
  const variables = files
    .toReversed()
    .flatMap(({ settings }) => Object.entries(fieldsOf(settings.env)))
    .filter(([name]) => name.startsWith("STAGEFENCE_") || name === "XDG_STATE_HOME")
    .map(([name, value]) => [name, String(value)]);
  return { ...machine, env: { ...machine.env, ...Object.fromEntries(variables) } };
}

function openPolicy(
  machine: Machine,
  root: string,
  stageFlag?: string,
): Pick<Examination, "policy" | "chosen" | "findings"> {
  let policy: Policy | undefined;
  try {
    const loaded = loadPolicy(root, machine);
    // A stage's faults show when it is first used, which may be weeks from now.
    for (const name of loaded.stageNames) loaded.stage(name);
    policy = loaded;
    const chosen = chooseStage(stageFlag, machine, policy);
    if (chosen) policy.stage(chosen.name);
    return { policy, chosen, findings: [] };
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    const kind = policy ? "unknown-stage" : "policy-broken";
    return { policy, findings: [{ kind, message: error.message, fix: error.fix }] };
  }
}

function checkHook({ command, file }: PlacedRegistration, machine: Machine, root: string, policy?: Policy): Checked {
  const result = probe(command, root, machine.env);
  const call = `\`${result.command}\``;
  const passed = (note: string): Checked => ({ findings: [], notes: [note] });
  const failed = (message: string, fix: string): Checked => ({
    findings: [{ kind: "hook-failed", file, message, fix }],
    notes: [],
  });
  switch (result.outcome) {
    case "denied":
      return passed(`The registered command ran, and denied ${call}.`);
    case "logged":
      return policy?.mode === "enforce"
        ? failed(`The registered command let ${call} through, though the policy enforces.`, "Remove --audit from it.")
        : passed(`The registered command ran, and logged a denial of ${call} without blocking it.`);
    case "faulty":
      // A broken policy and an unknown stage are findings already.
      if (!policy || result.fault === "stage") return { findings: [], notes: [] };
      return failed(
        `The installed hook cannot judge calls: ${result.detail}`,
        "Install the same release of stagefence as this command.",
      );
    case "silent":
      return failed(
        `The registered command did not deny ${call}: the hook is not installed, or did not start (${result.detail}).`,
        INSTALL_ADVICE.any,
      );
  }
}

function subfolderNotes(registrations: readonly PlacedRegistration[], root: string): string[] {
  const isOnlyShared = registrations.length > 0 && registrations.every(({ scope }) => scope === "project");
  if (!isOnlyShared || process.cwd() === root) return [];
  return [
    `Start Claude Code in ${root}. In a subfolder it skips that settings.json; \`stagefence init --local\` holds there too.`,
  ];
}

export function examine(given: Machine, root: string): Examination {
  const files = loadSettings(given, root);
  const machine = asHookSees(given, files);
  const registrations = registrationsOf(files, "PreToolUse");
  const stageFlag = registrations.map(pinnedStage).find(Boolean);
  const { policy, chosen, findings: policyFindings } = openPolicy(machine, root, stageFlag);
  const distinct = new Map(registrations.map((registration) => [registration.command, registration]));
  const checks = [
    ...[...distinct.values()].map((registration) => checkHook(registration, machine, root, policy)),
    checkClient(given.env, policy?.mode),
  ];
  const log = logFolder(machine, root, policy?.log ?? {});
  const findings: DoctorFinding[] = [
    ...skippedFiles(files),
    ...policyFindings,
    ...registrationFindings(files, machine, policy?.mode),
    ...checks.flatMap((check) => check.findings),
    ...logFindings(log),
    ...ruleFindings(machine, root, policy),
  ];
  const notes = [...checks.flatMap((check) => check.notes), ...subfolderNotes(registrations, root)];
  return { root, policy, chosen, registrations, logFolder: log, findings, notes };
}
