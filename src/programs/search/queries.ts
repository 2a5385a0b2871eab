// Files that a jq or yq program opens by itself.
import { flatten, literal, unflatten, type Word } from "../../model/word";
import { CURRENT_FOLDER, extended } from "../spec/actions";
import { hasOption, type Parsed, valuesOf } from "../spec/argv";
import type { Action, Recogniser, RunContext } from "../spec/invocation";
import { contentOf, from } from "../spec/paths";

/** Each way of giving the program. yq takes a first operand that ends in `.yq` for a file that holds it. */
function programText(parsed: Parsed, runContext: RunContext): string {
  const [first = []] = parsed.operands;
  const isFile = hasOption(parsed, "-f") || flatten(first).endsWith(".yq");
  const files = [...valuesOf(parsed, "--from-file"), ...(isFile ? [first] : [])];
  const texts = [first, ...valuesOf(parsed, "--expression"), ...files.map((file) => contentOf(file, runContext) ?? [])];
  return texts.map(flatten).join("\n");
}

/** `import "a" as $a` reads a.json, and `include "a"` a.jq, from the folders that jq searches. */
function imports(program: string, parsed: Parsed): Action[] {
  const searched = [...program.matchAll(/search"?\s*:\s*"([^"]*)"/g)].map((match) => unflatten(match[1] ?? ""));
  const folders = [CURRENT_FOLDER, ...valuesOf(parsed, "-L"), ...searched].slice(0, MAX_NAMED);
  const names = [...program.matchAll(/\b(?:import|include)\s*"([^"]*)"(\s*as\s*\$)?/g)].slice(0, MAX_NAMED);
  return names.flatMap(([, name, isData]) =>
    folders.map((folder): Action => {
      return { kind: "read", path: from(folder, unflatten(`${name}.${isData ? "json" : "jq"}`)), unsure: true };
    }),
  );
}

const MAX_NAMED = 32;

export const recogniseJq: Recogniser = (base, parsed, runContext) =>
  extended(base, imports(programText(parsed, runContext), parsed));

/** An operator that opens a file, or runs text as a program. Its argument may be computed. */
const LOADS = /(?<![\w.$])(?:(?:str|xml)?_?load\w*|eval)\s*\(\s*(?:"([^"\\\0]*)"\s*\))?/g;

export const recogniseYq: Recogniser = (base, parsed, runContext) => {
  const program = programText(parsed, runContext);
  const paths = [...program.matchAll(LOADS)].map(([call, path]): Word | undefined =>
    path === undefined || call.startsWith("eval") ? undefined : literal(path),
  );
  const reads = paths.flatMap((path): Action[] => (path ? [{ kind: "read", path }] : []));
  return extended(base, [...reads, ...imports(program, parsed)], paths.includes(undefined) ? "foreign" : base.role);
};
