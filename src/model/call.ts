/** What a tool is asked to do, in terms that do not depend on the host's field names. */
export type Intent =
  | { readonly kind: "shell"; readonly command: string }
  | { readonly kind: "powershell"; readonly command: string }
  /** With `search`, it opens the files beneath the path, or those that match a glob or one of rg's types. */
  | {
      readonly kind: "read";
      readonly path: string;
      readonly search?: { readonly glob?: string; readonly type?: string; readonly readsIgnored?: boolean };
    }
  | { readonly kind: "write"; readonly path: string }
  | { readonly kind: "tool"; readonly name: string; readonly subject?: string }
  /** The host cannot tell what the tool would do. The reason is a clause: "the patch does not parse". */
  | { readonly kind: "unknown"; readonly reason: string };

/** Who makes a call. The main agent has no `agentId`, and an `agentType` only under `--agent`. */
export interface Caller {
  readonly agentType?: string;
  readonly agentId?: string;
  readonly conversation?: string;
  readonly transcript?: string;
  /** The types of the agents above it, nearest first, when they are already known, as in a replay. */
  readonly ancestors?: readonly string[];
}

export interface CallContext extends Caller {
  readonly id?: string;
  readonly cwd: string;
  /** The host's own mode, in its words: `plan`, `bypassPermissions`. */
  readonly permissionMode?: string;
}

export interface Call extends CallContext {
  readonly tool: string;
  /** The command, path, URL, agent type or skill: what a person would call it by. Never a file's contents. */
  readonly subject: string;
  readonly intents: readonly Intent[];
}
