import type { Decision } from "../../../judge/decision";
import type { Verdict } from "../../../model/verdict";
import { type HostEvent, type Outcome, type Reply, SILENCE } from "../../host";

function replyWithDecision({ verdict, mode, approved, message, stage }: Decision, event: string): Reply {
  const say = (permissionDecision: Verdict, permissionDecisionReason: string): string =>
    `${JSON.stringify({ hookSpecificOutput: { hookEventName: event, permissionDecision, permissionDecisionReason } })}\n`;
  if (approved) return { ...SILENCE, stdout: say("allow", `stagefence: granted by stage "${stage}".`) };
  if (mode === "audit" || verdict === "allow") return SILENCE;
  // Only exit 2 is known to stop a skill's inline command, so there an `ask` blocks.
  if (verdict === "ask" && event === "PreToolUse") return { ...SILENCE, stdout: say("ask", message) };
  return { stdout: say("deny", message), stderr: `${message}\n`, exitCode: 2 };
}

export function replyTo({ name }: HostEvent, outcome: Outcome): Reply {
  switch (outcome.kind) {
    case "decision":
      return replyWithDecision(outcome.decision, name);
    case "objection":
      return { stdout: "", stderr: `${outcome.reason}\n`, exitCode: 2 };
  }
}
