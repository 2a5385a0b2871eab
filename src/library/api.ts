// The package's public types, published as they stand. They import nothing, so a user needs no other types.

export type Verdict = "allow" | "ask" | "deny";

export type Mode = "enforce" | "audit";

export interface PolicyOptions {
  /** The folder that the agent starts in. The search for a policy starts there. Default: the current folder. */
  cwd?: string;
  /** Default: `STAGEFENCE_STAGE`, then the stage set by `stagefence stage`, then the policy's `defaultStage`. */
  stage?: string;
  /** Takes the policy and the agent files from this file's folder, and nothing from the work tree. */
  policy?: string;
  /** The same, from a git ref such as `origin/main`. With `policy`, that is a path in the ref. */
  policyRef?: string;
  /** Enforces, whatever the policy's `mode` says. */
  enforce?: boolean;
  /** Turns the sandbox on where the policy does not say. */
  sandbox?: boolean;
  /** Default: `process.env`. */
  env?: Readonly<Record<string, string | undefined>>;
}

/** A tool call, in Claude Code's own terms: `{ tool: "Bash", input: { command: "git push" } }`. */
export interface ToolCall {
  tool: string;
  input: Readonly<Record<string, unknown>>;
  /** The folder that the call is made in. Default: the policy's `cwd`. */
  cwd?: string;
  /** The type of the agent that makes the call, for the policy's `agents` and for agent files. */
  agent?: string;
  /** The types of the agents above that one, nearest first. */
  ancestors?: readonly string[];
}

interface EffectOrigin {
  /** The simple command that has the effect, as it was written. */
  readonly clause: string;
  /** The commands that lead to it, outermost first: `["xargs", "bash -c"]`. */
  readonly via: readonly string[];
}

/** One thing that a call does. A value that is only known at run time stands as it was written: `$BRANCH`. */
export type Effect = EffectOrigin &
  (
    | { readonly kind: "run"; readonly argv: readonly string[] }
    | { readonly kind: "read" | "write"; readonly path: string }
    | { readonly kind: "tool"; readonly name: string; readonly subject?: string }
    | { readonly kind: "unknown"; readonly reason: string }
  );

/** What a `Push` or `Network` rule is about. It only appears as the effect behind such a rule's verdict. */
export type RemoteEffect = EffectOrigin &
  (
    | { readonly kind: "push"; readonly branch: string; readonly deletes: boolean }
    | { readonly kind: "network"; readonly host: string }
  );

export interface Decision {
  /** What enforcing gives, whatever the mode. */
  readonly verdict: Verdict;
  /** In `audit` mode the hook only logs the verdict. */
  readonly mode: Mode;
  /** An unattended stage grants the whole call, so nobody needs to be asked. */
  readonly approved: boolean;
  /** Present when the call is allowed only in the sandbox. Do not run it as it is: the hook changes its command. */
  readonly sandboxed?: true;
  /** What the hook tells the model. Empty for `allow`. */
  readonly message: string;
  /** The effect behind the verdict. */
  readonly effect?: Effect;
  /** In place of `effect`, when a `Push` or `Network` rule decided. */
  readonly remote?: RemoteEffect;
  /** The rule behind the verdict, as it is written: `Bash(git push:*)`. */
  readonly rule?: string;
  /** Whose verdict it is: `stage "review"`. */
  readonly layer?: string;
  /** Why the call could not be judged, and so was denied. */
  readonly fault?: Fault;
}

/** An answer to Claude Code. It is empty when the hook has no objection. */
export interface HookOutput {
  hookSpecificOutput?: {
    hookEventName: "PreToolUse" | "PreSkillShellCommand";
    permissionDecision: Verdict;
    permissionDecisionReason?: string;
    /** The call's input, with a command that starts the sandbox. In an attended stage it comes with no decision. */
    updatedInput?: Record<string, unknown>;
  };
  decision?: "block";
  reason?: string;
}

/** Fits the Claude Agent SDK's `HookCallback`. */
export type HookCallback = (input: unknown) => Promise<HookOutput>;

/** A project's policy, at one stage. */
export interface Policy {
  /** The project's root, where path rules are anchored. */
  readonly root: string;
  /** The policy's file. Absent when only the built-in stages serve. */
  readonly file?: string;
  readonly mode: Mode;
  /** The active stage, if there is one. */
  readonly stage?: string;
  /** The names of all the stages. */
  readonly stages: readonly string[];

  /** Judges a call without running or logging it. Never throws: a call that cannot be judged is denied. */
  decide(call: ToolCall): Decision;

  /** What a shell command would do, without running it. Throws a `Fault` if it does not parse or passes a limit. */
  effects(command: string, options?: { cwd?: string }): Effect[];

  /** What `stagefence flags --json` prints: the arguments to add to `claude`. Throws a `Fault` if no stage is active. */
  launchArguments(): string[];

  /**
   * The hook itself, for the Claude Agent SDK's `PreToolUse` and `PreSkillShellCommand` events. It keeps to this stage,
   * reads the policy afresh for each call, and logs it.
   */
  hookCallback(): HookCallback;
}

/** Why something could not be loaded or judged. `message` is the cause. */
export declare class Fault extends Error {
  private constructor();
  readonly kind: "payload" | "policy" | "stage" | "syntax" | "limit" | "internal";
  /** What to do about it. */
  readonly fix: string;
}

/** Finds and reads a project's policy as the hook does. Throws a `Fault` if it is broken or the stage is unknown. */
export declare function loadPolicy(options?: PolicyOptions): Policy;
