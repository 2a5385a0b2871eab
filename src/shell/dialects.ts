import type { Command } from "unbash";
import type { Frame } from "./frame";

/**
 * The parser reads bash, but `sh` may be dash, which gives bash's own syntax other meanings: to it `[[ a > b ]]`
 * writes b, and the body of `function f {` runs at once.
 */
export function checkNotDash(syntax: string, frame: Frame): void {
  if (frame.dialect === "sh") frame.analysis.addUnknown(`sh may read ${syntax} differently from bash; use bash`, frame);
}

/** To dash, `a &>/dev/null b` is two commands. */
export function hasWordsAfterBothStreams({ suffix }: Command): boolean {
  const at = suffix.findIndex((item) => item.type === "Redirect" && item.operator.startsWith("&"));
  return at >= 0 && suffix.slice(at).some(({ type }) => type === "Word" || type === "Assignment");
}

export function dialectOf(program: string | undefined): Frame["dialect"] {
  return program === "zsh" ? "zsh" : program === "bash" ? "bash" : "sh";
}
