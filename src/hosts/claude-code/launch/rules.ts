import { printable } from "../../../model/printable";
import type { Stage } from "../../../policy/policy";
import { isUnqualified, type Rule } from "../../../rules/rule";

/** Where our path rules are anchored, and where Claude Code anchors those of its flags. */
export interface Anchors {
  readonly root: string;
  readonly cwd: string;
}

/** Claude Code accepts a specifier on other tools, such as `Write(path)`, and never consults it. */
const SCOPED_NATIVELY: ReadonlySet<string> = new Set([
  "Bash",
  "PowerShell",
  "Read",
  "Edit",
  "WebFetch",
  "Agent",
  "Skill",
]);

/**
 * The flags' splitter does not count parentheses: after the first `)`, a space or a comma starts a new rule, so
 * `Bash(echo "(a) Write b")` names the Write tool. A backslash escapes there, too.
 */
const BREAKS_THE_LIST = /[()\\]/;

/** We match `gh api METHOD endpoint`. As raw text, such a rule misses, or lets an appended `-X DELETE` ride along. */
const CANONICAL_FORM = /^gh\s+api\s+(?!\*$)/;

/** `~/x`, `//x`, and a bare name or `**` pattern, which matches at any depth. */
const NEEDS_NO_ANCHOR = /^(?:~\/|\/\/|\*\*\/|[^/]+\/?$)/;

function isPathReadAlike(path: string, rule: Rule, { root, cwd }: Anchors): boolean {
  return NEEDS_NO_ANCHOR.test(path) || cwd === (path.startsWith("/") ? (rule.source.anchor ?? root) : root);
}

/** The client knows no exception, condition or variable, and none of our own kinds of rule. */
function isReadAlike(rule: Rule, anchors: Anchors): boolean {
  if (!isUnqualified(rule) || printable(rule.text) !== rule.text) return false;
  if (!("specifier" in rule)) return rule.kind === "tool";
  const { tool, specifier } = rule;
  if (!SCOPED_NATIVELY.has(tool) || BREAKS_THE_LIST.test(specifier)) return false;
  if (rule.kind === "path") return isPathReadAlike(specifier, rule, anchors);
  return rule.kind !== "command" || (rule.pattern.variables.size === 0 && !CANONICAL_FORM.test(specifier));
}

/** The rules that Claude Code's flags read as we do, in order and once each. The hook alone enforces the others. */
export function nativeRules(rules: readonly Rule[], anchors: Anchors): string[] {
  const texts = rules
    .filter((rule) => isReadAlike(rule, anchors))
    .map((rule) => rule.text.replace(/^[^(]+/, () => rule.tool));
  return [...new Set(texts)];
}

/** A stage's deny rules, less those that would stop more in the client than the stage does. */
export function deniesNoStricter(stage: Stage, hasSandbox: boolean): Rule[] {
  return stage.deny.filter(({ kind, tool, source }) => {
    // A bundled rule lets `--help` and `--dry-run` pass. Under default deny nothing grants those anyway.
    if (kind === "command") return source.dialect !== "bundled" || stage.default === "deny";
    const closesScratch = kind === "tool" && source.file === "built-in" && /Edit$|^Write$/.test(tool);
    return !(hasSandbox && closesScratch);
  });
}
