import type { Command } from "commander";
import { quote } from "shell-quote";
import type { Fence } from "../fence/fence";
import { launchFrom } from "../fence/launch";
import { argumentsOf, type Launch } from "../hosts/claude-code/launch/launch";
import { clientEnvironment } from "../hosts/claude-code/switches";
import type { Host } from "../hosts/host";
import { openProjectFence } from "./open";
import { print, printJson, warn } from "./output";
import { addPolicyOptions, type PolicyOptions, policyOptionsIn } from "./run/options";

export interface LaunchOptions extends PolicyOptions {
  readonly stage: string;
  /** A server that stays answers the calls, in place of a process for each. */
  readonly resident?: boolean;
}

/** The fence of a client that starts in the current folder. */
export function fenceHere(options: LaunchOptions, host?: Host): Fence {
  const env = clientEnvironment(process.cwd(), process.env);
  return openProjectFence({ ...policyOptionsIn(options), stage: options.stage, env, host });
}

export function launchHere(fence: Fence, options: LaunchOptions): Launch | undefined {
  const launch = launchFrom(fence, process.cwd(), options, options.resident);
  if (launch === undefined && fence.policy.deny.length > 0) {
    warn(
      `Stage "${options.stage}" restricts nothing, so no hook is added. The policy's top-level deny needs \`stagefence init\`.`,
    );
  }
  return launch;
}

function printFlags(options: LaunchOptions & { readonly json?: boolean }): void {
  const args = argumentsOf(launchHere(fenceHere(options), options));
  if (options.json) printJson(args);
  else if (args.length > 0) print(quote(args));
}

export function register(program: Command): void {
  const command = program
    .command("flags")
    .description("print the arguments that hold claude to a stage")
    .requiredOption("--stage <name>", "the stage to hold it to");
  addPolicyOptions(command)
    .option("--json", "print a JSON array instead of shell words")
    .addHelpText("after", '\nExample:\n  flags=$(stagefence flags --stage review) && eval "claude $flags"')
    .action(printFlags);
}
