import type { Command } from "commander";
import { quote } from "shell-quote";
import { launchFrom } from "../fence/launch";
import { argumentsOf, type Launch } from "../hosts/claude-code/launch/launch";
import { clientEnvironment } from "../hosts/claude-code/switches";
import { openProjectFence } from "./open";
import { print, printJson, warn } from "./output";

/** The launch of a client that starts in the current folder. */
export function launchHere(stage: string): Launch | undefined {
  const cwd = process.cwd();
  const fence = openProjectFence({ stage, env: clientEnvironment(cwd, process.env) });
  const launch = launchFrom(fence, cwd);
  if (launch === undefined && fence.policy.deny.length > 0) {
    warn(
      `Stage "${stage}" restricts nothing, so no hook is added. The policy's top-level deny needs \`stagefence init\`.`,
    );
  }
  return launch;
}

function printFlags({ stage, json }: { stage: string; json?: boolean }): void {
  const args = argumentsOf(launchHere(stage));
  if (json) printJson(args);
  else if (args.length > 0) print(quote(args));
}

export function register(program: Command): void {
  program
    .command("flags")
    .description("print the arguments that hold claude to a stage")
    .requiredOption("--stage <name>", "the stage to hold it to")
    .option("--json", "print a JSON array instead of shell words")
    .addHelpText("after", '\nExample:\n  flags=$(stagefence flags --stage review) && eval "claude $flags"')
    .action(printFlags);
}
