// Follows just's recipes for deny rules. Checked against just 1.48.
import { LIMITS } from "../../model/limits";
import { parentOf, resolvePath } from "../../model/path";
import { flatten, type Word } from "../../model/word";
import { extended } from "../spec/actions";
import { hasOption, isAssignment, optionsNamed, type Parsed, valuesOf } from "../spec/argv";
import type { BuiltInSpec, Recogniser, RunContext } from "../spec/invocation";
import { pathFrom } from "../spec/paths";
import { type Justfile, type Recipe, readJustfile, STRING } from "./justfile";
import { NOT_PLAIN, nearestFile, plainText, Steps } from "./steps";

const NAMES = ["justfile", "Justfile", "JUSTFILE", ".justfile", ".Justfile"];
const QUERIES = ["--list", "--summary", "--show", "--dump", "--json", "--variables", "--groups", "--usage"];
const TOKEN = new RegExp(`${STRING}|[\\w-]+|#.*|\\S`, "g");
const MAX_DEPTH = 20;

type Scope = ReadonlyMap<string, string>;

const followsJustfile: Recogniser = (base, parsed, runContext) => {
  const [command] = valuesOf(parsed, "--command");
  if (command) return extended(base, [{ kind: "command", argv: [command, ...parsed.rest] }]);
  if (hasOption(parsed, ...QUERIES, "--dry-run", "--version", "--help", "--fmt", "--init")) return base;
  const firstName = parsed.operands.findIndex((word) => !isAssignment(word));
  const words = firstName < 0 ? [] : parsed.operands.slice(firstName);
  // `just tools/deploy` looks in tools.
  const [, folder = ".", name = ""] = /^(.*\/)?(.*)$/s.exec(flatten(words[0] ?? [])) ?? [];
  const given = valuesOf(parsed, "--justfile").at(-1) ?? runContext.variable("JUST_JUSTFILE");
  const start = runContext.cwd && resolvePath(runContext.cwd, folder);
  const path = given ? pathFrom(runContext.cwd, given) : start && nearestFile(NAMES, start, runContext);
  if (!path) return base;
  const run = new Run(parsed, runContext);
  run.start(readJustfile(path, runContext), name === "" ? [] : [name, ...words.slice(1).map(plainText)], words);
  return extended(base, run.steps.actions);
};

export const JUST: BuiltInSpec = {
  optionsFirst: true,
  stopsAt: ["--command"],
  ignore: `-f|--justfile= -d|--working-directory= --set== -c|--command= -n|--dry-run -l|--list --summary -s|--show= --dump
    --json --variables --groups --usage= -V|--version -h|--help -q|--quiet -v|--verbose -u|--unsorted --yes --no-deps
    --unstable --color= --dump-format= --list-heading= --list-prefix= --list-submodules --no-aliases --group=`,
  options: {
    "-E|--dotenv-path=": "may-read",
    "--shell= --shell-arg= --chooser= --dotenv-filename= --tempdir= --ceiling= --fmt --init": "foreign",
  },
  operands: "text...",
  when: { [`0 ${QUERIES.join("|")}|--version|--help`]: { is: "reader" } },
  recognise: followsJustfile,
};

class Run {
  readonly steps = new Steps();
  private readonly values = new Map<string, string>();
  private readonly overrides: Scope;

  constructor(
    private readonly parsed: Parsed,
    private readonly runContext: RunContext,
  ) {
    const assigned = parsed.operands.filter(isAssignment).map((word) => plainText(word).split(/=(.*)/s));
    const set = optionsNamed(parsed, "--set").map(({ value = [], second = [] }) => [value, second].map(plainText));
    this.overrides = new Map([...assigned, ...set].map(([name = "", value = ""]) => [name, value]));
  }

  /** Each recipe takes as many words as it has parameters, and the next word is another recipe. */
  start(root: Justfile, texts: readonly string[], words: readonly Word[]): void {
    for (const name of root.variables.keys()) this.variable(root, name, 0);
    let next = 0;
    do {
      this.steps.word = words[next];
      let path = texts[next++] ?? "";
      while (this.find(root, path).isModule && next < texts.length) path += `::${texts[next++]}`;
      const { justfile, recipes } = this.find(root, path);
      const parameters = recipes[0]?.parameters ?? [];
      const end = parameters.some(({ isVariadic }) => isVariadic) ? texts.length : next + parameters.length;
      for (const recipe of recipes) this.visit(justfile, recipe, texts.slice(next, end));
      next = end;
    } while (next < texts.length);
  }

  /** With no name, or a module's, it is the default recipe. */
  private find(
    justfile: Justfile,
    path: string,
    depth = 0,
  ): { justfile: Justfile; recipes: Recipe[]; isModule?: boolean } {
    const [name = "", ...rest] = (justfile.aliases.get(path) ?? path).split("::");
    const module = justfile.modules.get(name);
    if (module !== undefined && depth < MAX_DEPTH) {
      return this.find(readJustfile(module, this.runContext), rest.join("::"), depth + 1);
    }
    const usual = justfile.recipes.find(({ attributes }) => /\bdefault\b/.test(attributes)) ?? justfile.recipes[0];
    const recipes = justfile.recipes.filter((recipe) => recipe.name === (name || usual?.name));
    return { justfile, recipes, isModule: name === "" && depth > 0 };
  }

