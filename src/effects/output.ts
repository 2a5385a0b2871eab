import { baseName, parentOf, realPath, repositoryRoot, resolvePath } from "../model/path";
import { flatten, HOLE_MARK, hole, join, literal, textOf, type Word } from "../model/word";
import type { Invocation, Surroundings } from "../programs/spec/invocation";
import type { Stream } from "../shell/frame";

/** A described program's command line, with each option under its first spelling. */
interface Usage {
  readonly program: string;
  readonly options: readonly string[];
  readonly operands: readonly Word[];
}

/** What a program prints, as far as that is known. */
export function outputOf(invocation: Invocation, surroundings: Surroundings): Stream | undefined {
  const { reading, role } = invocation;
  const usage = {
    program: role === "foreign" ? "" : flatten(reading.program),
    options: reading.options.map(({ names }) => names[0] ?? "").filter((name) => name !== "--"),
    operands: reading.positionals.map(({ word }) => word),
  };
  const passed = passedOn(usage, surroundings.input);
  if (passed) return passed;
  const line = computedPath(usage, surroundings) ?? declaredOutput(invocation, usage, surroundings);
  return line && { text: join(line, "\n") };
}

/** `cat script | sh` runs the script, and `git rev-list HEAD | head -1` is still a revision. */
function passedOn({ program, options, operands }: Usage, input: Stream | undefined): Stream | undefined {
  const [file] = operands;
  if (program === "tee") return input;
  if (program === "cat" && options.length === 0 && operands.length <= 1)
    return !file || textOf(file) === "-" ? input : { file };
  const lines = input && "text" in input && flatten(input.text) === `${HOLE_MARK}\n` ? input.text[0] : undefined;
  if (typeof lines !== "object") return undefined;
  if (program === "tr") return options.join() === "-d" && lines.shape === "number" ? input : undefined;
  const keepsLines =
    /^(head|tail|sort|uniq|tac)$/.test(program) && options.every((name) => /^-([nru]|\d+)$/.test(name));
  return keepsLines && !file ? input : undefined;
}

/** The idioms by which a script finds its own folder. */
function computedPath({ program, options, operands }: Usage, { cwd, files }: Surroundings): Word | undefined {
  const path = operands.length === 1 ? textOf(operands[0]) : undefined;
  if (path === undefined || path.endsWith("/") || options.length > 1) return undefined;
  switch (options.length === 0 ? program : `${program} ${options[0]}`) {
    case "basename":
      return literal(baseName(path));
    case "dirname":
      return literal(path.includes("/") ? parentOf(path) : ".");
    case "realpath":
    case "readlink -f": {
      const real = cwd === undefined ? undefined : realPath(resolvePath(cwd, path), files);
      return real === undefined ? undefined : literal(real);
    }
    default:
      return undefined;
  }
}

/** What the spec's `prints` says. The hole gets its source from the substitution that takes it. */
function declaredOutput(
  { prints, actions }: Invocation,
  { options }: Usage,
  { cwd, files }: Surroundings,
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
