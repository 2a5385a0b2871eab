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
  /** From the program on. */
  readonly words: readonly string[];
  /** The `NAME=glob` words before the program. */
  readonly variables: ReadonlyMap<string, string>;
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
  const entries = splitWords(stem);
  const all = entries.flatMap((entry) => (typeof entry === "string" ? entry : "pattern" in entry ? entry.pattern : []));
  const start = Math.max(
    all.findIndex((word) => !/^\w+=/.test(word)),
    0,
  );
  const words = all.slice(start);
  const first = /^[\w./+@-]+(?= |$)/.exec(start === 0 ? stem : words.join(" "))?.[0];
  return {
    stem,
    isPrefix,
    program: first && baseName(first),
    words,
    variables: new Map(all.slice(0, start).map((word) => word.split(/=(.*)/s) as [string, string])),
    hasOperators: all.length < entries.length || all.length === 0,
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

/** The name by which a deny knows a program: macOS runs `Git` as git, and WSL runs `git.exe`. */
export function foldProgram(name: string): string {
  return name.toLowerCase().replace(/\.(exe|cmd|bat)$/, "");
}
