import { showWord, type Word } from "./word";

/**
 * - `plumbing` only arranges other commands, and needs no grant.
 * - `reader` and `writer` do nothing but the effects listed beside them.
 * - `foreign` is everything else: a rule or the default decides.
 */
export type Role = "plumbing" | "reader" | "writer" | "foreign";

export interface Option {
  /** Every spelling of it: `-f`, `--force`. */
  readonly names: readonly string[];
  readonly value?: Word;
  /** It stood before a subcommand, as in `git -C dir push`. */
  readonly global?: boolean;
}

export interface Positional {
  readonly word: Word;
  /** `option-value` follows an option that we do not know, so it may belong to that option. */
  readonly place: "subcommand" | "operand" | "unsure" | "option-value";
}

/** A command with its spelling removed, which is what deny rules compare. */
export interface Reading {
  /** The base name. */
  readonly program: Word;
  readonly options: readonly Option[];
  readonly positionals: readonly Positional[];
}

/** A command that led to an effect: `xargs`, `bash -c`, `npm run`. */
export interface Wrapper {
  readonly name: string;
  readonly run?: RunEffect;
  /** The wrapper's own word that holds the script or names it. An allow rule that spells it out reaches inside. */
  readonly word?: Word;
  /** It runs a script of the repository, which is followed for deny rules only. */
  readonly follows?: boolean;
}

/** What a command runs under, after all that the call did before it. A value that cannot be known has a hole. */
export interface CommandState {
  readonly cwd: Word;
  /** Nothing if it is unset. */
  variable(name: string): Word | undefined;
  /** Nothing outside a repository, or on a detached HEAD. */
  branch(): Word | undefined;
}

export interface Origin {
  /** The simple command as it was written, or the tool call. */
  readonly clause: string;
  /** Outermost first. */
  readonly via: readonly Wrapper[];
  readonly script?: { readonly file: string; readonly line: number };
  /** Deny and ask rules see the effect, but it needs no grant: its wrapper does. */
  readonly denyOnly?: boolean;
  /** Each state that it may run under. Absent for a tool that is no shell. */
  readonly states?: readonly CommandState[];
  /** Where the outermost simple command stands in the call's text. */
  readonly span?: { readonly start: number; readonly end: number };
}

export interface RunEffect {
  readonly kind: "run";
  readonly origin: Origin;
  readonly argv: readonly Word[];
  readonly role: Role;
  readonly reading: Reading;
  /** Other commands that this one amounts to, for deny rules: `git push origin +a` is `git push --force`. */
  readonly equivalents: readonly Reading[];
  /** The only form that allow rules may match, where raw text would be unsafe: `gh api METHOD endpoint`. */
  readonly canonical?: readonly Word[];
  /** The variables that the call sets or unsets for it; `*` after `env -i`. */
  readonly variables: readonly string[];
  /** Runs of words in which a rule's words count as evidence: a foreign program's arguments, or inline code. */
  readonly hints: readonly (readonly string[])[];
  /** The inline code that the program is handed, in an argument or on stdin. Each hole is a `HOLE_MARK`. */
  readonly code?: readonly string[];
  /** It does nothing but these, so rules that grant them all grant it. */
  readonly amountsTo?: readonly (PushEffect | NetworkEffect)[];
  /** It releases something to others: a package, a merge, a site. */
  readonly publishes?: boolean;
  /** It only shows what it would do: `--help`, `--dry-run`. */
  readonly rehearses?: boolean;
  /** What a cloud tool's verb does: `read`, `secret`, `change` or `local`. */
  readonly access?: Word;
  /** The context, profile, workspace or namespace that it acts on. */
  readonly targets?: readonly Word[];
}

/** Which files beneath a folder a search or a copy opens. */
export interface Sweep {
  /** Globs. None means every file. */
  readonly include: readonly string[];
  readonly exclude: readonly string[];
  readonly skipsIgnored: boolean;
  readonly skipsHidden: boolean;
  readonly followsLinks?: boolean;
  /** `exclude` leaves out files only, so a folder of that name is still searched. */
  readonly entersExcluded?: boolean;
  /** Ignored and hidden files are skipped even if `include` names them. */
  readonly skipsFirst?: boolean;
  /** A file that git tracks is read even if it is ignored. */
  readonly seesTracked?: boolean;
  /** The narrowing option must come after the other arguments. */
  readonly narrowsLast?: boolean;
  /** The option that leaves a file out, with `{}` for its name: `--exclude={}`. */
  readonly narrowing?: string;
}

export interface PathEffect {
  readonly kind: "read" | "write";
  readonly origin: Origin;
  /** As spelled, made absolute. It starts with a hole when its folder is unknown. */
  readonly path: Word;
  /** The same with symlinks resolved, as far as its first hole. */
  readonly real: Word;
  /** Everything beneath the path changes too. */
  readonly tree: boolean;
  /** The file tool that does it; absent for a shell command. */
  readonly tool?: string;
  /** The program that does it; absent for a file tool or a redirection. */
  readonly program?: string;
  /** It reads the files beneath the path. */
  readonly sweep?: Sweep;
  /** Absolute paths that the holes are known to give, too many to be effects of their own: the items of a long loop. */
  readonly guesses?: readonly string[];
  /** The path is only named, in inline code or as a word that may not be a file. It is evidence for a path rule alone. */
  readonly mentioned?: boolean;
  /** The mention stands in a call that plainly changes it: `open("a", "w")`. */
  readonly isPlainChange?: boolean;
  /** It is, or lies in, what mktemp made in this call. That needs no grant, and only a rule with a path sees it. */
  readonly temporary?: boolean;
}

/** A remote branch is updated or deleted. It needs no grant of its own: the command that does it does. */
export interface PushEffect {
  readonly kind: "push";
  readonly origin: Origin;
  readonly branch: Word;
  readonly deletes: boolean;
}

/** A host is reached. It needs no grant of its own either. */
export interface NetworkEffect {
  readonly kind: "network";
  readonly origin: Origin;
  readonly host: Word;
  /** A fetch that sends nothing of the user's. */
  readonly plain: boolean;
}

export interface ToolEffect {
  readonly kind: "tool";
  readonly origin: Origin;
  readonly name: string;
  /** What a rule's parentheses are compared with: a URL, an agent type, a skill. */
  readonly subject?: string;
  /** For a shell tool: the command and its pipelines as text, for rules such as `Bash(curl * | sh)`. */
  readonly texts?: readonly string[];
}

export interface UnknownEffect {
  readonly kind: "unknown";
  readonly origin: Origin;
  /** Why track was lost, as a clause: "`$X` is only known at run time". */
  readonly reason: string;
  /** The cause is a variable that the call hands to a program. An allow rule may vouch for it. */
  readonly variable?: { readonly name: string; readonly value: Word; readonly run: RunEffect };
}

export type Effect = RunEffect | PathEffect | PushEffect | NetworkEffect | ToolEffect | UnknownEffect;

/** A program and its subcommands: `git stash list`. */
export function commandName({ program, positionals }: Reading): string {
  const subcommands = positionals.filter(({ place }) => place === "subcommand").map(({ word }) => word);
  return [program, ...subcommands].map(showWord).join(" ");
}
