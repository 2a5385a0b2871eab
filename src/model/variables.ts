export const STAGE_VARIABLE = "STAGEFENCE_STAGE";

/** Set in a client that `run` or `flags` gave a hook of its own, pinned to a stage. */
export const LAUNCH_VARIABLE = "STAGEFENCE_LAUNCHED";

/** Its values. A client with a `pinned` policy loads nothing of the work tree's. */
export const LAUNCHED = { plain: "1", pinned: "pinned" } as const;

/** A launch's choices of policy, as JSON. Any other hook of ours follows them, so that all rewrite a call alike. */
export const OPTIONS_VARIABLE = "STAGEFENCE_OPTIONS";

/** Each tells the hook which stage, state or cache to use. */
export const OWN_VARIABLES: readonly string[] = [
  STAGE_VARIABLE,
  LAUNCH_VARIABLE,
  OPTIONS_VARIABLE,
  "XDG_STATE_HOME",
  "XDG_CACHE_HOME",
  "HOME",
];
