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
  /**
   * Left out for a team's policy.
   * - `native`: from the client's own files, so it means no more than it does to the client.
   * - `bundled`: shipped with us, and aimed at acts, so `--help` and `--dry-run` pass it.
   */
  readonly dialect?: "native" | "bundled";
}

export type Access = "read" | "write";

/** What a rule is about. `specifier` is what stood in its parentheses: for showing and linting, never for matching. */
export type Target =
  /** Any use of the tool, and any effect of the kinds in `covers`: a bare `Edit` is every change to a file. */
  | { readonly kind: "tool"; readonly covers: readonly ("run" | Access)[] }
  | { readonly kind: "command"; readonly specifier: string; readonly pattern: CommandPattern }
  | {
      readonly kind: "path";
      readonly specifier: string;
      readonly access: Access;
      readonly pattern: PathPattern;
      /** The client's reading of the same text, where that differs. A deny or ask rule takes it in too. */
      readonly wider?: PathPattern;
    }
  /** `WebFetch(domain:…)`, which is about that tool alone. */
  | { readonly kind: "domain"; readonly specifier: string; readonly host: string }
  | { readonly kind: "network"; readonly specifier: string; readonly host: string }
  | { readonly kind: "push"; readonly specifier: string; readonly branch: string }
  | { readonly kind: "publish" }
  | { readonly kind: "subject"; readonly specifier: string; readonly pattern: SubjectPattern }
  /** Any write that may land in one of these folders. A host's own rule can mean this; a policy cannot write it. */
  | { readonly kind: "project"; readonly folders: readonly string[] };

/** One entry of a rule's `when`. It holds if a glob matches, and none that starts with `!` does. */
export interface Condition {
  /** `$NAME` is a variable. */
  readonly subject: "branch" | "cwd" | "access" | "target" | `$${string}`;
  readonly globs: readonly string[];
}

export type Rule = Target & {
  /** As it was written, tidied: `Bash(git push:*)`. */
  readonly text: string;
  /** Under its present name and case: `Task` is `Agent`. An MCP rule has its whole text here. */
  readonly tool: string;
  readonly reason?: string;
  readonly source: RuleSource;
  /** What a deny or ask rule spares. */
  readonly except?: readonly Rule[];
  readonly when?: readonly Condition[];
  /** It stands for a stage's `only` list, whose rules of one kind are its exceptions. */
  readonly isOnly?: boolean;
};

/** Whether its text is all that there is to a rule: it has no exception and no condition. */
export function isUnqualified({ except, when }: Rule): boolean {
  return except === undefined && when === undefined;
}

/** A rule in full: `Bash(git commit:*) when branch is main or master`. */
export function showRule({ text, except, when, isOnly }: Rule): string {
  const conditions = when?.map(({ subject, globs }) => `${subject} is ${globs.join(" or ")}`);
  const spared = isOnly ? undefined : except?.map((rule) => rule.text);
  return [text, conditions && `when ${conditions.join(" and ")}`, spared && `except ${spared.join(", ")}`]
    .filter(Boolean)
    .join(" ");
}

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
    case "publish":
      return kind === "run";
    case "domain":
    case "network":
    case "push":
    case "subject":
      return false;
  }
}

/** Whether a rule takes in every effect of that kind: `Edit`, but not `Edit(src/**)` or `Write`. */
export function coversAll(rule: Rule, kind: "run" | Access): boolean {
  return rule.kind === "tool" && rule.covers.includes(kind);
}
