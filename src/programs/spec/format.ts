import type { Role } from "../../model/effect";

/** What a program does with an option's value or with an operand. docs/reference/program-specs.md describes each. */
export const MEANINGS = [
  "text",
  "read",
  "may-read",
  "write",
  "output",
  "write-tree",
  "write-inside",
  "remove",
  "chdir",
  "env",
  "unset",
  "command",
  "shell",
  "remote-command",
  "remote-shell",
  "script",
  "code",
  "foreign",
  "unknown",
] as const;

export type Meaning = (typeof MEANINGS)[number];

/** What a command's output is known to be. None of these can be taken for an option. */
export const OUTPUTS = ["revision", "number", "path", "repository", "temporary"] as const;

export type Output = (typeof OUTPUTS)[number];

export interface Spec {
  /** Left out: `foreign`. A subcommand does not inherit it. */
  readonly is?: Role;
  /**
   * Harmless options, apart by spaces, with their spellings apart by bars: `-n|--numeric-sort`. A final `=` takes a
   * value, `==` two, and `=?` only an attached one. `-NUM` stands for `-5`. `*` says that the program has no option
   * that writes, runs or reads, so unlisted ones are harmless too.
   */
  readonly ignore?: string;
  /** Options that matter, keyed as in `ignore`. One with no value gives its meaning to the current folder. */
  readonly options?: Readonly<Record<string, Meaning>>;
  /** Meanings in order: `text read...`. One may repeat (`...`). `command` and its kin take all that is left. */
  readonly operands?: string;
  /** Keyed by name, with aliases after bars. Options listed above a subcommand are also accepted after it. */
  readonly subcommands?: Readonly<Record<string, Spec>>;
  /**
   * Overrides, applied in order. A key is one or more conditions apart by spaces, which must all hold: an option
   * (`-l|--list`: any of them), or the number of operands (`0`, `2+`).
   */
  readonly when?: Readonly<Record<string, Override>>;
  readonly prints?: Output;
}

export type Override = Pick<Spec, "is" | "operands" | "prints">;

/** Keyed by program name, with aliases after bars. */
export type Specs = Readonly<Record<string, Spec>>;
