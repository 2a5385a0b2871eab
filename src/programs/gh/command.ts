import { literal, maySpill, showWord, textOf } from "../../model/word";
import { CURRENT_FOLDER, extended, inside, unknown } from "../spec/actions";
import { amountsTo, asForeign } from "../spec/amend";
import { hasOption, valuesOf } from "../spec/argv";
import type { Output } from "../spec/format";
import type { Recogniser } from "../spec/invocation";

/** `gh co` is an alias that every new install has, and `gh pr merge --help` only prints. */
export const recogniseGh: Recogniser = (base, parsed) => {
  const { argv, specs, operands } = parsed;
  // `--list=false` switches a reading mode off again.
  if (valuesOf(parsed, "--list", "--view", "--no-browser").length > 0) return asForeign(base);
  const words = argv.slice(1).map((word) => textOf(word) ?? "-");
  const asksForHelp = words.at(-1) === "--help" && words.slice(0, -1).every((word) => /^[a-z][a-z-]*$/.test(word));
  // An extension or an alias gets `--help` as an argument, and may do anything with it.
  const isOwn = specs.length > 1 && words.length <= 3 && !/^ext/.test(words[0] ?? "");
  if (asksForHelp && isOwn) return { role: "reader", reading: base.reading, actions: [] };
  const isCheckout = specs.length === 1 && textOf(operands[0]) === "co";
  return isCheckout ? amountsTo(base, "gh pr checkout", operands.slice(1)) : base;
};

const FIELD = /^(?:\.\[\d*\](?: ?\| ?)?)?\.([\w.]+)(?: \/\/ empty)?$/;
const NUMBER_FIELD = /^(?:number|databaseId)$/;
/** Not `headRefName`: whoever opens a pull request chooses it. */
const NAME_FIELD =
  /^(?:(?:head|base)RefOid|headSha|baseRefName|nameWithOwner|owner\.login|defaultBranchRef\.name|url)$/;

/** A hole is not taken to hide `--web`: at worst it opens a page. */
export const recogniseView: Recogniser = (base, parsed) => {
  if (hasOption(parsed, "--web")) return asForeign(base);
  const field = FIELD.exec(textOf(valuesOf(parsed, "--jq").at(-1)) ?? "")?.[1] ?? "";
  const prints: Output | undefined = NUMBER_FIELD.test(field)
    ? "number"
    : NAME_FIELD.test(field)
      ? "revision"
      : undefined;
  return base.role === "reader" && parsed.doubtful.length === 0 ? { ...base, prints } : base;
};

export const downloadsHere: Recogniser = (base, parsed) => {
  const output = valuesOf(parsed, "--output").at(-1);
  if (hasOption(parsed, "--dir") || textOf(output) === "-") return base;
  return extended(base, [{ kind: "write", path: output ?? inside(CURRENT_FOLDER) }]);
};

export const createsRepository: Recogniser = (base, parsed) =>
  hasOption(parsed, "--push") ? amountsTo(base, "git push") : base;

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
