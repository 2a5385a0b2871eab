import type { Reading, Role, Sweep } from "../../model/effect";
import type { Files } from "../../model/files";
import type { Word } from "../../model/word";
import type { Parsed } from "./argv";
import type { Output, Spec } from "./format";

/** Where a script's text stands in the repository. */
export interface ScriptPlace {
  readonly file: string;
  readonly line: number;
}

interface Inner {
  /** How messages name the wrapper. Left out: the program and its subcommands. */
  readonly via?: string;
  /** The argument that holds or names the inner command. An allow rule that spells it out reaches inside. */
  readonly word?: Word;
  /** The folder that it runs in, if not the program's own. */
  readonly cwd?: Word;
  /** It runs on another machine or in a container, so its paths are not ours. */
  readonly remote?: boolean;
  /** It reads the program's own input. Left out: yes for `command`, `shell` and `script`. */
  readonly keepsInput?: boolean;
}

/** One thing that a program does. Paths are as given; `chdir`, `env` and `unset` bear on the actions after them. */
export type Action =
  | { readonly kind: "read"; readonly path: Word; readonly unsure?: boolean; readonly sweep?: Sweep }
  | {
      readonly kind: "write";
      readonly path: Word;
      /** Everything beneath it changes too. */
      readonly tree?: boolean;
      /** It acts on a symlink itself, not on its target, as `rm` and `mv` do. */
      readonly entry?: boolean;
      /** What the path holds afterwards, so that later clauses of the call see it. */
      readonly becomes?:
        | { readonly copyOf: Word }
        | { readonly linkTo: Word }
        | { readonly input: "replace" | "append" };
    }
  | { readonly kind: "push"; readonly branch: Word; readonly deletes: boolean }
  /** `plain`: a fetch that sends nothing of the user's. */
  | { readonly kind: "network"; readonly host: Word; readonly plain: boolean }
  /** The repository of `folder`, or of the program's own, is on this branch afterwards. Empty: on none. `isSure`: nothing on the disk makes it fail. */
  | { readonly kind: "switch"; readonly branch: Word; readonly folder?: Word; readonly isSure?: boolean }
  | { readonly kind: "chdir"; readonly path: Word }
  | { readonly kind: "env"; readonly name: string; readonly value: Word }
  /** `*` clears the whole environment. */
  | { readonly kind: "unset"; readonly name: string }
  | (Inner & { readonly kind: "command"; readonly argv: readonly Word[] })
  /** Shell text, with `$0`, `$1`… as `args`. With a `place` it is a script of the repository: deny rules only. */
  | (Inner & {
      readonly kind: "shell";
      readonly text: Word;
      readonly args?: readonly Word[];
      readonly place?: ScriptPlace;
    })
  /** A file that a shell runs, with `$1`… as `args`. It is followed for deny rules only. */
  | (Inner & { readonly kind: "script"; readonly path: Word; readonly args: readonly Word[] })
  /** Inline code in a language that we never interpret. */
  | { readonly kind: "code"; readonly text: Word }
  /** Sets a fact that later clauses of the call can `recall`: `git config alias.x push && git x`. */
  | { readonly kind: "note"; readonly key: string; readonly value: Word }
  | { readonly kind: "unknown"; readonly reason: string };

/** All that one command line does, short of what its inner commands do. */
export interface Invocation {
  readonly role: Role;
  readonly reading: Reading;
  readonly actions: readonly Action[];
  readonly prints?: Output;
  /** All that it prints, where that is known. */
  readonly printsText?: Word;
  readonly publishes?: boolean;
  /** It only shows its help, or what it would do. */
  readonly rehearses?: boolean;
  /** It does nothing but its actions, so grants of its pushes and hosts cover it. */
  readonly onlyActs?: boolean;
  /** What a cloud tool's verb does: `read`, `secret`, `change` or `local`. */
  readonly access?: Word;
  /** The context, profile, workspace or namespace that it acts on. */
  readonly targets?: readonly Word[];
  /** Command lines that this one amounts to, for deny rules. */
  readonly equivalents?: readonly (readonly Word[])[];
  /** The only form that allow rules may match. It must follow from the arguments alone: rules get one too. */
  readonly canonical?: readonly Word[];
}

/** What a recogniser may ask about where and how the command runs. */
export interface RunContext {
  /** Shows files that earlier clauses of the call wrote, too. */
  readonly files: Files;
  /** Absent when a `cd` lost track of it, or on another machine. */
  readonly cwd: string | undefined;
  readonly home: string;
  /** What the command reads on stdin, when that is known text or a file. */
  readonly input: { readonly text: Word } | { readonly file: Word } | undefined;
  /** Its stdin is a pipe or a file, known or not. */
  readonly isPiped?: boolean;
  /** An environment variable: as the call set it, else as the hook inherited it. */
  variable(name: string): Word | undefined;
  /** The branch that the repository of a folder is on by now. */
  branch?(folder: string): Word | undefined;
  recall(key: string): Word | undefined;
}

/**
 * Code for what data cannot say: sed's and awk's programs, find's expression, git's aliases. It gets what the spec
 * alone gives, and returns the whole truth.
 */
export type Recogniser = (base: Invocation, parsed: Parsed, runContext: RunContext) => Invocation;

/** Built-in specs may name a recogniser. Those of a command and its subcommands all run, innermost first. */
export interface BuiltInSpec extends Spec {
  readonly recognise?: Recogniser;
  readonly subcommands?: Readonly<Record<string, BuiltInSpec>>;
  /** Its options end at the first operand or subcommand: `git log -C` is not `git -C`. */
  readonly optionsFirst?: boolean;
  /** Options after which the words are no longer its own: `python -m`, `fd -x`, `env -S`. They are `Parsed.rest`. */
  readonly stopsAt?: readonly string[];
  /** A package manager's commands that add, remove or alter an installed package. Listed subcommands need no aliases. */
  readonly packageVerbs?: readonly string[];
  /** Rewrites an irregular command line into one that the argv reader can read: `tar xf a` is `tar -x -f a`. */
  readonly respell?: (argv: readonly Word[]) => readonly Word[];
}

export type BuiltInSpecs = Readonly<Record<string, BuiltInSpec>>;
