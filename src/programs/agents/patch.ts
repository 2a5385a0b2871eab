import { flatten, HOLE_MARK, literal } from "../../model/word";
import { extended, unknown } from "../spec/actions";
import type { Action, Recogniser } from "../spec/invocation";
import { contentOf } from "../spec/paths";

/** Codex also takes an indented header for one, and counts U+0085 as a blank. */
const HEADER = /^[\s\x85]*\*\*\* (?:(?:Add|Update|Delete) File|Move to):(.*)$/s;

/** Every file that a patch in the `*** Begin Patch` format adds, changes, deletes or moves to. */
export function patchedFiles(patch: string): string[] {
  return patch
    .split("\n")
    .flatMap((line) => /[^\s\x85](?:.*[^\s\x85])?/s.exec(HEADER.exec(line)?.[1] ?? "")?.[0] ?? []);
}

/** The program that Codex puts on its shell's PATH. The patch is its operand, or its input. */
export const recogniseApplyPatch: Recogniser = (base, { operands }, runContext) => {
  const text = flatten(operands[0] ?? contentOf(literal("-"), runContext) ?? [HOLE_MARK]);
  const writes = patchedFiles(text)
    .filter((name) => !name.includes(HOLE_MARK))
    .map((name): Action => ({ kind: "write", path: literal(name) }));
  const lost = text.includes(HOLE_MARK) ? [unknown("the patch is only known at run time")] : [];
  return extended(base, [...writes, ...lost]);
};
