import { type Stem, stemOf } from "../command/pattern";

/** What stands in the parentheses of `Agent(…)`, `Skill(…)` and the like. */
export interface SubjectPattern extends Stem {
  /** With its final `:*`, since a plugin's skills are named `plugin:skill`. */
  readonly whole: string;
}

/** The host finds an agent or a skill whatever its case, and with a leading slash. */
export function tidySubject(text: string): string {
  return text.trim().replace(/^\//, "").toLowerCase();
}

export function subjectPattern(specifier: string): SubjectPattern {
  const { stem, isPrefix } = stemOf(specifier);
  return { stem: tidySubject(stem), isPrefix, whole: tidySubject(specifier) };
}

export function domainPattern(domain: string): string {
  return domain.includes("*") ? domain.toLowerCase() : (hostOf(domain) ?? domain);
}

/** The host of a URL, which may lack its scheme. */
export function hostOf(url: string): string | undefined {
  const whole = /^\s*[a-z][a-z+.-]*:[/\\]/i.test(url) ? url : `https://${url}`;
  return URL.canParse(whole) ? new URL(whole).hostname.replace(/\.$/, "") : undefined;
}
