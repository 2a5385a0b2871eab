import { parse } from "shell-quote";
import type { Reading } from "../../model/effect";
import { baseName } from "../../model/path";
import { matchesWildcard } from "../../model/wildcard";
import { literal } from "../../model/word";
import type { Rule } from "../../policy/policy";
import { invoke, readingOf } from "../../programs/invoke";
import { NOWHERE } from "../../programs/spec/nowhere";
import type { MatchContext } from "../grade";

/** The text of a `Bash(…)` rule, read as far as each match needs: most rules are dismissed by their first word. */
export class CommandPattern {
  /** Without a final `:*` or ` *`. */
  readonly stem: string;
  /** Any arguments may follow. */
  readonly isPrefix: boolean;
  readonly program: string | undefined;
  private split?: { readonly words: readonly string[]; readonly hasOperators: boolean };
  private read?: Reading;
  private canonical?: readonly string[];

  constructor(
    specifier: string,
    private readonly context: MatchContext,
  ) {
    this.stem = specifier.endsWith(":*") || specifier.endsWith(" *") ? specifier.slice(0, -2).trimEnd() : specifier;
    this.isPrefix = this.stem !== specifier;
    this.program = programOf({ specifier });
  }

  get words(): readonly string[] {
    return this.splitWords().words;
  }

  /** It has a pipe, a redirection or the like, so it speaks of text and not of one command. */
  get hasOperators(): boolean {
    return this.splitWords().hasOperators;
  }

  /** The rule read as a command line, by its program's spec. */
  get reading(): Reading {
    const { programs, machine } = this.context;
    const atHome = (word: string): string => word.replace(/^(~|\$HOME)(?=\/|$)/, () => machine.home);
    this.read ??= readingOf(this.words.map(atHome).map(literal), programs);
    return this.read;
  }

  /** Its words in the form that the program's spec gives to commands: `gh api repos/*` is `gh api GET repos/*`. */
  get canonicalWords(): readonly string[] {
    if (!this.canonical) {
      const { canonical } = invoke(this.words.map(literal), NOWHERE, this.context.programs);
      this.canonical = canonical?.map((word) => word.join("")) ?? this.words;
    }
    return this.canonical;
  }

  /** As Claude Code matches it. */
  matchesText(text: string): boolean {
    return matchesStem(this.stem, this.isPrefix, text);
  }

  private splitWords(): { readonly words: readonly string[]; readonly hasOperators: boolean } {
    if (this.split) return this.split;
    const entries = /^[\w ./+@=:,*~-]*$/.test(this.stem) ? this.stem.split(/ +/) : splitQuoted(this.stem);
    const words = entries.flatMap((entry) =>
      typeof entry === "string" ? entry : "pattern" in entry ? entry.pattern : [],
    );
    this.split = { words, hasOperators: words.length < entries.length || words.length === 0 };
    return this.split;
  }
}

const firstWords = new Map<string, string | undefined>();

/** The base name of a rule's first word, if that is plain. */
export function programOf({ specifier = "" }: Pick<Rule, "specifier">): string | undefined {
  if (!firstWords.has(specifier)) {
    const first = /^[\w./+@-]+(?= |:\*$|$)/.exec(specifier)?.[0];
    firstWords.set(specifier, first && baseName(first));
  }
  return firstWords.get(specifier);
}

function splitQuoted(text: string): ReturnType<typeof parse<string>> {
  try {
    return parse(text, (name) => `$${name}`);
  } catch {
    // `${}` is no command line, but it is still text to match.
    return [];
  }
}

export function matchesStem(stem: string, isPrefix: boolean, text: string): boolean {
  if (stem.includes("*")) return matchesWildcard(stem, text) || (isPrefix && matchesWildcard(`${stem} *`, text));
  return text.startsWith(stem) && (text.length === stem.length || (isPrefix && text[stem.length] === " "));
}

const patterns = new WeakMap<Rule, CommandPattern>();

export function commandPattern(rule: Rule, context: MatchContext): CommandPattern {
  let pattern = patterns.get(rule);
  if (!pattern) {
    pattern = new CommandPattern(rule.specifier ?? "*", context);
    patterns.set(rule, pattern);
  }
  return pattern;
}
