// The builtins that read their input into variables.
import { LIMITS } from "../../model/limits";
import { flatten, HOLE_MARK, type Hole, literal, showWord, textOf, type Word, withoutNewline } from "../../model/word";
import { assignNamed } from "../expand/variables";
import { either, type Outcome, type Shell, SILENCE, take } from "../frame";
import { valuesOf } from "../words/guesses";
import { readOptions } from "./options";

const BLANKS = " \t\n";

export function read(args: readonly Word[], shell: Shell): Outcome {
  const { given, operands } = readOptions(args, "adinNptu");
  const { input } = shell.frame;
  const stream = input.stream && "text" in input.stream && !given.has("u") ? input.stream : undefined;
  const isFirstLine = take(input) !== undefined && [...given.keys()].every((letter) => letter === "r");
  const custom = shell.state.variables.get("IFS")?.values[0];
  const separators = custom ? textOf(custom) : BLANKS;
  const lines = stream && separators !== undefined ? knownLines(stream.text) : [];
  const fieldsOf = (line: string, count: number): string[] => splitLine(line, separators ?? "", count);
  const array = given.get("a");
  if (array) {
    const guesses = lines.map((line) => fieldsOf(line, Number.POSITIVE_INFINITY).map(literal));
    assignNamed(array, [[{ source: `$${showWord(array)}`, shape: "any", many: true, guesses }]], shell);
  }
  const first = isFirstLine ? textOf(stream?.text)?.split("\n", 1)[0] : undefined;
  const isPlain = separators === BLANKS || (separators === "" && operands.length === 1);
  const exact = first !== undefined && isPlain && !first.includes("\\") ? fieldsOf(first, operands.length) : undefined;
  const isWholeLines = !given.has("n") && !given.has("N") && !textOf(given.get("d"));
  const known = stream && isWholeLines ? firstField(stream.text, separators, operands.length) : undefined;
  const fields = exact ? [] : lines.map((line) => fieldsOf(line, operands.length));
  for (const [index, name] of operands.entries()) {
    const source = `$${showWord(name)}`;
    const guesses = fields.map((line) => [literal(line[index] ?? "")]);
    const unknown: Hole = { shape: "any", many: false, ...(index === 0 && known), source, guesses };
    assignNamed(name, [exact ? literal(exact[index] ?? "") : [unknown]], shell);
  }
  return either(shell.state, SILENCE);
}

/** The lines that a text surely or perhaps has. */
function knownLines(text: Word): string[] {
  const lines = valuesOf([text], LIMITS.guesses).flatMap(([value = []]) => flatten(value).split("\n", LIMITS.guesses));
  return lines.filter((line) => line !== "" && !line.includes(HOLE_MARK)).slice(0, LIMITS.guesses);
}

/** Cuts a line as `read` does: the last of `count` fields takes all that is left. */
function splitLine(line: string, separators: string, count: number): string[] {
  const isBlank = (at: number): boolean => /[ \t]/.test(line.charAt(at)) && separators.includes(line.charAt(at));
  const fields: string[] = [];
  let [start, end] = [0, line.length];
  while (end > 0 && isBlank(end - 1)) end--;
  while (start < end) {
    while (isBlank(start)) start++;
    let stop = fields.length === count - 1 ? end : start;
    while (stop < end && !separators.includes(line.charAt(stop))) stop++;
    fields.push(line.slice(start, stop));
    start = stop + 1;
  }
  return fields;
}

/** What is known of the first field of every line: each line of `git rev-list` is a revision. */
function firstField(text: Word, separators: string | undefined, count: number): Hole | undefined {
  const [line, ...rest] = withoutNewline(text);
  if (typeof line !== "object" || rest.length > 0 || separators === undefined) return undefined;
  if (count === 1) return { ...line, file: undefined };
  // `grep -n … | while IFS=: read n text`
  return line.numbered && separators.includes(line.numbered) ? { source: "", shape: "number", many: false } : undefined;
}

export function mapfile(args: readonly Word[], shell: Shell): Outcome {
  const { given, operands } = readOptions(args, "dnOsuCc");
  const stream = take(shell.frame.input);
  if (given.has("C")) shell.frame.analysis.addUnknown("mapfile -C runs a callback", shell.frame);
  const lines = stream && "text" in stream ? knownLines(stream.text).map(literal) : [];
  const guesses = lines.length > 0 ? [lines] : undefined;
  for (const name of operands)
    assignNamed(name, [[{ source: `$${showWord(name)}`, shape: "any", many: true, guesses }]], shell);
  return either(shell.state, SILENCE);
}