  private visit(justfile: Justfile, recipe: Recipe, args: readonly string[]): void {
    if (!this.steps.isFirstVisit(justfile.path, recipe.name, recipe.attributes, ...args)) return;
    const scope = new Map<string, string>();
    for (const [index, { name, isVariadic, fallback = '""' }] of recipe.parameters.entries()) {
      const given = isVariadic && index < args.length ? args.slice(index).join(" ") : args[index];
      scope.set(name, given ?? this.evaluate(justfile, fallback, scope));
    }
    for (const [name = "", ...expressions] of hasOption(this.parsed, "--no-deps") ? [] : recipe.dependencies) {
      const found = this.find(justfile, name);
      const values = expressions.map((expression) => this.evaluate(justfile, expression, scope));
      for (const dependency of found.recipes) this.visit(found.justfile, dependency, values);
    }
    this.follow(justfile, recipe, scope, args);
  }

  private follow(justfile: Justfile, recipe: Recipe, scope: Scope, args: readonly string[]): void {
    const interpolate = (text: string): string =>
      text.replace(/\{\{\{\{|\{\{(.*?)\}\}/g, (_, inner?: string) =>
        inner ? this.evaluate(justfile, inner, scope) : "{{",
      );
    const lines = recipe.body.filter(({ text }) => text.trim() !== "");
    const [first] = lines;
    if (!first) return;
    const isPositional =
      justfile.settings.has("positional-arguments") || recipe.attributes.includes("positional-arguments");
    const prelude = isPositional
      ? `set -- ${args.map((text) => `"${text.replace(/["\\`]/g, "\\$&")}"`).join(" ")}; `
      : "";
    const via = `just ${recipe.name}`;
    const folder = this.folderOf(justfile, recipe.attributes);
    const interpreter = /^\s*#!(.*)/.exec(first.text)?.[1] ?? /\bscript\b\(?([^\]]*)/.exec(recipe.attributes)?.[1];
    if (interpreter === undefined) {
      for (const { text, place } of lines)
        this.steps.add(prelude + interpolate(text.replace(/^[\s@?-]*|\\\n\s*/g, "")), place, via, folder);
      return;
    }
    const margin = first.text.search(/\S/);
    const script = interpolate(lines.map(({ text }) => text.slice(margin)).join("\n"));
    if (/^$|\b(?:ba|da|z|k)?sh\b/.test(interpreter)) this.steps.add(prelude + script, first.place, via, folder);
  }

  private folderOf(justfile: Justfile, attributes: string): string {
    const { cwd } = this.runContext;
    if (attributes.includes("no-cd")) return cwd ?? NOT_PLAIN;
    const given = valuesOf(this.parsed, "--working-directory").at(-1);
    const base = given ? (pathFrom(cwd, given) ?? NOT_PLAIN) : parentOf(justfile.path);
    const own = /working-directory\W+?["'](.*?)["']/.exec(attributes)?.[1] ?? ".";
    const shared = /["'](.*?)["']/.exec(justfile.settings.get("working-directory") ?? "")?.[1] ?? ".";
    return resolvePath(resolvePath(base, shared), own);
  }

  private variable(justfile: Justfile, name: string, depth: number): string {
    const definition = justfile.variables.get(name);
    const key = `${justfile.path} ${name}`;
    const known = this.overrides.get(name) ?? this.values.get(key);
    if (known !== undefined || !definition || depth > MAX_DEPTH) return known ?? NOT_PLAIN;
    const value = this.evaluate(justfile, definition.expression, new Map(), depth + 1, definition.place);
    this.values.set(key, value);
    return value;
  }

  /** Strings and variables, joined by `+` or `/`. A backtick runs as it is evaluated. */
  private evaluate(
    justfile: Justfile,
    expression: string,
    scope: Scope,
    depth = 0,
    place = { file: justfile.path, line: 1 },
  ): string {
    const tokens = (expression.match(TOKEN) ?? []).filter((token) => !token.startsWith("#"));
    const parts = tokens.map((token) => {
      if (token.startsWith("`")) this.steps.add(token.slice(1, -1), place, "just", this.folderOf(justfile, ""));
      if (/^["']./s.test(token))
        return token.startsWith("'") ? token.slice(1, -1) : token.slice(1, -1).replace(/\\(["\\])/g, "$1");
      if (token === "+" || token === "/") return token === "/" ? "/" : "";
      return scope.get(token) ?? this.variable(justfile, token, depth);
    });
    const value = parts.join("");
    return tokens.some((token) => /^[({]$/.test(token)) || value.length > LIMITS.scriptBytes ? NOT_PLAIN : value;
  }
}
