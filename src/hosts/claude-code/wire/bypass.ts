import type { Decision } from "../../../judge/decision";
import type { Call } from "../../../model/call";
import { flatten } from "../../../model/word";

const NO_PROMPT =
  "Claude Code would not prompt for this under bypassPermissions, so it is denied. Ask the user to make the change, or to switch to another permission mode.";

/**
 * When a call writes a file that Claude Code guards itself (`.claude/`, `.git/`, `.bashrc`), 2.1.358 puts its own
 * question in place of a hook's `ask`, and `bypassPermissions` then skips that question and runs the call. Its list is
 * not documented, so any dotted name counts.
 */
export function skipsQuestion({ permissionMode }: Call, { findings }: Decision): string | undefined {
  const writesDotted = findings.some(
    ({ effect }) => effect.kind === "write" && [effect.path, effect.real].some((path) => flatten(path).includes("/.")),
  );
  return permissionMode === "bypassPermissions" && writesDotted ? NO_PROMPT : undefined;
}
