import type { Decision } from "../../../judge/decision";
import type { Verdict } from "../../../model/verdict";

export interface HookOutput {
  readonly hookSpecificOutput: {
    readonly hookEventName: string;
    readonly permissionDecision: Verdict;
    readonly permissionDecisionReason: string;
  };
}

export interface Answer {
  /** For stdout, as JSON. */
  readonly output?: HookOutput;
  readonly stderr: string;
  /** Never 1, which the host takes for a crash and lets through. */
  readonly exitCode: 0 | 2;
}

/** Leaves the call to the user's own rules and prompts. */
export const NO_ANSWER: Answer = { stderr: "", exitCode: 0 };

export function answerFor({ verdict, mode, approved, message, stage }: Decision, event: string): Answer {
  const say = (permissionDecision: Verdict, permissionDecisionReason: string): HookOutput => ({
    hookSpecificOutput: { hookEventName: event, permissionDecision, permissionDecisionReason },
  });
  if (approved)
    return {
      ...NO_ANSWER,
      output: say("allow", `stagefence: granted by ${stage ? `stage "${stage}"` : "the agent's stage"}.`),
    };
  if (mode === "audit" || verdict === "allow") return NO_ANSWER;
  // Only exit 2 is known to stop a skill's inline command, so there an `ask` blocks.
  if (verdict === "ask" && event === "PreToolUse") return { ...NO_ANSWER, output: say("ask", message) };
  return { output: say("deny", message), stderr: `${message}\n`, exitCode: 2 };
}
