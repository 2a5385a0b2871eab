// Reads a justfile as far as following its recipes needs.
import { parentOf, resolvePath } from "../../model/path";
import type { RunContext, ScriptPlace } from "../spec/invocation";
import { readTaskFile } from "./steps";

export interface Parameter {
  readonly name: string;
  readonly isVariadic: boolean;
  /** An expression. */
  readonly fallback?: string;
}

export interface Recipe {
  readonly name: string;
  readonly parameters: readonly Parameter[];
  /** Each is a name, then its arguments as expressions. */
  readonly dependencies: readonly (readonly string[])[];
  /** Its `[…]` lines, joined. */
  readonly attributes: string;
  readonly body: { text: string; place: ScriptPlace }[];
}

export interface Justfile {
  readonly path: string;
  /** A name may have a recipe for each operating system. */
  readonly recipes: Recipe[];
  readonly aliases: Map<string, string>;
  readonly variables: Map<string, { expression: string; place: ScriptPlace }>;
  readonly settings: Map<string, string>;
  /** The file of each `mod`. */
  readonly modules: Map<string, string>;
}

export const STRING = /"(?:[^"\\]|\\.)*"|'[^']*'|`[^`]*`/.source;

const HEADER = new RegExp(`^@?([\\w-]+)(?![\\w-])((?:${STRING}|[^:"'\`])*):(?!=)(.*)`);
const PARAMETER = new RegExp(`([+*]?)\\$?([\\w-]+)(?:\\s*=\\s*(${STRING}|\\([^)]*\\)|[\\w-]+))?`, "g");
const DEPENDENCY = new RegExp(`\\(((?:${STRING}|[^()"'\`])*)\\)|[\\w:-]+|#.*`, "g");
const ARGUMENT = new RegExp(`${STRING}|[\\w:-]+`, "g");
const MAX_IMPORTS = 20;

export function readJustfile(path: string, runContext: RunContext): Justfile {
  const justfile: Justfile = {
    path,
    recipes: [],
    aliases: new Map(),
    variables: new Map(),
    settings: new Map(),
    modules: new Map(),
  };
  const sources = new Set([path]);
  for (const file of sources) {
    const imports = readInto(justfile, file, runContext);
    for (const imported of sources.size < MAX_IMPORTS ? imports : []) sources.add(imported);
  }
  return justfile;
}

/** Gives the files that this one imports. */
function readInto(justfile: Justfile, file: string, runContext: RunContext): string[] {
  const imports: string[] = [];
  let recipe: Recipe | undefined;
  let attributes = "";
  let line = 1;
  for (const whole of readTaskFile(file, runContext).split(/(?<!\\)\n/)) {
    const place = { file, line };
    line += whole.split("\n").length;
    if (/^\s|^$/.test(whole)) {
      recipe?.body.push({ text: whole, place });
      continue;
    }
    const text = whole.replaceAll("\\\n", " ");
    const [, keyword, name = "", value] = /^(?:(set|alias|export)\s+)?([\w-]+)\s*(?::=\s*(.*)|$)/.exec(text) ?? [];
    const [, link, module = "", target] = /^(import|mod)\??\s+([\w-]*)\s*(?:["'](.*?)["'])?\s*(?:#|$)/.exec(text) ?? [];
    recipe = undefined;
    if (text.startsWith("[")) attributes += text;
    else if (link === "import") imports.push(resolvePath(parentOf(file), target ?? ""));
    else if (link) justfile.modules.set(module, moduleFile(parentOf(file), module, target, runContext));
    else if (keyword === "set") justfile.settings.set(name, value ?? "true");
    else if (keyword === "alias") justfile.aliases.set(name, value?.split(/\s/)[0] ?? "");
    else if (value !== undefined) justfile.variables.set(name, { expression: value, place });
    else recipe = recipeOf(text, attributes);
    if (recipe) justfile.recipes.push(recipe);
    if (!/^[[#]/.test(text)) attributes = "";
  }
  return imports;
}

function moduleFile(folder: string, name: string, given: string | undefined, { files }: RunContext): string {
  const base = resolvePath(folder, given ?? name);
  const candidates = [
    `${base}.just`,
    base,
    ...["mod.just", "justfile", "Justfile", ".justfile"].map((file) => `${base}/${file}`),
  ];
  return candidates.find((path) => files.kind(path) === "file") ?? base;
}

function recipeOf(header: string, attributes: string): Recipe | undefined {
  const [, name, parameters = "", dependencies = ""] = HEADER.exec(header) ?? [];
  if (name === undefined) return undefined;
  return {
    name,
    attributes,
    parameters: [...parameters.matchAll(PARAMETER)].map(([, sign, parameter = "", fallback]) => ({
      name: parameter,
      isVariadic: sign !== "",
      fallback,
    })),
    dependencies: [...dependencies.matchAll(DEPENDENCY)]
      .filter(([text]) => !text.startsWith("#"))
      .map(([text, call]) => call?.match(ARGUMENT) ?? [text]),
    body: [],
  };
}
