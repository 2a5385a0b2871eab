export const STAGE_VARIABLE = "STAGEFENCE_STAGE";

/** Set in a client that `run` or `flags` gave a hook of its own, pinned to a stage. */
export const LAUNCH_VARIABLE = "STAGEFENCE_LAUNCHED";

/** Its values. Under a given policy any other hook of ours but an organisation's leaves everything to that one. */
export const LAUNCHED = { plain: "1", pinned: "pinned" } as const;

/** Set with it when no other hook of ours may rewrite a call, since the last to answer would choose the sandbox. */
export const DEFER_VARIABLE = "STAGEFENCE_DEFER";

/** Each tells the hook which stage, state or cache to use. */
export const OWN_VARIABLES: readonly string[] = [
  STAGE_VARIABLE,
  LAUNCH_VARIABLE,
  DEFER_VARIABLE,
  "XDG_STATE_HOME",
  "XDG_CACHE_HOME",
  "HOME",
];
