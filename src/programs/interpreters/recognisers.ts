// Where an interpreter's code comes from. The code itself is never interpreted.
import { baseName } from "../../model/path";
import { prefixOf, textOf, type Word } from "../../model/word";
import { runsScript } from "../node/scripts";
import { inPlaceWrites } from "../search/sed";
import { actionsOf, codeActions, extended } from "../spec/actions";
import { hasOption, optionsNamed, type Parsed, valuesOf } from "../spec/argv";
import type { Action, Invocation, Surroundings } from "../spec/invocation";
import { isStdin } from "../spec/paths";
import { asJsonTool } from "./json-tool";

export function recogniseInterpreter(base: Invocation, parsed: Parsed, surroundings: Surroundings): Invocation {
  const { argv, operands } = parsed;
  // Only alone: `python x.py --version` runs the script.
  const only = argv.length === 2 ? (textOf(argv[1]) ?? "") : "";
  if (only === "--help" || (hasOption(parsed, "--version") && /^(--[a-z]+|-[vV])$/.test(only))) {
    return { ...base, role: "reader", actions: [] };
  }
  const runsInput = !hasCode(base) && (operands.length === 0 || isStdin(operands[0]));
  const loaded = valuesOf(parsed, "--require", "--import", "--env-file");
  const given = [...operands, ...parsed.rest].filter((word) => !isExplained(word, base));
  const reads = mayRead([...given, ...loaded], surroundings);
  return extended(base, [...reads, ...(runsInput ? codeActions(undefined, surroundings) : [])]);
}

/** A program is likely to read a file that it is given, and even `node .env` quotes a line of it in its error. */
function mayRead(words: readonly Word[], surroundings: Surroundings): Action[] {
  const paths = words.filter((word) => !prefixOf(word).startsWith("-"));
  return paths.flatMap((path) => actionsOf("may-read", path, surroundings));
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
export function recognisePython(base: Invocation, parsed: Parsed, surroundings: Surroundings): Invocation {
  const [name] = valuesOf(parsed, "-m");
  if (name) {
    const invocation = asJsonTool(base, parsed, surroundings) ?? extended(base, mayRead(parsed.rest, surroundings));
    return { ...invocation, equivalents: [[name, ...parsed.rest]] };
  }
  const [script = "", ...args] = parsed.operands.map(textOf);
  const uploads = baseName(script) === "setup.py" && args.includes("upload") && !args.includes("--help");
  return { ...recogniseInterpreter(base, parsed, surroundings), publishes: uploads };
}

/** `node --run x` is `npm run x` without its pre and post scripts. */
export function recogniseNode(base: Invocation, parsed: Parsed, surroundings: Surroundings): Invocation {
  const [name] = valuesOf(parsed, "--run");
  if (!name) return recogniseInterpreter(base, parsed, surroundings);
  const asNpm = { ...parsed, options: [{ names: ["--ignore-scripts"] }], operands: [name, ...parsed.operands] };
  const reads = mayRead(valuesOf(parsed, "--env-file"), surroundings);
  return { ...base, role: "foreign", actions: [...reads, ...runsScript(base, asNpm, surroundings).actions] };
}

/** perl and ruby rewrite their operands with -i. */
export function recogniseLineEditor(base: Invocation, parsed: Parsed, surroundings: Surroundings): Invocation {
  const files = parsed.operands.slice(hasCode(base) ? 0 : 1);
  const inPlace = optionsNamed(parsed, "-i").at(-1);
  return extended(recogniseInterpreter(base, parsed, surroundings), [
    ...(inPlace ? files.flatMap((file) => inPlaceWrites(file, inPlace.value)) : []),
  ]);
}
