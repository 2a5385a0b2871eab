// Where an interpreter's code comes from. The code itself is never interpreted.
import { baseName } from "../../model/path";
import { textOf } from "../../model/word";
import { runsScript } from "../node/scripts";
import { inPlaceWrites } from "../search/sed";
import { actionsOf, codeActions, extended } from "../spec/actions";
import { hasOption, optionsNamed, type Parsed, valuesOf } from "../spec/argv";
import type { Invocation, Surroundings } from "../spec/invocation";
import { isStdin } from "../spec/paths";

export function recogniseInterpreter(base: Invocation, parsed: Parsed, surroundings: Surroundings): Invocation {
  const { argv, operands } = parsed;
  // Only alone: `python x.py --version` runs the script.
  if (argv.length === 2 && hasOption(parsed, "--version") && /^(--[a-z]+|-[vV])$/.test(textOf(argv[1]) ?? "")) {
    return { ...base, role: "reader", actions: [] };
  }
  const runsInput = !hasCode(base) && (operands.length === 0 || isStdin(operands[0]));
  // An error message quotes the line that it could not read, so `node .env` shows a secret too.
  const script = base.actions.every(({ kind }) => kind === "chdir") ? operands.slice(0, 1) : [];
  const loaded = [...script, ...valuesOf(parsed, "--require", "--import", "--env-file")];
  const reads = loaded.flatMap((path) => actionsOf("may-read", path, surroundings));
  return extended(base, [...reads, ...(runsInput ? codeActions(undefined, surroundings) : [])]);
}

function hasCode({ actions }: Invocation): boolean {
  return actions.some(({ kind }) => kind === "code");
}

/** To deny rules, `python -m pip install x` is also `pip install x`. */
export function recognisePython(base: Invocation, parsed: Parsed, surroundings: Surroundings): Invocation {
  const [name] = valuesOf(parsed, "-m");
  if (name) return { ...base, equivalents: [[name, ...parsed.rest]] };
  const [script = "", ...args] = parsed.operands.map(textOf);
  const uploads = baseName(script) === "setup.py" && args.includes("upload") && !args.includes("--help");
  return { ...recogniseInterpreter(base, parsed, surroundings), publishes: uploads };
}

/** `node --run x` is `npm run x` without its pre and post scripts. */
export function recogniseNode(base: Invocation, parsed: Parsed, surroundings: Surroundings): Invocation {
  const [name] = valuesOf(parsed, "--run");
  if (!name) return recogniseInterpreter(base, parsed, surroundings);
  const asNpm = { ...parsed, options: [{ names: ["--ignore-scripts"] }], operands: [name, ...parsed.operands] };
  const reads = valuesOf(parsed, "--env-file").flatMap((path) => actionsOf("may-read", path, surroundings));
  return { ...base, role: "foreign", actions: [...reads, ...runsScript(base, asNpm, surroundings).actions] };
}

/** perl and ruby read their operands with -n and -p, and rewrite them with -i. */
export function recogniseLineEditor(base: Invocation, parsed: Parsed, surroundings: Surroundings): Invocation {
  const files = parsed.operands.slice(hasCode(base) ? 0 : 1);
  const inPlace = optionsNamed(parsed, "-i").at(-1);
  return extended(recogniseInterpreter(base, parsed, surroundings), [
    ...files.map((path) => ({ kind: "read" as const, path, unsure: true })),
    ...(inPlace ? files.flatMap((file) => inPlaceWrites(file, inPlace.value)) : []),
  ]);
}
