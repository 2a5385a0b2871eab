// The command lines that xargs and parallel build from a template and items.
import { hole, holesOf, join, joinAll, literal, textOf, type Word } from "../../model/word";
import { extended, unknown } from "../spec/actions";
import { hasOption, type Parsed, valuesOf } from "../spec/argv";
import type { Action, Invocation, RunContext } from "../spec/invocation";
import { asMany, splitLines, substitute } from "../spec/split";

/** With more command lines or items than these, the input counts as unknown. */
const MAX_RUNS = 64;
const MAX_ITEMS = 2000;

export function recogniseXargs(base: Invocation, parsed: Parsed, { input }: RunContext): Invocation {
  const template = parsed.operands.length > 0 ? parsed.operands : [literal("echo")];
  const replacing = parsed.options.findLast(({ names }) => /^-[IiJ]$/.test(names[0] ?? ""));
  const placeholder = replacing && textOf(replacing.value ?? literal("{}"));
  const isPerLine = replacing !== undefined && replacing.names[0] !== "-J";
  const text = input && "text" in input && !hasOption(parsed, "-a") ? input.text.map(named) : undefined;
  const known = text && batchesOf(text, parsed, isPerLine);
  // Too many items to follow one by one are still evidence for deny rules.
  const guesses =
    text && !known
      ? splitLines(text, isPerLine ? "\n" : " \t\n", false)
          .flat()
          .map((item) => [item])
      : [];
  const anything: Word[] = [[{ source: "<input>", shape: "any", many: !isPerLine, guesses }]];
  const batches = known?.isExact ? known.batches : [...(known?.batches ?? []), anything];
  const lines = batches.map((items) => {
    if (!placeholder) return [...template, ...items];
    if (isPerLine) return template.map((word) => substitute(word, placeholder, items[0] ?? []));
    const at = template.findIndex((word) => textOf(word) === placeholder);
    return at < 0 ? [...template, ...items] : template.toSpliced(at, 1, ...items);
  });
  // To GNU xargs, a later -L or -n 2 cancels -I.
  const mayAppend =
    isPerLine && (hasOption(parsed, "-L", "-l") || valuesOf(parsed, "-n").some((n) => textOf(n) !== "1"));
  if (mayAppend) lines.push([...template, hole("<input>", "any", true)]);
  return {
    ...base,
    actions: [
      ...base.actions.filter(({ kind }) => kind !== "command"),
      ...lines.map((argv): Action => ({ kind: "command", argv, keepsInput: false })),
      ...(replacing && !placeholder ? [unknown("the text that xargs replaces is only known at run time")] : []),
    ],
  };
}

/** What a program such as `find` prints has no source text, and a message needs something to show. */
function named(piece: Word[number]): Word[number] {
  return typeof piece === "string" || piece.source !== "" ? piece : { ...piece, source: "<input>" };
}

/** The items of each command line. They are not exact where a hole or an option may cut the input elsewhere. */
function batchesOf(
  text: Word,
  parsed: Parsed,
  isPerLine: boolean,
): { batches: Word[][]; isExact: boolean } | undefined {
  const delimiter = valuesOf(parsed, "-d").map((word) => textOf(word)?.replace("\\n", "\n") ?? "");
  const isRaw = delimiter.length > 0 || hasOption(parsed, "-0");
  const separators = isRaw ? (delimiter.at(-1) ?? "") : isPerLine ? "\n" : " \t\n";
  // The line break after a hole for listed files stands for whatever parts them: `find -print0`.
  const isListing = text.length === 2 && holesOf(text)[0]?.within !== undefined && delimiter.length === 0;
  const lines = splitLines(text, isListing && isRaw ? "\n" : separators, !isRaw);
  const items = lines.flat().map((item) => (isPerLine ? (isRaw ? item : trimStart(item)) : asMany(item)));
  const size = isPerLine ? 1 : Number(textOf(valuesOf(parsed, "-n").at(-1) ?? literal(`${MAX_ITEMS}`)));
  if (!(size >= 1) || items.length > Math.min(MAX_ITEMS, MAX_RUNS * size)) return undefined;
  const byLine = !isPerLine && hasOption(parsed, "-L", "-l");
  if (byLine && lines.length > MAX_RUNS) return undefined;
  const batches = byLine
    ? lines.map((line) => line.map(asMany))
    : Array.from({ length: Math.ceil(items.length / size) || 1 }, (_, n) => items.slice(n * size, (n + 1) * size));
  const holes = holesOf(text);
  const mayShift = holes.length > 0 && items.length > 1 && size > 1 && (byLine || hasOption(parsed, "-n"));
  const isCutElsewhere =
    hasOption(parsed, "-E", "-e", "-s") ||
    (byLine && lines.length > 1 && !isOneLineEach(text, parsed)) ||
    (holes.length > 0 && delimiter.length > 0 && separators !== "\n") ||
    (delimiter.length > 0 && (separators.length !== 1 || hasOption(parsed, "-0")));
  return { batches, isExact: !mayShift && !isCutElsewhere && holes.every(({ shape }) => shape !== "any") };
}

/** A blank at the end of a line joins it to the next. */
function isOneLineEach(text: Word, parsed: Parsed): boolean {
  const joinsLines = text.some((piece) => typeof piece === "string" && /[ \t]\n/.test(piece));
  return !joinsLines && valuesOf(parsed, "-L", "-l").every((count) => textOf(count) === "1");
}

function trimStart(item: Word): Word {
  return typeof item[0] === "string" ? join(item[0].trimStart(), item.slice(1)) : item;
}

const PARALLEL_PLACEHOLDER = /\{\d*(?:\.|\/|\/\/|\/\.|#|%)?\}/;

/** GNU parallel joins its words into a line of shell. With no command, each item is one. */
export function recogniseParallel(base: Invocation, parsed: Parsed, { input }: RunContext): Invocation {
  const isMark = (word: Word): boolean => /^::::?\+?$/.test(textOf(word) ?? "");
  const marks = parsed.operands.filter(isMark).map(textOf);
  const end = marks.length > 0 ? parsed.operands.findIndex(isMark) : parsed.operands.length;
  const template = joinAll(parsed.operands.slice(0, end), " ");
  const piped = input && "text" in input ? splitLines(input.text, "\n", false).flat() : [];
  const listed = marks.length > 0 ? parsed.operands.slice(end).filter((word) => !isMark(word)) : piped;
  const items = marks.includes("::::") || listed.length > MAX_RUNS ? [] : listed;
  const isPlain = !/\{[^}]/.test(textOf(template) ?? "{?") && !hasOption(parsed, "-a", "-n", "-X", "-0", "-d", "-C");
  const isExact = items.length > 0 && marks.length <= 1 && isPlain;
  const filled = substitute(template, PARALLEL_PLACEHOLDER, literal('"$@"'));
  const text = filled === template ? join(template, ' "$@"') : filled;
  const runs = [...items, ...(isExact ? [] : [hole("<input>", "any", true)])].map(
    (item): Action =>
      end === 0
        ? { kind: "shell", text: item, keepsInput: false }
        : { kind: "shell", text, args: [literal("sh"), item], word: parsed.operands[end - 1], keepsInput: false },
  );
  // Perl may stand in `{= =}`, and inside quotes an item's own quoting is undone.
  const shown = template.filter((piece) => typeof piece === "string").join("");
  const isUnsafe = shown.includes("{=") || (filled !== template && /['"\\]/.test(shown));
  const lost = isUnsafe || parsed.unlisted.length > 0 ? [unknown("parallel builds its commands at run time")] : [];
  return extended(base, [...runs, ...lost]);
}
