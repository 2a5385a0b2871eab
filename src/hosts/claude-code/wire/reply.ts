import type { Decision } from "../../../judge/decision";
import { type HostEvent, type Outcome, type Remarks, type Reply, SILENCE } from "../../host";

/** One JSON object, or no output where there is nothing to say. */
function output(hookEventName: string, { notice, briefing }: Remarks, fields: object = {}): string {
  const own = { ...fields, ...(briefing ? { additionalContext: briefing } : {}) };
  const hookSpecificOutput = Object.keys(own).length > 0 ? { hookEventName, ...own } : undefined;
  return hookSpecificOutput || notice ? `${JSON.stringify({ hookSpecificOutput, systemMessage: notice })}\n` : "";
}

function replyWithDecision(
  { verdict, mode, approved, message, stage }: Decision,
  event: string,
  remarks: Remarks,
): Reply {
  const say = (permissionDecision: string, permissionDecisionReason: string): string =>
    output(event, remarks, { permissionDecision, permissionDecisionReason });
  if (approved) return { ...SILENCE, stdout: say("allow", `stagefence: granted by stage "${stage}".`) };
  if (mode === "audit" || verdict === "allow") return { ...SILENCE, stdout: output(event, remarks) };
  // Only exit 2 is known to stop a skill's inline command, so there an `ask` blocks.
  if (verdict === "ask" && event === "PreToolUse") return { ...SILENCE, stdout: say("ask", message) };
  return { stdout: say("deny", message), stderr: `${message}\n`, exitCode: 2 };
}

export function replyTo({ name }: HostEvent, outcome: Outcome): Reply {
  switch (outcome.kind) {
    case "decision":
      return replyWithDecision(outcome.decision, name, outcome);
    case "briefing":
      return { ...SILENCE, stdout: output(name, outcome) };
    case "answer":
      return { ...SILENCE, stdout: `${JSON.stringify({ decision: "block", reason: outcome.text })}\n` };
    case "objection":
      return { stdout: "", stderr: `${outcome.reason}\n`, exitCode: 2 };
  }
}
