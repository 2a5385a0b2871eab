// Where an interpreter's code comes from. The code itself is never interpreted.
import { baseName } from "../../model/path";
import { prefixOf, textOf, type Word } from "../../model/word";
import { runsScript } from "../node/scripts";
import { inPlaceWrites } from "../search/sed";
import { actionsOf, codeActions, extended } from "../spec/actions";
import { hasOption, optionsNamed, type Parsed, valuesOf } from "../spec/argv";
import type { Action, Invocation, RunContext } from "../spec/invocation";
import { isStdin } from "../spec/paths";
import { asJsonTool } from "./json-tool";

export function recogniseInterpreter(base: Invocation, parsed: Parsed, runContext: RunContext): Invocation {
  const { argv, operands } = parsed;
  // Only alone: `python x.py --version` runs the script.
  const only = argv.length === 2 ? (textOf(argv[1]) ?? "") : "";
  if (only === "--help" || (hasOption(parsed, "--version") && /^(--[a-z]+|-[vV])$/.test(only))) {
    return { ...base, role: "reader", actions: [] };
  }
  const runsInput = !hasCode(base) && (operands.length === 0 || isStdin(operands[0]));
  const loaded = valuesOf(parsed, "--require", "--import", "--env-file");
  const given = [...operands, ...parsed.rest].filter((word) => !isExplained(word, base));
  const reads = mayRead([...given, ...loaded], runContext);
  return extended(base, [...reads, ...(runsInput ? codeActions(undefined, runContext) : [])]);
}

/** A program is likely to read a file that it is given, and even `node .env` quotes a line of it in its error. */
function mayRead(words: readonly Word[], runContext: RunContext): Action[] {
  const paths = words.filter((word) => !prefixOf(word).startsWith("-"));
  return paths.flatMap((path) => actionsOf("may-read", path, runContext));
}

function isExplained(word: Word, { actions }: Invocation): boolean {
  return actions.some(
    (action) => (action.kind === "code" && action.text === word) || (action.kind === "read" && action.path === word),
  );
}

function hasCode({ actions }: Invocation): boolean {
  return actions.some(({ kind }) => kind === "code");
}

/** To deny rules, `python -m pip install x` is also `pip install x`. */
export function recognisePython(base: Invocation, parsed: Parsed, runContext: RunContext): Invocation {
  const [name] = valuesOf(parsed, "-m");
  if (name) {
    const invocation = asJsonTool(base, parsed, runContext) ?? extended(base, mayRead(parsed.rest, runContext));
    return { ...invocation, equivalents: [[name, ...parsed.rest]] };
  }
  const [script = "", ...args] = parsed.operands.map(textOf);
  const uploads = baseName(script) === "setup.py" && args.includes("upload") && !args.includes("--help");
  return { ...recogniseInterpreter(base, parsed, runContext), publishes: uploads };
}

/** `node --run x` is `npm run x` without its pre and post scripts. */
export function recogniseNode(base: Invocation, parsed: Parsed, runContext: RunContext): Invocation {
  const [name] = valuesOf(parsed, "--run");
  if (!name) return recogniseInterpreter(base, parsed, runContext);
  const asNpm = { ...parsed, options: [{ names: ["--ignore-scripts"] }], operands: [name, ...parsed.operands] };
  const reads = mayRead(valuesOf(parsed, "--env-file"), runContext);
  return { ...base, role: "foreign", actions: [...reads, ...runsScript(base, asNpm, runContext).actions] };
}

/** perl and ruby rewrite their operands with -i. */
export function recogniseLineEditor(base: Invocation, parsed: Parsed, runContext: RunContext): Invocation {
  const files = parsed.operands.slice(hasCode(base) ? 0 : 1);
  const inPlace = optionsNamed(parsed, "-i").at(-1);
  return extended(recogniseInterpreter(base, parsed, runContext), [
    ...(inPlace ? files.flatMap((file) => inPlaceWrites(file, inPlace.value)) : []),
  ]);
}
