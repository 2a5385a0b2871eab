import type { Rule } from "../../rules/rule";

type LintKind =
  | "unknown-tool"
  | "malformed"
  | "exact-command"
  | "root-relative-path"
  | "shadowed"
  | "no-effect"
  | "near-name"
  | "wide-grant"
  | "not-read-only"
  | "unanswerable-ask";

export interface LintFinding {
  readonly rule?: Rule;
  readonly stage?: string;
  readonly kind: LintKind;
  readonly message: string;
  readonly fix: string;
}
