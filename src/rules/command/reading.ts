import type { Option, Positional, Reading } from "../../model/effect";
import { matchesWildcard } from "../../model/wildcard";
import { flatten, holesOf, mayBeMany, mayHideOption, maySpill, prefixOf, textOf, type Word } from "../../model/word";
import { type Grade, surer, weaker } from "../grade";

/** Compares a deny rule's subcommands, options and operands with a command's. The program is the caller's affair. */
export function gradeReading(rule: Reading, isPrefix: boolean, command: Reading, argv: readonly Word[] = []): Grade {
  const positionals = gradePositionals(rule.positionals, isPrefix, command.positionals);
  // In `git -C $dir status`, the value may bring a subcommand of its own.
  if (positionals === "never")
    return command.options.some(({ global, value }) => global && value && maySpill(value)) ? "possible" : "never";
  const hidesOptions =
    command.options.some(({ value }) => value && maySpill(value)) ||
    command.positionals.some(({ word }) => mayHideOption(word)) ||
    argv.some((word) => word.length > 1 && /^-[^=]*$/.test(prefixOf(word)));
  // `rm -rf*` is `rm -rf` and whatever follows.
  const wanted = rule.options.filter(({ names }) => names[0] !== "-*");
  let grade: Grade = positionals;
  for (const option of wanted) {
    const found = command.options.reduce<Grade>((best, given) => surer(best, gradeOption(option, given)), "never");
    grade = weaker(grade, found === "never" && hidesOptions ? "possible" : found);
  }
  const isExtra = (given: Option): boolean =>
    !given.global && given.names[0] !== "--" && wanted.every((option) => gradeOption(option, given) === "never");
  return !isPrefix && command.options.some(isExtra) ? "never" : grade;
}

function gradeOption(wanted: Option, given: Option): Grade {
  // `git -p push` does not have the `-p` of `git push -p`.
  if (given.global && !wanted.global) return "never";
  if (!wanted.names.some((name) => given.names.some((other) => matchesWildcard(name, other)))) return "never";
  return wanted.value === undefined ? "always" : gradeWord(flatten(wanted.value), given.value ?? [], "possible");
}

/** `throughHole` is the grade when only a hole can make them equal. */
export function gradeWord(pattern: string, word: Word, throughHole: Grade): Grade {
  if (matchesWildcard(pattern, flatten(word))) return "always";
  const holes = holesOf(word);
  if (holes.length === 0) return "never";
  if (holes.every(({ shape }) => shape === "number") && !/[\d*]/.test(pattern)) return "never";
  const shape = word.map((piece) => (typeof piece === "string" ? piece : "*")).join("");
  const [start = ""] = pattern.split("*");
  const overlaps = pattern.includes("*") && (start.startsWith(prefixOf(word)) || prefixOf(word).startsWith(start));
  if (overlaps || matchesWildcard(shape, pattern)) return throughHole;
  return maySpill(word) ? "possible" : "never";
}

/** `reached[n]` is how surely the words so far have matched the rule's first n. */
function gradePositionals(wanted: readonly Positional[], isPrefix: boolean, given: readonly Positional[]): Grade {
  const unreached = (): Grade[] => new Array<Grade>(wanted.length + 1).fill("never");
  let reached = unreached();
  reached[0] = "always";
  for (const { word, place } of given) {
    const next = unreached();
    const isMany = mayBeMany(word);
    for (let count = 0; count < reached.length; count++) {
      const before = reached[count] ?? "never";
      const target = wanted[count];
      // A word that splits may stand for several of the rule's words in a row.
      const from = isMany ? surer(before, next[count] ?? "never") : before;
      if (from === "never") continue;
      if (target) {
        const step = gradeWord(flatten(target.word), word, standsForSubcommand(target, count) ? "likely" : "possible");
        next[count + 1] = weaker(from, step);
      }
      const isSkippable =
        place === "option-value" ||
        (isPrefix &&
          (!target || target.place === "option-value" || (place === "operand" && target.place === "operand")));
      const skipped = isSkippable ? before : isMany && word.length === 1 ? weaker(before, "possible") : "never";
      next[count] = surer(next[count] ?? "never", skipped);
    }
    reached = next;
    if (reached.every((grade) => grade === "never")) break;
  }
  return reached.at(-1) ?? "never";
}

/** With no spec, a first word such as the `apply` of `terraform apply` is taken for a subcommand. */
function standsForSubcommand({ word, place }: Positional, index: number): boolean {
  return place === "subcommand" || (place === "unsure" && index === 0 && /^[a-z][a-z-]*\*?$/.test(textOf(word) ?? ""));
}
