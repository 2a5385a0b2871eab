import { maySpill } from "../../model/word";
import { hasOption } from "../spec/argv";
import type { Recogniser } from "../spec/invocation";

/**
 * git refuses `--list` or `--get` beside an option that changes something. So one last word of unknown value is safe:
 * `git tag --list "$pattern"` either lists or fails.
 */
export const listsOrFails: Recogniser = (base, parsed) => {
  const { argv, operands, doubtful, unlisted, options } = parsed;
  const isPlain = unlisted.length === 0 && options.every(({ meaning }) => meaning !== "foreign");
  const isLastWord = operands.length === 1 && doubtful.every((word) => word === argv.at(-1) && !maySpill(word));
  const reads = hasOption(parsed, "--list", "--get", "--get-all", "--get-regexp");
  return parsed.specs.length === 2 && reads && isPlain && isLastWord ? { ...base, role: "reader" } : base;
};

/** With three commits merge-tree only prints. With two it stores the merged tree. */
export const recogniseMergeTree: Recogniser = (base, { operands, options, doubtful }) =>
  operands.length === 3 &&
  doubtful.length === 0 &&
  options.every(({ global, names }) => global || names.includes("--trivial-merge"))
    ? { ...base, role: "reader" }
    : base;
