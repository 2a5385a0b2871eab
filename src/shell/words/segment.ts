import { joinAll, type Word } from "../../model/word";
import { asOne } from "./values";

/** A stretch of a word after its expansions have run, and before braces, splitting and globs. */
export type Segment =
  /** Unquoted source text, where braces, a tilde and globs are live. */
  | { readonly kind: "bare"; readonly text: string }
  | {
      /** An `unquoted` value is split and globbed. */
      readonly kind: "quoted" | "unquoted";
      /** One word, or one for each element of `"$@"`. */
      readonly values: readonly Word[];
      /** What zsh makes of it, where that differs: it splits no variable, and counts elements from 1. */
      readonly inZsh?: readonly Word[];
      /** Written as `$name`, so text that braces put after it lengthens the name. */
      readonly openName?: boolean;
    };

export function quoted(word: Word): Segment {
  return { kind: "quoted", values: [word] };
}

/** The segments as one value, as in an assignment or a heredoc. */
export function flat(segments: readonly Segment[]): Word {
  return asOne(
    joinAll(segments.map((segment) => (segment.kind === "bare" ? segment.text : joinAll(segment.values, " ")))),
  );
}
