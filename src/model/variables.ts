export const STAGE_VARIABLE = "STAGEFENCE_STAGE";

/** Set in a client that `run` or `flags` gave a hook of its own, pinned to a stage. */
export const LAUNCH_VARIABLE = "STAGEFENCE_LAUNCHED";

/** Its values. Any other hook of ours leaves the sandbox to that one, and under a given policy leaves it everything. */
export const LAUNCHED = { plain: "1", sandboxed: "sandboxed", pinned: "pinned" } as const;

/** Each tells the hook which stage, state or cache to use. */
export const OWN_VARIABLES: readonly string[] = [
  STAGE_VARIABLE,
  LAUNCH_VARIABLE,
  "XDG_STATE_HOME",
  "XDG_CACHE_HOME",
  "HOME",
];
