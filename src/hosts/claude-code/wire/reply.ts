import type { Decision } from "../../../judge/decision";
import { type HostEvent, type Outcome, type Remarks, type Reply, SILENCE } from "../../host";

/** One JSON object, or no output where there is nothing to say. */
function output(hookEventName: string, { notice, briefing }: Remarks, fields: object = {}): string {
  const own = { ...fields, ...(briefing ? { additionalContext: briefing } : {}) };
  const hookSpecificOutput = Object.keys(own).length > 0 ? { hookEventName, ...own } : undefined;
  return hookSpecificOutput || notice ? `${JSON.stringify({ hookSpecificOutput, systemMessage: notice })}\n` : "";
}

/** It replaces the whole input. A background task's notice would show our command, unless there is a description. */
function updatedInput(event: HostEvent, { rewrite }: Decision): object {
  if (!rewrite || event.kind !== "call") return {};
  return { updatedInput: { description: event.call.subject, ...event.input, command: rewrite.command } };
}

function replyWithDecision(decision: Decision, hostEvent: HostEvent, remarks: Remarks): Reply {
  const { verdict, mode, approved, message, stage, sandboxed } = decision;
  const event = hostEvent.name;
  const changed = updatedInput(hostEvent, decision);
  const say = (permissionDecision: string, permissionDecisionReason: string): string =>
    output(event, remarks, { permissionDecision, permissionDecisionReason, ...changed });
  if (approved) {
    const grounds = sandboxed ? "it runs in the sandbox of" : "granted by";
    return { ...SILENCE, stdout: say("allow", `stagefence: ${grounds} stage "${stage}".`) };
  }
  if (mode === "audit" || verdict === "allow") return { ...SILENCE, stdout: output(event, remarks, changed) };
  // Only exit 2 is known to stop a skill's inline command, so there an `ask` blocks.
  if (verdict === "ask" && event === "PreToolUse") return { ...SILENCE, stdout: say("ask", message) };
  return { stdout: say("deny", message), stderr: `${message}\n`, exitCode: 2 };
}

export function replyTo(event: HostEvent, outcome: Outcome): Reply {
  switch (outcome.kind) {
    case "decision":
      return replyWithDecision(outcome.decision, event, outcome);
    case "briefing":
      return { ...SILENCE, stdout: output(event.name, outcome) };
    case "answer":
      return { ...SILENCE, stdout: `${JSON.stringify({ decision: "block", reason: outcome.text })}\n` };
    case "objection":
      return { stdout: "", stderr: `${outcome.reason}\n`, exitCode: 2 };
  }
}
