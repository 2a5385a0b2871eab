import type { Verdict } from "../model/verdict";
import type { CommandPattern } from "./command/pattern";
import type { PathPattern } from "./path/pattern";
import type { SubjectPattern } from "./tool/pattern";

export interface RuleSource {
  /** An absolute path, or `built-in`. */
  readonly file: string;
  /** It belongs to a package or to the user, so no allow rule of the repository may vouch against it. */
  readonly shared: boolean;
  /** The folder that `/path` is anchored at. Left out: the project's root. */
  readonly anchor?: string;
}

export type Access = "read" | "write";

/** What a rule is about. `specifier` is what stood in its parentheses: for showing and linting, never for matching. */
export type Target =
  /** Any use of the tool, and any effect of the kinds in `covers`: a bare `Edit` is every change to a file. */
  | { readonly kind: "tool"; readonly covers: readonly ("run" | Access)[] }
  | { readonly kind: "command"; readonly specifier: string; readonly pattern: CommandPattern }
  | { readonly kind: "path"; readonly specifier: string; readonly access: Access; readonly pattern: PathPattern }
  | { readonly kind: "domain"; readonly specifier: string; readonly host: string }
  | { readonly kind: "subject"; readonly specifier: string; readonly pattern: SubjectPattern }
  /** Any write that may land in one of these folders. A host's own rule can mean this; a policy cannot write it. */
  | { readonly kind: "project"; readonly folders: readonly string[] };

export type Rule = Target & {
  /** As it was written, tidied: `Bash(git push:*)`. */
  readonly text: string;
  /** Under its present name and case: `Task` is `Agent`. An MCP rule has its whole text here. */
  readonly tool: string;
  readonly reason?: string;
  readonly source: RuleSource;
};

export type RuleOf<Kind extends Rule["kind"]> = Extract<Rule, { readonly kind: Kind }>;

/** Deny beats ask beats allow, and the default takes what is left. */
export interface Ruleset {
  readonly allow: readonly Rule[];
  readonly ask: readonly Rule[];
  readonly deny: readonly Rule[];
  readonly default: Verdict;
  /** The verdict when only a value that is not known until run time could match a rule. */
  readonly opaque: Verdict;
  readonly readOnlyCommands: boolean;
}

/** Whether a rule is about effects of that kind, be it all of them or some. */
export function isAbout(rule: Rule, kind: "run" | Access): boolean {
  switch (rule.kind) {
    case "tool":
      return rule.covers.includes(kind);
    case "command":
      return kind === "run";
    case "path":
      return rule.access === kind;
    case "project":
      return kind === "write";
    case "domain":
    case "subject":
      return false;
  }
}

/** Whether a rule takes in every effect of that kind: `Edit`, but not `Edit(src/**)` or `Write`. */
export function coversAll(rule: Rule, kind: "run" | Access): boolean {
  return rule.kind === "tool" && rule.covers.includes(kind);
}
