import type { Reading } from "../../model/effect";
import { flatten, type Word } from "../../model/word";
import type { Invocation } from "../../programs/spec/invocation";

export const STARTS_PROCESSES =
  /subprocess|child_process|\b(system|popen|spawn|exec)[A-Za-z]{0,8}\b|Deno\.(Command|run)|Bun\.\$|shell_exec|passthru|proc_open|Open3|do shell script/i;

/** In these languages a backtick starts a process. In Python or JavaScript it is far more often Markdown. */
const HAS_BACKTICKS = /^(perl|ruby|php)/;

/** Runs of words in which a deny rule's words count as evidence. */
export function hintsOf(
  argv: readonly Word[],
  { role, reading, actions }: Invocation,
  code: readonly string[],
): string[][] {
  const program = flatten(reading.program);
  const inCode = code.flatMap((text) => codeHints(program, text));
  const isUnderstood =
    role !== "foreign" ||
    actions.some((action) => action.kind === "command" || (action.kind === "shell" && !action.place));
  return isUnderstood ? inCode : [...argumentHints(argv, reading), ...inCode];
}

/** A foreign program's arguments, short of those that its spec explains: `git rm -r` is not `rm -r`. */
function argumentHints(argv: readonly Word[], { positionals, options }: Reading): string[][] {
  const subcommands = positionals.filter(({ place }) => place === "subcommand").length;
  if (subcommands > 0 && positionals.at(-1)?.place === "operand") return [];
  const values = new Set(options.map(({ value }) => value));
  const words = argv.slice(1).flatMap((word) => (values.has(word) ? [] : [flatten(word)]));
  for (let at = 0, left = subcommands; left > 0 && at < words.length; at++) {
    if (words[at]?.startsWith("-")) continue;
    left--;
    if (words[at] !== "run" && words[at] !== "exec") words[at] = "";
  }
  return words.length > subcommands ? [words] : [];
}

/** The words of inline code, if it starts processes at all. */
function codeHints(program: string, text: string): string[][] {
  const startsProcesses = STARTS_PROCESSES.test(text) || (HAS_BACKTICKS.test(program) && /`|\bqx\W|%x\W/.test(text));
  return startsProcesses ? textHints(text) : [];
}

/** Text as runs of words. A new run starts wherever a command could: after `(`, `[`, `;`, `|`, `&` or a backtick. */
export function textHints(text: string): string[][] {
  const words = (stretch: string): string[] => stretch.match(/[^\s"',[\]{}\\]+/g) ?? [];
  return text
    .split(/[();|&`]|\\n|(?<!,\s*)\n(?!\s*["'\]])/)
    .map(words)
    .filter((run) => run.length > 0);
}
