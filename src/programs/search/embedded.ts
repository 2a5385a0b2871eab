// What sed and awk share: a program that comes from an operand, from options or from files.
import { flatten, holesOf, joinAll, showWord, type Word } from "../../model/word";
import { unknown } from "../spec/actions";
import type { Action, RunContext } from "../spec/invocation";
import { contentOf } from "../spec/paths";

/** The actions of a program's inline pieces and files, by a scanner that takes `HOLE_MARK` for a number. */
export function programActions(
  inline: readonly Word[],
  files: readonly Word[],
  runContext: RunContext,
  scan: (text: string) => Action[],
): Action[] {
  const program = joinAll(inline, "\n");
  const open = holesOf(program).find(({ shape }) => shape !== "number");
  const found = scan(flatten(program));
  const fromInline = open
    ? [...found.filter(isKnown), unknown(`\`${showWord([open])}\` may add commands that write or run something`)]
    : found;
  // A program in a file is foreign, so it is its own affair wherever it cannot be read.
  const fromFiles = files.flatMap((file) => scan(flatten(contentOf(file, runContext) ?? [])).filter(isKnown));
  return [...fromInline, ...fromFiles];
}

function isKnown({ kind }: Action): boolean {
  return kind !== "unknown";
}
