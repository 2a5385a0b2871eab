import { Command, CommanderError } from "commander";
import { description, version } from "../../package.json";
import { Fault } from "../model/fault";
import { register as allow } from "./allow";
import { register as check } from "./check";
import { register as diff } from "./diff";
import { register as doctor } from "./doctor";
import { register as flags } from "./flags";
import { register as init } from "./init";
import { register as log } from "./log";
import { EXIT, printFailure, UsageError } from "./output";
import { register as replay } from "./replay";
import { register as report } from "./report";
import { register as run } from "./run";
import { addPolicyOptions } from "./run/options";
import { register as sandbox } from "./sandbox/help";
import { register as stage } from "./stage";
import { register as status } from "./status";
import { register as suggest } from "./suggest";
import { register as test } from "./test";
import { register as uninstall } from "./uninstall";

/** In the order that `--help` lists them. */
const COMMANDS: readonly ((program: Command) => void)[] = [
  init,
  uninstall,
  check,
  stage,
  status,
  allow,
  flags,
  run,
  sandbox,
  doctor,
  test,
  diff,
  log,
  report,
  replay,
  suggest,
];

function buildProgram(): Command {
  const program = new Command("stagefence")
    .description(description)
    .version(version)
    .enablePositionalOptions()
    .showHelpAfterError("Add --help for usage.")
    .exitOverride();
  for (const register of COMMANDS) register(program);
  // bin.ts runs these two; their entries are for `--help`.
  const hook = program
    .command("hook")
    .description("decide the hook payload on stdin, as a client has it do")
    .option("--host <name>", "the client that sends it (default: claude-code)");
  const serve = program.command("serve").description("answer Claude Code's hooks as a resident MCP server on stdio");
  for (const command of [hook, serve]) {
    command
      .option("--stage <name>", "use this stage, whatever else chooses one")
      .option("--audit", "only log the verdict")
      .option("--fail-open", "let a call through when it cannot be decided");
    addPolicyOptions(command);
  }
  return program;
}

function fail(error: unknown): void {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : EXIT.usage;
    return;
  }
  if (error instanceof Fault || error instanceof UsageError) printFailure(error.message, error.fix);
  else printFailure(error instanceof Error ? error.message : String(error), "");
  process.exitCode = EXIT.usage;
}

/** `stagefence log | head` closes the pipe early, which is no error. */
function leaveOnBrokenOutput(error: NodeJS.ErrnoException): never {
  if (error.code !== "EPIPE") fail(error);
  process.exit();
}

process.stdout.on("error", leaveOnBrokenOutput);
process.stderr.on("error", () => {});
buildProgram().parseAsync().catch(fail);
