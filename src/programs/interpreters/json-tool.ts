// `python -m json.tool` is the one module that agents use as a filter all day.
import { resolvePath } from "../../model/path";
import { literal, textOf } from "../../model/word";
import { type Parsed, readArgv } from "../spec/argv";
import { interpret } from "../spec/interpret";
import type { BuiltInSpec, Invocation, RunContext } from "../spec/invocation";

const JSON_TOOL: BuiltInSpec = {
  is: "reader",
  ignore: "--sort-keys --no-ensure-ascii --json-lines --indent= --tab --no-indent --compact -h|--help",
  operands: "read write",
};

/** What the command does, if it is plain `python -m json.tool …` and the module is surely Python's own. */
export function asJsonTool(base: Invocation, parsed: Parsed, runContext: RunContext): Invocation | undefined {
  const [module, ...others] = parsed.options;
  if (textOf(module?.value) !== "json.tool" || others.length > 0 || mayShadowModules(runContext)) return undefined;
  return interpret(readArgv([literal("json.tool"), ...parsed.rest], JSON_TOOL), base.reading, runContext);
}

/** With -m, Python looks for every import in the current folder first. */
function mayShadowModules({ cwd, files }: RunContext): boolean {
  if (cwd === undefined) return true;
  const isModule = (name: string): boolean => /\.(?:py[cdw]?|so)$/i.test(name);
  const isPackage = (name: string): boolean =>
    files.list(resolvePath(cwd, name)).some((each) => /^__init__\./i.test(each));
  return files.list(cwd).some((name) => isModule(name) || (/^\w+$/.test(name) && isPackage(name)));
}
