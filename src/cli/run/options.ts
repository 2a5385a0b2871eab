import type { Command } from "commander";
import type { HookFlags } from "../../hosts/host";
import { UsageError } from "../output";

/** Where the policy comes from, and how it is applied. */
export type PolicyOptions = Pick<HookFlags, "policy" | "policyRef" | "enforce" | "sandbox">;

export function addPolicyOptions(command: Command): Command {
  return command
    .option("--policy <file>", "take the policy and agent files from there, and nothing from the work tree")
    .option("--policy-ref <ref>", "take them from a git ref, such as origin/main")
    .option("--enforce", "enforce, whatever the policy's mode")
    .option("--sandbox", "run what no rule grants in a sandbox, where the policy does not say");
}

/** An unset shell variable gives an empty value, which must not pass for no option. */
export function policyOptionsIn({ policy, policyRef, enforce, sandbox }: PolicyOptions): PolicyOptions {
  if (policy === "") throw new UsageError("--policy names no file.", "Give the path of a policy.");
  if (policyRef === "") throw new UsageError("--policy-ref names no ref.", "Give one, such as origin/main.");
  return { policy, policyRef, enforce, sandbox };
}
