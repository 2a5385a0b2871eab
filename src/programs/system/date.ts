import { prefixOf, textOf } from "../../model/word";
import { extended } from "../spec/actions";
import { hasOption, type Parsed } from "../spec/argv";
import type { Invocation } from "../spec/invocation";

/** Any operand but one `+FORMAT` sets the clock, unless BSD's -j says not to. */
export function recogniseDate(base: Invocation, parsed: Parsed): Invocation {
  const { operands } = parsed;
  if (!hasOption(parsed, "-j") && !operands.every((word, at) => at === 0 && prefixOf(word).startsWith("+"))) {
    return extended(base, [], "foreign");
  }
  const isNumber = base.role === "reader" && /^\+(%[sYmdHMSjN])+$/.test(textOf(operands.at(-1)) ?? "");
  return isNumber && parsed.doubtful.length === 0 ? { ...base, prints: "number" } : base;
}
