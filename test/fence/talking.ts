import { answerIn } from "../support/deciding";
import { scratchProject } from "../support/scratch";

export const MINUTE = 60_000;

/** A project in which conversations are played through `handle`. */
export function talking(policy = {}) {
  const project = scratchProject({ ".claude/stagefence.json": { defaultStage: "implement", ...policy } });
  const send = (fields, options) => answerIn(project, { session_id: "one", cwd: project.root, ...fields }, options);
  const use = (tool_name, tool_input, fields, options) =>
    send({ hook_event_name: "PreToolUse", tool_name, tool_input, ...fields }, options);
  return {
    ...project,
    send,
    use,
    bash: (command, fields, options) => use("Bash", { command }, fields, options),
    type: (command_args, fields, options) =>
      send({ hook_event_name: "UserPromptExpansion", command_name: "stage", command_args, ...fields }, options).output,
    told: (hook_event_name, fields, options) =>
      send({ hook_event_name, ...fields }, options).output?.hookSpecificOutput?.additionalContext,
  };
}
