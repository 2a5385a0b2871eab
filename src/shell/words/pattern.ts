import { textOf } from "../../model/word";
import type { Segment } from "./segment";

/** A shell pattern, in which a backslash marks a character that was quoted. */
export type Pattern = string;

const CLASSES: Readonly<Record<string, string>> = {
  alnum: "A-Za-z0-9",
  alpha: "A-Za-z",
  digit: "0-9",
  lower: "a-z",
  upper: "A-Z",
  space: "\\s",
  blank: " \\t",
};

const TOKENS = /\\.|\*+|\?|\[[!^]?\]?(?:\[:\w+:\]|\\.|[^\]\\]){0,200}\]|./gs;

export function protect(text: string): Pattern {
  return text.replace(/[\\*?[\]]/g, "\\$&");
}

export function unprotect(pattern: Pattern): string {
  return pattern.replace(/\\(.)/gs, "$1");
}

export function isWild(pattern: Pattern): boolean {
  return /[*?[]/.test(pattern) && tokensOf(pattern).some(isWildToken);
}

export function tokensOf(pattern: Pattern): string[] {
  return pattern.match(TOKENS) ?? [];
}

export function isWildToken(token: string): boolean {
  return token[0] === "*" || token === "?" || (token[0] === "[" && token.length > 2);
}

/** The pattern that segments spell, if none of them has a hole. */
export function patternOf(segments: readonly Segment[]): Pattern | undefined {
  let pattern = "";
  for (const segment of segments) {
    const text =
      segment.kind === "bare" ? segment.text : segment.values.length > 1 ? undefined : textOf(segment.values[0] ?? []);
    if (text === undefined) return undefined;
    pattern += segment.kind === "quoted" ? protect(text) : text;
  }
  return pattern;
}

/** Beyond ASCII, and in brackets, what matches depends on the locale. */
export function isSureToCompare(pattern: Pattern, text: string): boolean {
  return !/[[~]/.test(pattern) && !/[^\t\n -~]/.test(pattern + text);
}

/** Gives nothing where the answer is not known. */
export function surelyMatches(pattern: Pattern | undefined, text: string | undefined): boolean | undefined {
  if (pattern === undefined || text === undefined || !isSureToCompare(pattern, text)) return undefined;
  return matcherOf(pattern)(text);
}

/** Gives a test of whole strings. It never backtracks past the last star, so `*a*a*a*b` stays quick. */
export function matcherOf(pattern: Pattern): (text: string) => boolean {
  const tests = tokensOf(pattern).map(characterTest);
  return (text) => {
    let [at, next, star, resume] = [0, 0, -1, 0];
    while (at < text.length) {
      const test = tests[next];
      if (test === "star") [star, resume] = [next++, at];
      else if (test?.(text.charAt(at))) [at, next] = [at + 1, next + 1];
      else if (star < 0) return false;
      else [at, next] = [++resume, star + 1];
    }
    return tests.slice(next).every((test) => test === "star");
  };
}

function characterTest(token: string): "star" | ((character: string) => boolean) {
  if (token[0] === "*") return "star";
  if (token === "?") return () => true;
  if (!isWildToken(token)) return (character) => character === token.at(-1);
  const body = token
    .slice(1, -1)
    .replace(/^!/, "^")
    .replace(/\[:(\w+):\]|\\(.)|[[\]]/gs, (all, name?: string, escaped?: string) =>
      name ? (CLASSES[name] ?? "\\s\\S") : /\w/.test(escaped ?? "") ? (escaped ?? "") : `\\${escaped ?? all}`,
    );
  try {
    const set = new RegExp(`[${body}]`);
    return (character) => set.test(character);
  } catch {
    // A backward range such as `[z-a]` matches nothing.
    return () => false;
  }
}
