// Programs that pass on their input, or a known part of it.
import { resolvePath } from "../../model/path";
import { hole, join, mayBeMany, textOf, type Word, withoutNewline } from "../../model/word";
import type { RunContext } from "../../programs/spec/invocation";
import type { Stream } from "../../shell/frame";
import { hasOnly, MATCHING, type Usage } from "./usage";

const NUMBERS: Stream = { text: join(hole("", "number"), "\n") };
const GREP = /^([ef]?grep|rg)$/;
const SELECTS = new RegExp(`^(${MATCHING})$`);
const SELECTS_AND_NUMBERS = new RegExp(`^(${MATCHING}|-[nho]|--no-heading|--no-filename)$`);

/** `cat script | sh` runs the script, and `git rev-list HEAD | head -1` is still a revision. */
export function filtered(usage: Usage, input: Stream | undefined): Stream | undefined {
  const { program, options, operands } = usage;
  const [file] = operands;
  if (program === "tee") return input;
  if (program === "cat" && options.length === 0 && operands.length <= 1)
    return !file || textOf(file) === "-" ? input : { file };
  if (!input || !("text" in input)) return undefined;
  const text = withoutNewline(input.text);
  const [lines] = text;
  if (typeof lines !== "object" || text.length > 1 || text === input.text) return undefined;
  // Which lines are left is not known, so none is evidence any more.
  if (keepsLines(usage))
    return /^(sort|uniq|tac)$/.test(program) ? input : { text: [{ ...lines, listed: undefined }, "\n"] };
  if (lines.numbered) return cutsAt(usage, lines.numbered) ? NUMBERS : undefined;
  const dropsBlanks = (program === "tr" && options.join() === "-d") || isBare(usage, "xargs");
  return lines.shape === "number" && dropsBlanks ? NUMBERS : undefined;
}

function isBare({ program, options, operands }: Usage, name: string): boolean {
  return program === name && options.length + operands.length === 0;
}

function keepsLines(usage: Usage): boolean {
  const { program, operands, options } = usage;
  if (GREP.test(program)) return operands.length === (options.includes("-e") ? 0 : 1) && hasOnly(usage, SELECTS);
  if (program === "sed") return options.join() === "-n" && /^[\d,$]+p$/.test(scriptOf(usage, 1));
  return /^(head|tail|sort|uniq|tac)$/.test(program) && operands.length === 0 && hasOnly(usage, /^-([nru]|\d+)$/);
}

/** The program of sed or awk without its blanks, if it has this many operands. */
function scriptOf({ operands }: Usage, count: number): string {
  return (operands.length === count && textOf(operands[0])?.replace(/\s/g, "")) || "";
}

/** Whether it prints only what stands before the first separator of a line. */
function cutsAt(usage: Usage, separator: string): boolean {
  const { program, options, values } = usage;
  if (program === "cut")
    return options.length === 2 && values.get("-d") === separator && values.get("-f") === "1" && !usage.operands[0];
  if (program === "sed") return options.length === 0 && usage.operands.map(textOf).join() === `s/${separator}.*//`;
  const splitsThere = options.length === 1 ? values.get("-F") === separator : options.length === 0 && separator === " ";
  return /^[gm]?awk$/.test(program) && splitsThere && /^(NR==\d+)?\{print\$1;?(exit;?)?\}$/.test(scriptOf(usage, 1));
}

/** Line numbers: all that `sed -n /x/=` prints, and how each line of `grep -n` starts. */
export function numberedLines(usage: Usage, { cwd, files }: RunContext): Stream | undefined {
  const { program, options, operands } = usage;
  const script = scriptOf(usage, operands.length);
  const startsWith = (numbered: string): Stream => ({
    text: [{ source: "", shape: "any", many: false, numbered }, "\n"],
  });
  if (program === "sed")
    return options.join() === "-n" && /^(\$|\/[^/\\[]*\/)(=|\{=;q;?\})$/.test(script) ? NUMBERS : undefined;
  if (/^[gm]?awk$/.test(program)) {
    const printsNumber = /^(END|\/[^/\\[]*\/)\{printF?NR([-+]\d+)?;?(exit;?)?\}$/.test(script);
    return printsNumber && options.length === 0 && !operands.some(isAssignment) ? NUMBERS : undefined;
  }
  // BSD's wc starts with blanks, which only awk skips; to cut the first field is then empty.
  if (program === "wc") return operands.length > 0 && hasOnly(usage, /^-[lcwm]$/) ? startsWith(" ") : undefined;
  if (!GREP.test(program) || !options.includes("-n") || !hasOnly(usage, SELECTS_AND_NUMBERS)) return undefined;
  const [file, ...more] = operands.slice(options.includes("-e") ? 0 : 1);
  const path = textOf(file);
  // Given a folder, rg searches it and puts each file's name first.
  const isFile = path !== undefined && cwd !== undefined && files.kind(resolvePath(cwd, path)) !== "folder";
  const isOneFile = more.length === 0 && !operands.some(mayBeMany) && (program !== "rg" || isFile);
  return isOneFile ? startsWith(":") : undefined;
}

/** An operand such as `NR=x` sets a variable of awk. */
function isAssignment(word: Word): boolean {
  return /^\w+=/.test(textOf(word) ?? "x=");
}
