import type { Role } from "../../model/effect";
import type { Meaning } from "./meanings";

/** What a command's output is known to be. None of these can be taken for an option. */
export const OUTPUTS = ["revision", "number", "path", "repository", "temporary"] as const;

export type Output = (typeof OUTPUTS)[number];

/** `getopt` reads `-o=x` as the value `=x`. `pflag` drops the `=`, has no abbreviations, and takes `--flag=false`. */
export const GRAMMARS = ["getopt", "pflag"] as const;

/** A path from some folder of the project. A built-in spec may say which of its texts matter. */
export type ProjectFile = string | { readonly file: string; matters(text: string): boolean };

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
  /** It sends a package, an image, a release or a site to where others get it from, or changes one there. */
  readonly publishes?: boolean;
  /** Project files that can make it run code or write. Where one is present, it and its subcommands are `foreign`. */
  readonly loads?: readonly ProjectFile[];
  /** For the whole program. Left out: `getopt`, but a path in `-o=x` counts both ways. */
  readonly grammar?: (typeof GRAMMARS)[number];
}

export type Override = Pick<Spec, "is" | "operands" | "prints" | "publishes">;

/** Keyed by program name, with aliases after bars. */
export type Specs = Readonly<Record<string, Spec>>;
