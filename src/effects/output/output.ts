// What a program prints, as far as a later command of the call may depend on it.
import type { Machine } from "../../model/files";
import { repositoryRoot } from "../../model/path";
import { flatten, hole, join, literal, type Word, withoutNewline } from "../../model/word";
import type { Invocation, RunContext } from "../../programs/spec/invocation";
import type { Shell, Stream } from "../../shell/frame";
import { computedLine } from "./computed";
import { filtered, numberedLines } from "./filters";
import { withListed } from "./listed";
import { listedFiles, withPlainNames } from "./listings";
import type { Usage } from "./usage";

export function outputOf(
  invocation: Invocation,
  context: RunContext,
  shell: Shell,
  machine: Machine,
): Stream | undefined {
  const { reading, role, printsText } = invocation;
  const options = reading.options.filter(({ names }) => names[0] !== "--");
  const words = (isSubcommand: boolean): Word[] =>
    reading.positionals.flatMap(({ word, place }) => ((place === "subcommand") === isSubcommand ? [word] : []));
  const usage: Usage = {
    program: role === "foreign" ? "" : [reading.program, ...words(true)].map(flatten).join(" "),
    options: options.map(({ names }) => names[0] ?? ""),
    values: new Map(options.map(({ names, value }) => [names[0] ?? "", value && flatten(value)])),
    operands: words(false),
  };
  const asOutput = (line: Word): Stream => ({
    text: join(withListed(line, invocation, usage, context.cwd, machine), "\n"),
  });
  if (printsText) return asOutput(withPlainNames(withoutNewline(printsText), context, shell));
  const stream = filtered(usage, context.input) ?? numberedLines(usage, context);
  if (stream) return stream;
  const line =
    computedLine(usage, context, shell.frame.analysis.budget) ??
    declaredLine(invocation, usage, context) ??
    listedFiles(usage, context, shell);
  return line && asOutput(line);
}

/** What the spec's `prints` says. The hole gets its source from the substitution that takes it. */
function declaredLine(
  { prints, actions }: Invocation,
  { options }: Usage,
  { cwd, files }: RunContext,
): Word | undefined {
  const operand = hole("", "operand");
  switch (prints) {
    case undefined:
      return undefined;
    case "number":
      return hole("", "number");
    case "revision":
    case "path":
      return operand;
    case "repository": {
      const root = cwd === undefined || options.length > 1 ? undefined : repositoryRoot(cwd, files);
      return root === undefined ? operand : literal(root);
    }
    case "temporary":
      return actions.find((action) => action.kind === "write")?.path ?? operand;
  }
}
