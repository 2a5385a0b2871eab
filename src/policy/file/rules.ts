import type { JsonPath } from "../../model/json";

import { mend } from "../../rules/mend";
import { parseRule, splitRules } from "../../rules/parse";
import { type Condition, isUnqualified, type Rule, type RuleSource, showRule } from "../../rules/rule";
import { BUILT_IN, isBundled } from "./built-in";
import { faultAt } from "./json-text";
import type { PolicyFile } from "./policy-file";
import { listed, type OneOrMany, type RuleEntry, type RuleJson, type WhenJson } from "./schema";

/** The rules at one key, in order. Throws on a malformed one. */
export function rulesAt(policyFile: PolicyFile, place: JsonPath, entries: OneOrMany<RuleEntry> | undefined): Rule[] {
  const { file, shared } = policyFile;
  const source: RuleSource = isBundled(file) ? { file, shared, dialect: "bundled" } : { file, shared };
  return listed(entries).flatMap((entry, index) => {
    const at = Array.isArray(entries) ? [...place, index] : place;
    const json: RuleJson = typeof entry === "string" ? { rule: entry } : entry;
    const except = json.except === undefined ? [] : rulesAt(policyFile, [...at, "except"], json.except);
    const when = json.when && conditionsAt(policyFile, [...at, "when"], json.when);
    const texts = listed(json.rule).flatMap(splitRules);
    // `"allow": ""` is an empty list, but an empty entry is a rule that went missing.
    return (texts.length === 0 && typeof entries !== "string" ? [""] : texts).flatMap((text) => {
      const rule = parseRule(text, source, json.reason);
      if ("problem" in rule) {
        throw faultAt(
          policyFile,
          at,
          `malformed rule ${JSON.stringify(text)}.`,
          `Mend the rule: ${sentence(rule.problem)}`,
        );
      }
      const meant = withMeaning(rule, place.at(-1) === "deny" || place.at(-1) === "ask");
      if (!except.length && !when?.length) return meant;
      return meant.map((each) => ({ ...each, ...(except.length && { except }), ...(when?.length && { when }) }));
    });
  });
}

/** A rule with a known slip stays, since it may mean just what it says, and the rule that was likely meant joins it. */
function withMeaning(rule: Rule, restricts: boolean): Rule[] {
  const mending = rule.source.dialect ? undefined : mend(rule);
  const meant = mending && (restricts || !mending.widens) ? mending.texts : [];
  const parsed = meant.map((text) => parseRule(text, rule.source, rule.reason));
  return [rule, ...parsed.flatMap((other) => ("problem" in other ? [] : [other]))];
}

function sentence(clause: string): string {
  return clause.endsWith("?") ? clause : `${clause}.`;
}

function conditionsAt(policyFile: PolicyFile, place: JsonPath, { env = {}, ...others }: WhenJson): Condition[] {
  const globsAt = (at: JsonPath, value: OneOrMany<string>): readonly string[] => {
    // A variable's value may hold a comma. Elsewhere it joins a list, as it does for rules.
    const globs = listed(value).flatMap((text) =>
      at[0] === "env" ? text : text.split(/\s*,\s*(?![^{]*\})/).filter(Boolean),
    );
    if (globs.length > 0) return at[0] === "branch" ? globs.map((glob) => glob.replace("refs/heads/", "")) : globs;
    throw faultAt(policyFile, [...place, ...at], "an empty list matches nothing.", "Add a glob, or remove the key.");
  };
  return [
    ...(["branch", "cwd", "access", "target"] as const).flatMap((key) =>
      others[key] === undefined ? [] : [{ subject: key, globs: globsAt([key], others[key]) }],
    ),
    ...Object.entries(env).map(
      ([name, value]): Condition => ({ subject: `$${name}`, globs: globsAt(["env", name], value) }),
    ),
  ];
}

/** How hard a rule is to get past: a built-in one can be lifted, and the repository's own can be vouched against. */
function firmness({ file, shared }: RuleSource): number {
  return shared ? 2 : file === BUILT_IN ? 0 : 1;
}

/** Each rule once, in its first place. A repeat keeps the firmer source, and may bring a nearer reason. */
export function distinct(rules: readonly Rule[]): Rule[] {
  const byText = new Map<string, Rule>();
  for (const rule of rules) {
    const text = isUnqualified(rule) ? rule.text : showRule(rule);
    const first = byText.get(text);
    if (first === rule) continue;
    const source = first && firmness(first.source) >= firmness(rule.source) ? first.source : rule.source;
    byText.set(text, first ? { ...rule, reason: rule.reason ?? first.reason, source } : rule);
  }
  return [...byText.values()];
}
