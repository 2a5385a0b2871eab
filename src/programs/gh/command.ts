import { UNKNOWN_BRANCH } from "../../git/refs";
import { dropPrefix, literal, maySpill, prefixOf, showWord, textOf } from "../../model/word";
import { leavesBranch } from "../git/branches";
import { pushesBranches } from "../git/push";
import { CURRENT_FOLDER, extended, inside, unknown } from "../spec/actions";
import { amountsTo, asForeign } from "../spec/amend";
import { hasOption, valuesOf } from "../spec/argv";
import type { Action, Recogniser } from "../spec/invocation";
import { printsField } from "./output";

/** `gh co` is an alias that every new install has. */
export const recogniseGh: Recogniser = (base, parsed, runContext) => {
  const { specs, operands } = parsed;
  const isCheckout = specs.length === 1 && textOf(operands[0]) === "co";
  return isCheckout ? amountsTo(leavesBranch(base, parsed, runContext), "gh pr checkout", operands.slice(1)) : base;
};

/** A hole is not taken to hide `--web`: at worst it opens a page. */
export const recogniseView: Recogniser = (base, parsed, runContext) =>
  hasOption(parsed, "--web") ? asForeign(base) : printsField(base, parsed, runContext);

export const downloadsHere: Recogniser = (base, parsed) => {
  const output = valuesOf(parsed, "--output").at(-1);
  if (hasOption(parsed, "--dir") || textOf(output) === "-") return base;
  return extended(base, [{ kind: "write", path: output ?? inside(CURRENT_FOLDER) }]);
};

const pushesCurrent = pushesBranches((_, current) => [current]);

export const createsRepository: Recogniser = (base, parsed, runContext) =>
  hasOption(parsed, "--push") ? pushesCurrent(base, parsed, runContext) : base;

const pushesNamed = pushesBranches((parsed) => [valuesOf(parsed, "--branch").at(-1) ?? UNKNOWN_BRANCH]);

/** With a repository named it updates a branch there. With none it only pulls. */
export const syncsRepository: Recogniser = (base, parsed, runContext) =>
  parsed.operands.length > 0 ? { ...pushesNamed(base, parsed, runContext), publishes: true } : base;

/** `-F name=@file` sends the file. */
export const sendsFields: Recogniser = (base, parsed) => {
  const files = valuesOf(parsed, "--field").flatMap((field) => {
    const start = /^[^=]*=@(?!-$)/.exec(prefixOf(field))?.[0];
    return start ? [dropPrefix(field, start.length)] : [];
  });
  return extended(
    base,
    files.map((path) => ({ kind: "read", path })),
  );
};

/** An asset may have a label: `dist/app.zip#The app`. */
export const uploadsFiles: Recogniser = (base) => {
  const withoutLabel = (action: Action): Action =>
    action.kind === "read" && prefixOf(action.path).includes("#")
      ? { ...action, path: literal(prefixOf(action.path).replace(/#.*/s, "")) }
      : action;
  return { ...base, actions: base.actions.flatMap((action) => [...new Set([action, withoutLabel(action)])]) };
};

/** Changing an old comment is not posting one, so a grant of `gh pr comment` does not cover it. */
export const recogniseComment: Recogniser = (base, parsed) => {
  const verb = hasOption(parsed, "--delete-last") ? "delete" : hasOption(parsed, "--edit-last") ? "edit" : undefined;
  if (!verb) {
    // `gh pr comment "$number"` is everyday use; a word beyond the number can only be an option.
    const extra = parsed.doubtful.find((word) => maySpill(word) || parsed.operands.length > 1);
    return extra ? extended(base, [unknown(`\`${showWord(extra)}\` may be --edit-last or --delete-last`)]) : base;
  }
  const group = parsed.positionals[0]?.word ?? [];
  return { ...base, canonical: [literal("gh"), group, literal(`${verb}-comment`), ...parsed.operands] };
};
