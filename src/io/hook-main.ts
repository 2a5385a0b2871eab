import { parsePayload } from "../host/payload";
import { Fault } from "../model/fault";
import { answerInput, type HookOptions } from "./answer-payload";
import { readInput, writeAll } from "./stdio";

const USAGE = "Register it as: hook.cjs [--stage NAME] [--audit] [--fail-open].";

const MANY_CLAUSES = 80;

/** Answers the payload on stdin, and gives the exit code. */
export function runHook(args: readonly string[], expectLongRun?: () => void): 0 | 2 {
  const { options, fault } = readFlags(args);
  const { output, stderr, exitCode } = answerInput(() => {
    if (fault) throw fault;
    const input = readInput();
    if (hasManyClauses(input)) expectLongRun?.();
    return parsePayload(input);
  }, options);
  if (output) writeAll(1, `${JSON.stringify(output)}\n`);
  if (stderr) writeAll(2, stderr);
  return exitCode;
}

/** A guess, which bears on speed alone. The lines of a file's text or of a heredoc are no clauses. */
function hasManyClauses(payload: string): boolean {
  if (payload.length < 1000 || !payload.includes('"Bash"') || payload.includes("<<")) return false;
  return payload.split(/&&|[;|] |\\n/, MANY_CLAUSES).length === MANY_CLAUSES;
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
