import type { Command } from "commander";
import type { Fence } from "../fence/fence";
import { policyDrift } from "../fence/pin/drift";
import { isPinned } from "../fence/pin/pin";
import { clientIn } from "../hosts/launchers";
import { bindingsOf } from "../judge/layers";
import type { Environment } from "../model/files";
import { LAUNCH_VARIABLE, OPTIONS_VARIABLE, STAGE_VARIABLE } from "../model/variables";
import { sandboxSupport } from "../sandbox/run/support";
import { pathOutside } from "../system/child";
import { checkoutOf } from "../system/git-files";
import { fenceHere, type LaunchOptions } from "./flags";
import { EXIT, UsageError, warn } from "./output";
import { endLike } from "./run/child";
import { runClaudeCode } from "./run/claude-code";
import { addPolicyOptions } from "./run/options";
import { startVerifying } from "./run/verify";
import { runOtherClient } from "./start-client";

const EXAMPLE = 'stagefence run --stage review -- claude -p "Review pull request 12"';

interface RunOptions extends LaunchOptions {
  readonly verify?: boolean;
}

function warnOfWeakness(fence: Fence, options: RunOptions): void {
  const drift = isPinned(options) ? undefined : policyDrift(fence);
  if (drift) {
    warn(
      `This work tree's policy differs from that of ${drift.ref} (${drift.files.join(", ")}). If the branch is not yours, add --policy-ref ${drift.ref}.`,
    );
  }
  const wantsSandbox = bindingsOf({ cwd: fence.root }, fence).layers.some((layer) => fence.sandbox?.serves(layer));
  const support = wantsSandbox ? sandboxSupport(fence.machine, fence.root) : undefined;
  if (support && "problem" in support)
    warn(`${support.problem} What needs the sandbox will be refused. ${support.fix}`);
}

function environmentFor({ machine, start }: Fence, options: RunOptions): Environment {
  // Even with no arguments added, the project's own hook must judge by this stage and not by its default one.
  const env = {
    ...process.env,
    [STAGE_VARIABLE]: options.stage,
    [LAUNCH_VARIABLE]: undefined,
    [OPTIONS_VARIABLE]: undefined,
  };
  // Under npx, the work tree's node_modules/.bin would supply `git`, and the client itself.
  const path = pathOutside(checkoutOf(start, machine) ?? start, env).join(":");
  return isPinned(options) ? { ...env, PATH: path } : env;
}

async function run(words: readonly string[], options: RunOptions): Promise<void> {
  const client = clientIn(words);
  const fence = fenceHere(options, client?.host);
  if (!words[0]) throw new UsageError("There is no command to run.", `Give it after \`--\`: ${EXAMPLE}`);
  warnOfWeakness(fence, options);
  const verify = options.verify ? startVerifying(fence) : undefined;
  const env = environmentFor(fence, options);
  const ending = await (client
    ? runOtherClient(client, fence, options, env)
    : runClaudeCode(words, fence, options, env));
  const isClean = verify?.() ?? true;
  endLike(ending.code === 0 && !isClean ? { ...ending, code: EXIT.finding } : ending);
}

export function register(program: Command): void {
  const command = program
    .command("run")
    .description("start claude, codex, gemini or opencode, held to a stage")
    .usage("--stage <name> [options] -- <client> [arguments...]")
    .requiredOption("--stage <name>", "the stage to hold it to");
  addPolicyOptions(command)
    .option("--verify", "fail if the checkout changed outside the stage's Edit rules")
    .option("--no-resident", "start the hook for each call, in place of one server for the run")
    .argument("[command...]", "the client, and your own arguments for it")
    .passThroughOptions()
    .addHelpText("after", `\nExample:\n  ${EXAMPLE}`)
    .action(run);
}
