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

/** A stage with all that it extends folded in. */
export interface Stage extends Ruleset {
  readonly name: string;
  readonly description?: string;
  readonly unattended: boolean;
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
  /** The top-level `deny` of `~/.claude/stagefence.json`, when the project has a policy of its own. */
  readonly user?: { readonly file: string; readonly mode: Mode; readonly deny: readonly Rule[] };
  readonly agents: ReadonlyMap<string, AgentBinding>;
  readonly programs: Specs;
  readonly inherit: { readonly settings: boolean; readonly frontmatter: boolean };
  readonly log: LogSettings;
  readonly stageNames: readonly string[];
  /** Resolved on first use. Throws a `stage` fault that lists the known names. */
  stage(name: string): Stage;
}
