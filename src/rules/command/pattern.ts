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
  /** The same, as a deny compares it. */
  readonly foldedProgram: string | undefined;
  /** From the program on. */
  readonly words: readonly string[];
  /** The `NAME=glob` words before the program. */
  readonly variables: ReadonlyMap<string, string>;
  /** It has a pipe, a redirection or the like, so it speaks of text and not of one command. */
  readonly hasOperators: boolean;
  /** It is also matched against the whole call's text, as `Bash(curl * | sh)` and `Bash(*DROP TABLE*)` must be. */
  readonly matchesCallText: boolean;
}

const ASSIGNMENT = /^\w+=/;

export function stemOf(specifier: string): Stem {
  const isPrefix = specifier.endsWith(":*") || specifier.endsWith(" *");
  return { stem: isPrefix ? specifier.slice(0, -2).trimEnd() : specifier, isPrefix };
}

export function commandPattern(specifier: string): CommandPattern {
  return new LazyPattern(specifier);
}

type Split = Pick<CommandPattern, "words" | "variables" | "hasOperators">;

/** Most rules are dismissed by their program, so the words are split when they are first asked for. */
class LazyPattern implements CommandPattern {
  readonly stem: string;
  readonly isPrefix: boolean;
  readonly program: string | undefined;
  readonly foldedProgram: string | undefined;
  readonly matchesCallText: boolean;
  private split?: Split;

  constructor(specifier: string) {
    const { stem, isPrefix } = stemOf(specifier);
    this.stem = stem;
    this.isPrefix = isPrefix;
    const first = /^[\w./+@-]+(?= |$)/.exec(ASSIGNMENT.test(stem) ? this.words.join(" ") : stem)?.[0];
    this.program = first && baseName(first);
    this.foldedProgram = this.program && foldProgram(this.program);
    this.matchesCallText = /^\*|[|;&<>]/.test(specifier);
  }

  get words(): Split["words"] {
    return this.parts().words;
  }

  get variables(): Split["variables"] {
    return this.parts().variables;
  }

  get hasOperators(): boolean {
    return this.parts().hasOperators;
  }

  private parts(): Split {
    this.split ??= splitCommand(this.stem);
    return this.split;
  }
}

function splitCommand(stem: string): Split {
  const entries = splitWords(stem);
  const all = entries.flatMap((entry) => (typeof entry === "string" ? entry : "pattern" in entry ? entry.pattern : []));
  const program = all.findIndex((word) => !ASSIGNMENT.test(word));
  const start = Math.max(program, 0);
  return {
    words: all.slice(start),
    variables: new Map(all.slice(0, start).map((word) => word.split(/=(.*)/s) as [string, string])),
    hasOperators: all.length < entries.length || all.length === 0,
  };
}

/** The same rule with other words. */
export function withWords(pattern: CommandPattern, words: readonly string[]): CommandPattern {
  const { stem, isPrefix, program, foldedProgram, variables, hasOperators, matchesCallText } = pattern;
  return { stem, isPrefix, program, foldedProgram, words, variables, hasOperators, matchesCallText };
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
  if (stem[0] !== "*" && stem[0] !== text[0] && stem !== "") return false;
  if (!text.startsWith(stem) && !stem.includes("*")) return false;
  return matchesWildcard(stem, text) || (isPrefix && matchesWildcard(`${stem} *`, text));
}

/** The name by which a deny knows a program: macOS runs `Git` as git, and WSL runs `git.exe`. */
export function foldProgram(name: string): string {
  const lower = name.toLowerCase();
  return lower.includes(".") ? lower.replace(/\.(exe|cmd|bat)$/, "") : lower;
}
