import type { Mode, Verdict } from "../model/verdict";
import type { Specs } from "../programs/spec/format";
import type { Rule, Ruleset } from "../rules/rule";

export interface Example {
  readonly expect: Verdict;
  readonly tool: string;
  /** The command, path, URL, agent type or skill. */
  readonly subject: string;
  readonly agent?: string;
  readonly file: string;
}

/** A sandbox that is on. Paths are as they were written. */
export interface SandboxSettings {
  /** Further paths that can be read inside it. */
  readonly read: readonly string[];
  /** Further folders whose writes last. */
  readonly write: readonly string[];
  /** Variables that are kept though they look like credentials. A name may hold `*`. */
  readonly env: readonly string[];
  /** Parts of the commands of other hooks that never rewrite a call. */
  readonly trustHooks: readonly string[];
}

/** A stage with all that it extends folded in. */
export interface Stage extends Ruleset {
  readonly name: string;
  readonly description?: string;
  readonly unattended: boolean;
  /** With the top level's folded in. Absent when neither says. */
  readonly sandbox?: SandboxSettings | false;
  /** What its own `lift` names, and no built-in deny answers to, unless as a part of `Publish`. */
  readonly idleLifts: readonly Rule[];
  readonly examples: readonly Example[];
}

export interface AgentBinding {
  readonly stage?: string;
  readonly delegates: readonly string[];
}

export interface LogSettings {
  /** An absolute folder. */
  readonly folder?: string;
  readonly maxMegabytes?: number;
}

/** The top-level rules of a policy that holds beside the project's. */
export interface OuterPolicy {
  readonly file: string;
  readonly mode: Mode;
  readonly deny: readonly Rule[];
  readonly ask: readonly Rule[];
  /** Its own specs alone, by which no project can hide a command from it. */
  readonly programs: Specs;
  /** The keys that it sets, and that count only in a project's policy. */
  readonly idleKeys: readonly string[];
}

/** A policy with all that it extends folded in. */
export interface Policy {
  /** The project's root, where path rules are anchored. */
  readonly root: string;
  /** The file that serves the project; absent when only the built-in stages do. */
  readonly file?: string;
  /** Every file that was read, and the folder of every package that one came from. */
  readonly sources: readonly string[];
  readonly mode: Mode;
  readonly defaultStage?: string;
  readonly deny: readonly Rule[];
  readonly ask: readonly Rule[];
  /** From `~/.claude/stagefence.json`, when the project has a policy of its own. */
  readonly user?: OuterPolicy;
  /** Its mode is always `enforce`. */
  readonly organisation?: OuterPolicy;
  /** The top level's own value, for a call that no stage binds. */
  readonly sandbox?: SandboxSettings | false;
  /** A stage's name for each of the client's permission modes. */
  readonly modes: ReadonlyMap<string, string>;
  /** Of what the project's policy files say, so it is the same on every machine and for any layout or comments. */
  readonly digest: string;
  readonly agents: ReadonlyMap<string, AgentBinding>;
  readonly programs: Specs;
  readonly inherit: { readonly settings: boolean; readonly frontmatter: boolean };
  readonly log: LogSettings;
  readonly stageNames: readonly string[];
  /** Resolved on first use. Throws a `stage` fault that lists the known names. */
  stage(name: string): Stage;
}
