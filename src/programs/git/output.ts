import { flatten, literal, textOf, token, type Word } from "../../model/word";
import { hasOption, type Parsed, valuesOf } from "../spec/argv";
import type { Output } from "../spec/format";
import type { Invocation, Recogniser } from "../spec/invocation";
import { View } from "./view";

/** Options that choose what is listed, and add nothing to the lines. */
const SELECTS =
  " -n --skip --since --until --author --committer --grep -i -E -F -S -G --all --branches --tags --remotes --not" +
  " --merges --no-merges --first-parent --max-parents --min-parents --reverse --topo-order --date-order --follow" +
  " --ancestry-path --cherry-pick --left-only --right-only --no-walk --abbrev-commit --abbrev --diff-filter -s" +
  " --parents --count --format --pretty --sort --contains --no-contains --merged --no-merged --points-at -l -r -a" +
  " --show-current --exclude --no-color ";

const BARE_FORMAT = /^(?:t?format:)?(?:%[HhTtPp]|%\((?:refname|objectname|upstream)(?::short)?\))$/;

function ownOptions({ options }: Parsed): string[] {
  return options.filter(({ global }) => !global).map(({ names }) => names[0] ?? "");
}

function printing(base: Invocation, { doubtful }: Parsed, output: Output | false): Invocation {
  return { ...base, prints: (base.role === "reader" && doubtful.length === 0 && output) || undefined };
}

function listsBareNames(parsed: Parsed): boolean {
  // `-c color.ui=always` or `-c log.showSignature` adds to the lines.
  if (hasOption(parsed, "-c", "--config-env")) return false;
  return (
    ownOptions(parsed).every((name) => SELECTS.includes(` ${name} `) || /^-\d*$/.test(name)) &&
    valuesOf(parsed, "--format", "--pretty").every((format) => BARE_FORMAT.test(textOf(format) ?? ""))
  );
}

/** For commands that print only revisions when a format says so: `git log --format=%H`. */
export const printsByFormat: Recogniser = (base, parsed) => {
  const hasFormat = valuesOf(parsed, "--format", "--pretty").length > 0 || hasOption(parsed, "--show-current");
  return printing(base, parsed, hasFormat && listsBareNames(parsed) && "revision");
};

export const printsRevisionList: Recogniser = (base, parsed) => {
  const output = hasOption(parsed, "--count") ? "number" : "revision";
  return printing(base, parsed, listsBareNames(parsed) && !hasOption(parsed, "--pretty") && output);
};

/** `git tag -n` adds each tag's message. */
export const printsTags: Recogniser = (base, parsed) =>
  printing(base, parsed, listsBareNames(parsed) && !hasOption(parsed, "-n") && "revision");

export const printsRemotes: Recogniser = (base, parsed) =>
  printing(base, parsed, parsed.specs.length === 2 && ownOptions(parsed).length === 0 && "revision");

/** The value of `--dirty` is appended as it is. */
export const printsDescription: Recogniser = (base, parsed) =>
  printing(base, parsed, valuesOf(parsed, "--dirty", "--broken").length === 0 && "revision");

const NAMES_A_REVISION = /^--(?:verify|short|abbrev-ref|symbolic-full-name)$|^-q$/;
const NAMES_A_FOLDER = /^--(?:git-dir|git-common-dir|absolute-git-dir|show-toplevel|path-format)$/;

/** rev-parse echoes what it does not understand: `git rev-parse --output=x` prints `--output=x`. */
export const printsParsedRevision: Recogniser = (base, parsed) => {
  const options = ownOptions(parsed);
  const { operands, beforeDashes } = parsed;
  if (operands.length === 0 && beforeDashes === undefined && options.every((name) => NAMES_A_FOLDER.test(name))) {
    const isHere = options.join() === "--show-toplevel" && !hasOption(parsed, "-C", "--git-dir", "--work-tree");
    return printing(base, parsed, isHere ? "repository" : "path");
  }
  const isPlain = beforeDashes === undefined && options.every((name) => NAMES_A_REVISION.test(name));
  const printed = printing(base, parsed, isPlain && operands.every(staysOneWord) && "revision");
  // An object's id may stand in a file's name or a URL. A branch's name may hold a slash.
  const isId =
    /^\w+(?:[~^]\d*)*$/.test(operands.map(flatten).join(" ")) && !options.some((name) => /-(?:ref|name)$/.test(name));
  return printed.prints && isId ? { ...printed, printsText: token("$(git rev-parse …)") } : printed;
};

function staysOneWord(word: Word): boolean {
  return word.every((piece) =>
    typeof piece === "string" ? !/[\s*?[]/.test(piece) : piece.shape === "operand" || piece.shape === "number",
  );
}

const ASKS_FOR_BRANCH =
  /^(?:branch --show-current|rev-parse --abbrev-ref (?:HEAD|@)|symbolic-ref (?:-q )?--short (?:-q )?HEAD)$/;

/** So that `git push origin "$(git branch --show-current)"` is a push of a known branch. */
export const printsCurrentBranch: Recogniser = (base, parsed, runContext) => {
  const words = [parsed.positionals[0]?.word ?? [], ...ownOptions(parsed).map(literal), ...parsed.operands];
  if (!base.prints || !ASKS_FOR_BRANCH.test(words.map(flatten).join(" "))) return base;
  const { branch } = new View(parsed, runContext);
  // Whoever opens a pull request may name its branch `-x`.
  return /^\w/.test(textOf(branch) ?? "") ? { ...base, printsText: branch } : base;
};
