import { parsePayload } from "../host/payload";
import { Fault } from "../model/fault";
import type { Decision } from "../policy/decision";
import { answerInput, type HookOptions } from "./answer-payload";
import { readInput, writeAll } from "./stdio";

export interface HookRun {
  readonly exitCode: 0 | 2;
  /** Which parts of the code this call used, roughly. The code cache grows when it meets a new one. */
  readonly traits: readonly string[];
}

const USAGE = "Register it as: hook.cjs [--stage NAME] [--audit] [--fail-open].";

/** Answers the payload on stdin. */
export function runHook(args: readonly string[]): HookRun {
  const { options, fault } = readFlags(args);
  const { output, stderr, exitCode, decision } = answerInput(() => {
    if (fault) throw fault;
    return parsePayload(readInput());
  }, options);
  if (output) writeAll(1, `${JSON.stringify(output)}\n`);
  if (stderr) writeAll(2, stderr);
  return { exitCode, traits: decision ? traitsOf(decision) : [] };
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

function traitsOf({ verdict, findings, ancestors }: Decision): string[] {
  const traits = new Set([verdict, `ancestors ${ancestors.length > 0}`, `size ${Math.clz32(findings.length)}`]);
  for (const { effect, layer, basis } of findings) {
    traits.add(`${effect.kind} ${layer?.kind} ${basis} ${effect.origin.via.length > 0}`);
  }
  return [...traits];
}
