import type { Reading } from "../model/effect";
import { baseName } from "../model/path";
import { literal, textOf, type Word } from "../model/word";
import { readingOf } from "../programs/invoke";

/** Rules seldom name `cd` or `echo`, so their arguments are read only if one does. */
export class LazyReading implements Reading {
  readonly program: Word;
  private whole: Reading | undefined;

  constructor(private readonly argv: readonly Word[]) {
    this.program = literal(baseName(textOf(argv[0]) ?? ""));
  }

  get options(): Reading["options"] {
    return this.read().options;
  }

  get positionals(): Reading["positionals"] {
    return this.read().positionals;
  }

  private read(): Reading {
    this.whole ??= readingOf(this.argv);
    return this.whole;
  }
}
