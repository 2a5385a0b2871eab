import { parse } from "shell-quote";
import { baseName } from "../../model/path";
import { matchesWildcard } from "../../model/wildcard";

/** Text as Claude Code's rules match it: with `*` for anything, and perhaps open to further words. */
export interface Stem {
  /** Without a final `:*` or ` *`. */
  readonly stem: string;
  /** Any arguments may follow. */
  readonly isPrefix: boolean;
}

/** The text of a `Bash(…)` rule. */
export interface CommandPattern extends Stem {
  /** The base name of its first word, if that is plain. */
  readonly program: string | undefined;
  readonly words: readonly string[];
  /** It has a pipe, a redirection or the like, so it speaks of text and not of one command. */
  readonly hasOperators: boolean;
  /** It is also matched against the whole call's text, as `Bash(curl * | sh)` and `Bash(*DROP TABLE*)` must be. */
  readonly matchesCallText: boolean;
}

export function stemOf(specifier: string): Stem {
  const isPrefix = specifier.endsWith(":*") || specifier.endsWith(" *");
  return { stem: isPrefix ? specifier.slice(0, -2).trimEnd() : specifier, isPrefix };
}

export function commandPattern(specifier: string): CommandPattern {
  const { stem, isPrefix } = stemOf(specifier);
  const first = /^[\w./+@-]+(?= |$)/.exec(stem)?.[0];
  const entries = splitWords(stem);
  const words = entries.flatMap((entry) =>
    typeof entry === "string" ? entry : "pattern" in entry ? entry.pattern : [],
  );
  return {
    stem,
    isPrefix,
    program: first && baseName(first),
    words,
    hasOperators: words.length < entries.length || words.length === 0,
    matchesCallText: /^\*|[|;&<>]/.test(specifier),
  };
}

function splitWords(text: string): ReturnType<typeof parse<string>> {
  try {
    return parse(text, (name) => `$${name}`);
  } catch {
    // `${}` is no command line, but it is still text to match.
    return [];
  }
}

export function matchesStem({ stem, isPrefix }: Stem, text: string): boolean {
  return matchesWildcard(stem, text) || (isPrefix && matchesWildcard(`${stem} *`, text));
}
