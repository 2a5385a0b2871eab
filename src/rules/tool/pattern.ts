import { type Stem, stemOf } from "../command/pattern";

/** What stands in the parentheses of `Agent(…)`, `Skill(…)` and the like. */
export interface SubjectPattern extends Stem {
  /** With its final `:*`, since a plugin's skills are named `plugin:skill`. */
  readonly whole: string;
}

/** What the client finds an agent type by: `Code Writer` is `code-writer`. */
export function agentKey(name: string): string {
  return name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s_\p{Pd}]/gu, "");
}

/** The host finds an agent or a skill whatever its case, and with a leading slash. */
export function tidySubject(text: string, tool: string): string {
  const name = text.trim().replace(/^\//, "").normalize("NFKC").toLowerCase();
  return tool === "Agent" ? agentKey(name) : name;
}

export function subjectPattern(specifier: string, tool: string): SubjectPattern {
  // The dash of `Agent(test-*)` keeps `tester` out, so such a rule is compared as it is.
  const spelling = /[\s_-]\*|\*[\s_-]/.test(specifier) ? "" : tool;
  const { stem, isPrefix } = stemOf(specifier);
  return { stem: tidySubject(stem, spelling), isPrefix, whole: tidySubject(specifier, spelling) };
}

export function domainPattern(domain: string): string {
  return /[*{]/.test(domain) ? domain.toLowerCase().replace(/\.?(:\d+)?$/, "") : (hostOf(domain) ?? domain);
}

/** The host of a URL, which may lack its scheme. */
export function hostOf(url: string): string | undefined {
  const whole = /^\s*[a-z][a-z+.-]*:[/\\]/i.test(url) ? url : `https://${url}`;
  return URL.canParse(whole) ? new URL(whole).hostname.replace(/\.$/, "") : undefined;
}
