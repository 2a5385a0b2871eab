import type { Environment } from "../../model/files";
import { OWN_VARIABLES } from "../../model/variables";

/** Either one switches every hook off. In `--settings`, a value beats the environment and the user's settings. */
export const HOOKLESS_VARIABLES = ["CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"] as const;

/** So do these. The client looks for them before it parses its arguments, so they count even as an option's value. */
export const HOOKLESS_FLAGS: readonly string[] = ["--bare", "--safe-mode"];

/** Each tells the hook or Claude Code which stage, state, settings or hooks to use. */
export const FENCE_VARIABLES: readonly string[] = [
  ...OWN_VARIABLES,
  ...HOOKLESS_VARIABLES,
  "CLAUDE_CONFIG_DIR",
  "CLAUDE_PROJECT_DIR",
];

/** The environment of a hook whose client started in `cwd`. An inherited project folder is another client's. */
export function clientEnvironment(cwd: string, env: Environment): Environment {
  return { ...env, CLAUDE_PROJECT_DIR: cwd };
}

/** A prompt that is our slash command. A plugin's has the plugin's name before it. */
export const STAGE_COMMAND = /^\s*\/(?:stagefence:)?stage(?:\s|$)/;
