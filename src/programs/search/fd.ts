import { flatten, hole, holesOf, join, prefixOf, textOf, type Word } from "../../model/word";
import { CURRENT_FOLDER, extended, unknown } from "../spec/actions";
import { asForeign } from "../spec/amend";
import { hasOption, type Parsed, valuesOf } from "../spec/argv";
import type { Invocation, RunContext } from "../spec/invocation";
import { beneath } from "../spec/paths";
import { folderOf } from "../spec/places";
import { substitute } from "../spec/split";
import { excludedNames, foundBy, includedNames, type Search } from "../spec/sweeps";

/** `fd PATTERN FOLDER -x COMMAND…`. The paths that it fills in start with their folder, or with `./`. */
export function recogniseFd(base: Invocation, parsed: Parsed, runContext: RunContext): Invocation {
  const folders = [...parsed.operands.slice(1), ...valuesOf(parsed, "--search-path")];
  const searches = (folders.length > 0 ? folders : [CURRENT_FOLDER]).map((folder) => searchOf(folder, parsed));
  const there = { ...runContext, cwd: folderOf(base, runContext) };
  const [program] = valuesOf(parsed, "-x", "-X");
  if (!program) return { ...base, printsText: join(foundBy(hole(""), searches, there), "\n") };
  const end = parsed.rest.findIndex((word) => textOf(word) === ";");
  const words = [program, ...(end < 0 ? parsed.rest : parsed.rest.slice(0, end))];
  const isRooted = folders.length <= 1 && !hasOption(parsed, "-L");
  const many = hasOption(parsed, "-X");
  const found = foundBy(hole("…", isRooted ? "name" : "operand", many), searches, there);
  const path = isRooted ? beneath(folders[0] ?? CURRENT_FOLDER, found) : found;
  const part = hole("…", "any", many);
  const argv = words.map((word) => substitute(substitute(word, /\{\.?\}/, path), /\{\/[/.]?\}/, part));
  const hasPlaceholder = argv.some((word, index) => word !== words[index]);
  const goesOn = end >= 0 && end < parsed.rest.length - 1;
  // With these a path no longer starts with its folder, so it may pass for an option.
  const isReshaped = hasOption(parsed, "--strip-cwd-prefix", "--path-separator");
  return extended(isReshaped ? asForeign(base) : base, [
    { kind: "command", argv: hasPlaceholder ? argv : [...argv, path], keepsInput: false },
    ...(goesOn || words.some((word) => holesOf(word).some(({ shape }) => shape === "any"))
      ? [unknown("more of fd's own options may follow its command")]
      : []),
  ]);
}

function searchOf(folder: Word, parsed: Parsed): Search {
  const types = new Set(valuesOf(parsed, "--type").map((type) => flatten(type).slice(0, 1)));
  const only = types.size === 1 ? [...types][0] : undefined;
  const endings = valuesOf(parsed, "--extension").map((ending) =>
    join(prefixOf(ending).startsWith(".") ? "*" : "*.", ending),
  );
  return {
    folder,
    finds: only === "f" ? "files" : only === "d" ? "folders" : undefined,
    sweep: {
      include: endings.length > 0 ? includedNames(endings) : namesMatching(parsed),
      exclude: excludedNames(valuesOf(parsed, "--exclude")),
      skipsIgnored: !hasOption(parsed, "-u", "--no-ignore", "--no-ignore-vcs", "--no-ignore-parent"),
      skipsHidden: !hasOption(parsed, "-u", "--hidden"),
      skipsFirst: true,
      followsLinks: hasOption(parsed, "-L"),
    },
  };
}

/** The pattern is a regular expression. Only one of plain text, perhaps with dots and anchors, is made a glob. */
function namesMatching(parsed: Parsed): string[] {
  const [pattern] = parsed.operands;
  if (!pattern || hasOption(parsed, "--full-path")) return [];
  if (hasOption(parsed, "--glob")) return hasOption(parsed, "--regex") ? [] : includedNames([pattern]);
  const [, start, text, end] = /^(\^?)((?:[\w.-]|\\\.)+)(\$?)$/.exec(flatten(pattern)) ?? [];
  if (!text || text === "." || hasOption(parsed, "-F")) return [];
  return [`${start ? "" : "*"}${text.replace(/\\?\./g, (dot) => (dot === "." ? "?" : "."))}${end ? "" : "*"}`];
}
