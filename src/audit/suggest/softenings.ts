// For calls that a limit refuses on purpose: the entry that would spare them. These are shown, never merged.

import type { Decision } from "../../judge/decision";
import { BUILT_IN } from "../../policy/file/built-in";
import type { MatchContext } from "../../rules/grade";
import { grantOf } from "../../rules/weigh";
import { needOf, ruleOf } from "./need";

export interface Softening {
  /** The layer that holds the limit: `stage "implement"`. */
  readonly layer: string;
  readonly limit: string;
  /** The key of the policy that takes the entry. */
  readonly key: "lift" | "only" | "except";
  readonly entry: string;
}

/** Nothing for a limit that the project's policy cannot soften, such as a package's or the client's own. */
export function softeningOf({ deciding }: Decision, context: MatchContext): Softening | undefined {
  const { rule, layer, effect, basis } = deciding ?? {};
  if (!rule || !layer || !effect || basis !== "rule" || effect.origin.denyOnly) return undefined;
  const isBuiltIn = rule.source.file === BUILT_IN;
  if (rule.source.dialect === "native" || (rule.source.shared && !isBuiltIn)) return undefined;
  const entry = ruleOf(needOf(effect, context)?.rule ?? "");
  if (!entry || !grantOf([entry], effect, context)) return undefined;
  const key = isBuiltIn ? "lift" : rule.isOnly ? "only" : "except";
  return { layer: layer.name, limit: rule.isOnly ? '"only"' : rule.text, key, entry: entry.text };
}
