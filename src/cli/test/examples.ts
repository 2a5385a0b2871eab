import type { StagedExample } from "../../audit/diff/verdicts";
import { fenceOf, type OpenedPolicy } from "../../fence/fence";
import { configFolder, MANAGED_FOLDERS } from "../../hosts/claude-code/native/settings";
import type { Decision } from "../../judge/decision";
import { Fault } from "../../model/fault";
import type { Files, Machine } from "../../model/files";
import { isWithin } from "../../model/path";
import { BUILT_IN } from "../../policy/file/built-in";
import { examplesAt } from "../../policy/file/examples";
import { readFamily } from "../../policy/file/extends";
import { policyFrom } from "../../policy/file/load";
import type { PolicyFile } from "../../policy/file/policy-file";
import type { Example, Policy } from "../../policy/policy";
import { NOWHERE } from "../../programs/spec/nowhere";
import { callFor } from "../../rules/calls";
import { GLOBAL_PACKAGE_FOLDERS } from "../../system/organisation";

export interface Outcome extends StagedExample {
  /** `overridden`: an inherited example that holds in the policy it came from, but not in this project. */
  readonly status: "passed" | "failed" | "overridden";
  readonly decision: Decision;
}

function sourceOf({ pinned }: OpenedPolicy, machine: Machine): Machine {
  return { ...machine, files: pinned ?? machine.files };
}

function filesOf(policy: OpenedPolicy, machine: Machine): readonly PolicyFile[] {
  if (policy.file === undefined) return [];
  return readFamily(policy.file, sourceOf(policy, machine), false, GLOBAL_PACKAGE_FOLDERS).files;
}

/** Every example of the policy, or those of one stage. `machine` is the one that it was read from. */
export function examplesOf(policy: Policy, machine: Machine, only?: string): StagedExample[] {
  const files = only === undefined ? filesOf(policy, machine) : [];
  return [
    ...files.flatMap((file) => examplesAt(file, [], file.json.examples)).map((example) => ({ example })),
    ...(only === undefined ? policy.stageNames : [only]).flatMap((stage) =>
      policy.stage(stage).examples.map((example) => ({ example, stage })),
    ),
  ];
}

/** Decides the examples. Nothing is run or logged. */
export function runExamples(policy: Policy, machine: Machine, only?: string): Outcome[] {
  const shared = filesOf(policy, machine).filter((file) => file.shared);
  const inherited = new Set([BUILT_IN, ...shared.map(({ file }) => file)]);
  return examplesOf(policy, machine, only).map(({ example, stage }) => {
    const decision = decideExample(example, stage, policy, impersonal(machine, policy.root));
    if (agrees(decision, example)) return { example, stage, decision, status: "passed" };
    const isOverridden =
      inherited.has(example.file) && holdsAtHome(example, stage, policy.root, sourceOf(policy, machine));
    return { example, stage, decision, status: isOverridden ? "overridden" : "failed" };
  });
}

/**
 * A call that cannot be judged is denied too, but a typing slip in an example proves nothing about a rule.
 * One that is sandboxed both runs and changes nothing, so it meets either expectation.
 */
function agrees({ verdict, fault, sandboxed }: Decision, { expect }: Example): boolean {
  return (verdict === expect || (sandboxed === true && expect === "deny")) && fault === undefined;
}

/** Examples must give the same result for everyone, so one machine's variables, settings and agents play no part. */
export function impersonal(machine: Machine, root: string): Machine {
  const folder = configFolder({ ...machine, env: {} });
  const isPersonal = (path: string): boolean =>
    MANAGED_FOLDERS.some((managed) => isWithin(path, managed)) ||
    path.endsWith("/.claude/settings.local.json") ||
    (isWithin(path, folder) && !isWithin(root, folder));
  const filesAt = (path: string): Files => (isPersonal(path) ? NOWHERE.files : machine.files);
  const files: Files = {
    kind: (path) => filesAt(path).kind(path),
    bytes: (path, maxBytes) => filesAt(path).bytes(path, maxBytes),
    text: (path, maxBytes) => filesAt(path).text(path, maxBytes),
    list: (path) => filesAt(path).list(path),
    listKinds: (path) => filesAt(path).listKinds?.(path) ?? [],
    linkTarget: (path) => filesAt(path).linkTarget(path),
  };
  return { ...machine, env: { HOME: machine.home, PATH: machine.env.PATH }, files };
}

/** Whether the example holds under its own file alone, in an empty project. */
function holdsAtHome(example: Example, stage: string | undefined, root: string, machine: Machine): boolean {
  // A bundled file has no path, and stagefence's own tests hold it to its examples.
  if (!example.file.startsWith("/")) return true;
  try {
    const policy = policyFrom(example.file, root, machine);
    return agrees(decideExample(example, stage, policy, { ...machine, env: {}, files: NOWHERE.files }), example);
  } catch (error) {
    if (error instanceof Fault) return false;
    throw error;
  }
}

function decideExample(example: Example, stage: string | undefined, policy: Policy, machine: Machine): Decision {
  const chosen = stage === undefined ? undefined : ({ name: stage, by: "flag" } as const);
  const fence = fenceOf({ ...policy, mode: "enforce" }, chosen, machine, { cwd: policy.root });
  const context = { cwd: policy.root, agentType: example.agent, ancestors: [] };
  return fence.decide(callFor(example.tool, example.subject, context));
}
