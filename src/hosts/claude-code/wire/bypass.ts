import type { Decision } from "../../../judge/decision";
import { flatten } from "../../../model/word";

const NO_PROMPT =
  "Next: Claude Code would not prompt for this under bypassPermissions, so it is denied. Ask the user to make the change, or to switch to another permission mode. Do not look for another route.";

/**
 * When a call writes a file that Claude Code guards itself (`.claude/`, `.git/`, `.bashrc`), 2.1.358 puts its own
 * question in place of a hook's `ask`, and `bypassPermissions` then skips that question and runs the call. Its list is
 * not documented, so any dotted name counts.
 */
export function withAskThatHolds(decision: Decision, permissionMode: unknown): Decision {
  const { verdict, deciding, findings, message } = decision;
  if (verdict !== "ask" || permissionMode !== "bypassPermissions") return decision;
  const writesDotted = findings.some(
    ({ effect }) => effect.kind === "write" && [effect.path, effect.real].some((path) => flatten(path).includes("/.")),
  );
  if (!writesDotted) return decision;
  return {
    ...decision,
    verdict: "deny",
    deciding: deciding && { ...deciding, verdict: "deny" },
    message: `${message}\n${NO_PROMPT}`,
  };
}
