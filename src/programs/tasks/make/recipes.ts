import { LIMITS } from "../../../model/limits";
import { resolvePath } from "../../../model/path";
import { flatten, literal, textOf, type Word } from "../../../model/word";
import { extended } from "../../spec/actions";
import { hasOption, isAssignment, type Parsed, valuesOf } from "../../spec/argv";
import type { Action, Recogniser, RunContext } from "../../spec/invocation";
import { contentOf } from "../../spec/paths";
import { folderOf } from "../../spec/places";
import { MAX_LINES, NOT_PLAIN, plainText, SHELL_ARGUMENTS } from "../steps";
import { type Line, Makefile, type Rule } from "./makefile";

/** Past these, the rest of the build is not followed: make is a foreign program in any case. */
const MAX_VISITS = 2000;
const MAX_DEPTH = 100;
const MAX_PATTERNS = 100;

/** Follows the recipes of the goals and of their prerequisites, whether or not they are up to date. */
export const followsRecipes: Recogniser = (base, parsed, runContext) => {
  const folder = folderOf(base, runContext);
  if (folder === undefined || hasOption(parsed, "--version", "--help")) return base;
  // `-j 4` and `-l 2.5` take a number only if one follows.
  const goals = parsed.operands.filter((word) => !isAssignment(word) && !/^[\d.]+$/.test(flatten(word)));
  const makefile = readMakefiles(folder, goals, parsed, runContext);
  const build = new Build(makefile, hasOption(parsed, "--dry-run", "--question", "--touch"));
  build.takeShellLines("make", goals[0]);
  for (const goal of goals) build.visit(flatten(goal), goal);
  const defaultGoal =
    makefile.variables.expand("$(.DEFAULT_GOAL)").replace(NOT_PLAIN, "").trim() || makefile.firstTarget;
  if (goals.length === 0 && defaultGoal) build.visit(defaultGoal, undefined);
  return extended(base, build.actions);
};

function readMakefiles(folder: string, goals: readonly Word[], parsed: Parsed, runContext: RunContext): Makefile {
  const { files } = runContext;
  const given: Readonly<Record<string, string>> = { CURDIR: folder, MAKECMDGOALS: goals.map(plainText).join(" ") };
  const makefile = new Makefile({
    open(name) {
      const file = resolvePath(folder, name);
      const text = textOf(contentOf(literal(name), { ...runContext, cwd: folder }));
      return text === undefined ? undefined : { file, text };
    },
    inherited(name) {
      const value = Object.hasOwn(given, name) ? literal(given[name] ?? "") : runContext.variable(name);
      return value && plainText(value);
    },
  });
  for (const word of parsed.operands.filter(isAssignment)) {
    const [name = "", ...value] = plainText(word).split("=");
    makefile.variables.fix(name.replace(/[:?+]$/, ""), value.join("="));
  }
  for (const text of valuesOf(parsed, "--eval")) makefile.read(plainText(text), resolvePath(folder, "--eval"));
  const usual = ["GNUmakefile", "makefile", "Makefile"].filter((name) => files.kind(resolvePath(folder, name)));
  const named = valuesOf(parsed, "--file").map(flatten);
  for (const name of named.length > 0 ? named : usual.slice(0, 1)) makefile.include(name);
  return makefile;
}

/** One run of make, as the lines of shell that it would start. */
class Build {
  readonly actions: Action[] = [];
  private readonly visited = new Set<string>();
  private readonly patterns: string[];
  private steps = 0;

  constructor(
    private readonly makefile: Makefile,
    private readonly isDry: boolean,
  ) {
    this.patterns = [...makefile.rules.keys()].filter((target) => target.includes("%")).slice(0, MAX_PATTERNS);
  }

  /** `$(shell …)` runs as it is expanded, even in a dry run. */
  takeShellLines(via: string, word: Word | undefined): void {
    for (const line of this.makefile.shellLines.splice(0)) this.add(line, via, word);
  }

  visit(target: string, word: Word | undefined, inherited: ReadonlyMap<string, string> = new Map(), depth = 0): void {
    if (!this.spend() || this.visited.has(target) || this.visited.size > MAX_VISITS || depth > MAX_DEPTH) return;
    this.visited.add(target);
    const { rules, stem } = this.rulesFor(target, depth);
    const locals = new Map(inherited);
    const prerequisites: string[] = [];
    for (const { variable, prerequisites: names } of rules) {
      if (!this.spend(1 + names.length)) return;
      if (variable && locals.size < MAX_PATTERNS)
        locals.set(variable[0], this.makefile.variables.expand(variable[1], locals));
      for (const name of names) prerequisites.push(name.replace("%", () => stem));
    }
    for (const name of prerequisites) this.visit(name, word, locals, depth + 1);
    locals
      .set("@", target)
      .set("*", stem)
      .set("<", prerequisites[0] ?? "")
      .set("^", prerequisites.join(" "));
    for (const { recipe } of rules) this.follow(recipe, locals, `make ${target}`, word);
  }

  private spend(steps = 1): boolean {
    this.steps += steps;
    return this.steps <= LIMITS.steps;
  }

  /** A target with no recipe of its own takes one from a pattern rule. `%:` alone is tried for goals only. */
  private rulesFor(target: string, depth: number): { rules: Rule[]; stem: string } {
    const own = this.makefile.rules.get(target) ?? [];
    if (own.some(({ recipe }) => recipe.length > 0)) return { rules: own, stem: "" };
    let best = { rules: own, stem: "" };
    for (const pattern of this.patterns) {
      const [before = "", after = ""] = pattern.split("%");
      const stem = target.slice(before.length, target.length - after.length);
      const fits =
        stem !== "" && before + stem + after === target && (pattern !== "%" || (depth === 0 && own.length === 0));
      if (fits && (best.stem === "" || stem.length < best.stem.length)) {
        best = { rules: own.concat(this.makefile.rules.get(pattern) ?? []), stem };
      }
    }
    return best;
  }

  private follow(
    recipe: readonly Line[],
    locals: ReadonlyMap<string, string>,
    via: string,
    word: Word | undefined,
  ): void {
    const commands: Line[] = [];
    for (const line of recipe) {
      if (!this.spend(1 + line.text.length / 100) || this.actions.length + commands.length >= MAX_LINES) break;
      const expanded = this.makefile.expand(line, locals);
      this.takeShellLines(via, word);
      // A macro may hold several lines, each with its own `@`, `-` or `+`.
      for (const text of expanded.split(/(?<!\\)\n/)) {
        const marks = /^[\s@+-]*/.exec(text)?.[0] ?? "";
        if (!this.isDry || marks.includes("+")) commands.push({ text: text.slice(marks.length), place: line.place });
      }
    }
    const [first] = commands;
    if (first && this.makefile.rules.has(".ONESHELL")) {
      this.add({ text: commands.map(({ text }) => text).join("\n"), place: first.place }, via, word);
    } else for (const command of commands) this.add(command, via, word);
  }

  private add({ text, place }: Line, via: string, word: Word | undefined): void {
    if (text.trim() === "" || text.length > LIMITS.scriptBytes || this.actions.length >= MAX_LINES) return;
    this.actions.push({ kind: "shell", text: literal(text), args: SHELL_ARGUMENTS, place, via, word });
  }
}
