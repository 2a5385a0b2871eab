import { fenceOf } from "../../fence/fence";
import { configFolder } from "../../hosts/claude-code/native/settings";
import type { Decision } from "../../judge/decision";
import { Fault } from "../../model/fault";
import type { Files, Machine } from "../../model/files";
import { isWithin } from "../../model/path";
import { BUILT_IN } from "../../policy/file/built-in";
import { examplesAt } from "../../policy/file/examples";
import { readFamily } from "../../policy/file/extends";
import { policyFrom } from "../../policy/file/load";
import type { Example, Policy } from "../../policy/policy";
import { NOWHERE } from "../../programs/spec/nowhere";
import { callFor } from "../../rules/calls";

export interface Outcome {
  readonly example: Example;
  /** Absent for a file's own examples, which run with no stage. */
  readonly stage?: string;
  /** `overridden`: an inherited example that holds in the policy it came from, but not in this project. */
  readonly status: "passed" | "failed" | "overridden";
  readonly decision: Decision;
}

/** Decides every example of the policy, or those of one stage. Nothing is run or logged. */
export function runExamples(policy: Policy, machine: Machine, only?: string): Outcome[] {
  const files = policy.file === undefined ? [] : readFamily(policy.file, machine, false).files;
  const inherited = new Set([BUILT_IN, ...files.filter(({ shared }) => shared).map(({ file }) => file)]);
  const impersonal = { ...machine, env: { HOME: machine.home }, files: withoutPersonalFiles(machine, policy.root) };

  const outcomeOf = (example: Example, stage?: string): Outcome => {
    const decision = decideExample(example, stage, policy, impersonal);
    if (agrees(decision, example)) return { example, stage, decision, status: "passed" };
    const isOverridden = inherited.has(example.file) && holdsAtHome(example, stage, policy.root, machine);
    return { example, stage, decision, status: isOverridden ? "overridden" : "failed" };
  };

  const unstaged = only === undefined ? files.flatMap((file) => examplesAt(file, [], file.json.examples)) : [];
  return [
    ...unstaged.map((example) => outcomeOf(example)),
    ...(only === undefined ? policy.stageNames : [only]).flatMap((name) =>
      policy.stage(name).examples.map((example) => outcomeOf(example, name)),
    ),
  ];
}

/** A call that cannot be judged is denied too, but a typing slip in an example proves nothing about a rule. */
function agrees({ verdict, fault }: Decision, { expect }: Example): boolean {
  return verdict === expect && fault === undefined;
}

/** Examples must give the same result for everyone, so one person's settings and agents play no part. */
function withoutPersonalFiles(machine: Machine, root: string): Files {
  const folder = configFolder({ ...machine, env: {} });
  const isPersonal = (path: string): boolean =>
    path.endsWith("/.claude/settings.local.json") || (isWithin(path, folder) && !isWithin(root, folder));
  const filesAt = (path: string): Files => (isPersonal(path) ? NOWHERE.files : machine.files);
  return {
    kind: (path) => filesAt(path).kind(path),
    bytes: (path, maxBytes) => filesAt(path).bytes(path, maxBytes),
    text: (path, maxBytes) => filesAt(path).text(path, maxBytes),
    list: (path) => filesAt(path).list(path),
    linkTarget: (path) => filesAt(path).linkTarget(path),
  };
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
