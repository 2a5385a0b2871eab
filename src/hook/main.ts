import { answerInput, type HookOptions } from "../fence/handle";
import { parsePayload } from "../hosts/claude-code/wire/payload";
import { Fault } from "../model/fault";
import { readInput, writeAll } from "../system/stdio";

const USAGE = "Register it as: hook.cjs [--stage NAME] [--audit] [--fail-open].";

/** Answers the payload on stdin, and gives the exit code. */
export function runHook(args: readonly string[]): 0 | 2 {
  const { options, fault } = readFlags(args);
  const { output, stderr, exitCode } = answerInput(() => {
    if (fault) throw fault;
    const input = readInput();
    return parsePayload(input);
  }, options);
  if (output) writeAll(1, `${JSON.stringify(output)}\n`);
  if (stderr) writeAll(2, stderr);
  return exitCode;
}

/** `stagefence hook` passes its own name first. */
function readFlags(args: readonly string[]): { options: HookOptions; fault?: Fault } {
  let stage: string | undefined;
  let fault: Fault | undefined;
  for (let index = args[0] === "hook" ? 1 : 0; index < args.length; index++) {
    const flag = args[index] ?? "";
    if (flag === "--stage" || flag.startsWith("--stage=")) {
      stage = flag === "--stage" ? args[++index] : flag.slice("--stage=".length);
      if (!stage || stage.startsWith("--")) fault = new Fault("payload", "The hook's --stage names no stage.", USAGE);
    } else if (flag !== "--audit" && flag !== "--fail-open") {
      fault = new Fault("payload", `The hook has no option "${flag}".`, USAGE);
    }
  }
  return { options: { stage, audit: args.includes("--audit"), failOpen: args.includes("--fail-open") }, fault };
}
