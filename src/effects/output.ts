import { baseName, parentOf, realPath, repositoryRoot, resolvePath } from "../model/path";
import { flatten, HOLE_MARK, hole, join, literal, textOf, type Word } from "../model/word";
import type { Invocation, Surroundings } from "../programs/invocation";
import type { Stream } from "../shell/frame";
import { isNumeric } from "../shell/values";

function line(word: Word | string): Stream {
  return { text: join(word, "\n") };
}

/** It prints some of its input's lines, whole: the `head -1` of `git rev-list HEAD | head -1`. */
function keepsLines(program: string | undefined, options: readonly (string | undefined)[]): boolean {
  return (
    /^(head|tail|sort|uniq|tac)$/.test(program ?? "") && options.every((name) => /^-([nru]|\d+)$/.test(name ?? ""))
  );
}

function isOneHole(stream: Stream | undefined): boolean {
  return stream !== undefined && "text" in stream && flatten(stream.text) === `${HOLE_MARK}\n`;
}

/** What a program prints, as far as that is known. */
export function outputOf({ reading, prints, role }: Invocation, surroundings: Surroundings): Stream | undefined {
  const { cwd, files, input } = surroundings;
  const options = reading.options.map(({ names }) => names[0]).filter((name) => name !== "--");
  const operands = reading.positionals.map(({ word }) => word);
  const only = operands.length === 1 ? operands[0] : undefined;
  const path = textOf(only);
  const program = role === "foreign" ? undefined : textOf(reading.program);
  if (program === "tee") return input;
  if (operands.length === 0 && keepsLines(program, options) && isOneHole(input)) return input;
  if (
    program === "tr" &&
    options.join() === "-d" &&
    input &&
    "text" in input &&
    isOneHole(input) &&
    isNumeric(input.text.slice(0, 1))
  )
    return input;
  if (program === "cat" && options.length === 0)
    return operands.length === 0 || path === "-" ? input : only && { file: only };
  if (path !== undefined && options.length === 0 && !path.endsWith("/")) {
    if (program === "basename") return line(baseName(path));
    if (program === "dirname") return line(path.includes("/") ? parentOf(path) : ".");
  }
  const resolves =
    (program === "realpath" && options.length === 0) || (program === "readlink" && options.join() === "-f");
  const real =
    resolves && path !== undefined && cwd !== undefined ? realPath(resolvePath(cwd, path), files) : undefined;
  if (real !== undefined) return line(real);
  switch (prints) {
    case undefined:
      return undefined;
    case "number":
      return line(hole("", "number"));
    case "revision":
    case "path":
      return line(hole("", "operand"));
    case "repository": {
      const root = cwd === undefined || options.length > 1 ? undefined : repositoryRoot(cwd, files);
      return line(root === undefined ? hole("", "operand") : literal(root));
    }
    case "temporary":
      return undefined;
  }
}
