import type { Rule } from "../../../rules/rule";

/** Where our path rules are anchored, and where Claude Code anchors those of its flags. */
export interface Anchors {
  readonly root: string;
  readonly cwd: string;
}

type List = "allow" | "deny";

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
const BREAKS_THE_LIST = /[()\\\p{Cc}]/u;

/** We match `gh api METHOD endpoint`. As raw text, such a rule misses, or lets an appended `-X DELETE` ride along. */
const CANONICAL_FORM = /^gh\s+api\s+(?!\*$)/;

/** `~/x`, `//x`, and a bare name or `**` pattern, which matches at any depth. */
const NEEDS_NO_ANCHOR = /^(?:~\/|\/\/|\*\*\/|[^/]+\/?$)/;

/** As a deny rule, the client fires `docs/**` in a folder of that name at any depth. For us it starts at the root. */
const ONE_FOLDER = /^(?:\.\/)?[^/]+\/\*\*$/;

function isPathReadAlike(path: string, rule: Rule, list: List, { root, cwd }: Anchors): boolean {
  if (NEEDS_NO_ANCHOR.test(path)) return true;
  if (list === "deny" && ONE_FOLDER.test(path)) return false;
  return cwd === (path.startsWith("/") ? (rule.source.anchor ?? root) : root);
}

function isReadAlike(rule: Rule, list: List, anchors: Anchors): boolean {
  if (!("specifier" in rule)) return rule.kind === "tool";
  const { tool, specifier } = rule;
  if (!SCOPED_NATIVELY.has(tool) || BREAKS_THE_LIST.test(specifier)) return false;
  if (rule.kind === "path") return isPathReadAlike(specifier, rule, list, anchors);
  return !(tool === "Bash" && CANONICAL_FORM.test(specifier));
}

/** The rules that Claude Code's flags read as we do, in order and once each. The hook alone enforces the others. */
export function nativeRules(rules: readonly Rule[], list: List, anchors: Anchors): string[] {
  const texts = rules
    .filter((rule) => isReadAlike(rule, list, anchors))
    .map((rule) => rule.text.replace(/^[^(]+/, () => rule.tool));
  return [...new Set(texts)];
}
