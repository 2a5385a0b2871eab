import { LIMITS } from "../../../model/limits";
import type { ScriptPlace } from "../../spec/invocation";
import { NOT_PLAIN } from "../steps";
import { referenceEnd, Variables } from "./variables";

export interface Line {
  readonly text: string;
  readonly place: ScriptPlace;
}

export interface Rule {
  readonly prerequisites: readonly string[];
  readonly recipe: Line[];
  /** `target: NAME = value`. */
  readonly variable?: readonly [name: string, text: string];
}

export interface Sources {
  /** The path and text of an included file. */
  open(name: string): { file: string; text: string } | undefined;
  inherited(name: string): string | undefined;
}

/** Whether the lines under a condition count: `maybe` when it cannot be evaluated. */
type Truth = "yes" | "no" | "maybe";

interface Condition {
  now: Truth;
  /** Whether an earlier branch was taken. */
  taken: Truth;
}

const MAX_FILES = 20;
const MAX_CONDITIONS = 50;
const MAX_TARGETS = 20_000;
const ASSIGNMENT = /^((?:(?:export|override|private)[ \t]+){0,3})([^\s:=?+!#]+)[ \t]*(:{0,3}=|[?+!]=)[ \t]*/;

/** Reads the plain part of make's language: variables, conditions, includes and rules. It runs nothing. */
export class Makefile {
  readonly rules = new Map<string, Rule[]>();
  /** What `$(shell …)` has run so far. */
  readonly shellLines: Line[] = [];
  readonly variables: Variables;
  firstTarget: string | undefined;
  private readonly conditions: Condition[] = [];
  private recipe: Line[] | undefined;
  private place: ScriptPlace = { file: "", line: 0 };
  private opened = 0;
  private bytesLeft: number = LIMITS.scriptBytes;
  private targets = 0;

  constructor(private readonly sources: Sources) {
    this.variables = new Variables(sources.inherited, (text) => this.shellLines.push({ text, place: this.place }));
  }

  include(name: string): void {
    const found = ++this.opened > MAX_FILES || this.bytesLeft < 0 ? undefined : this.sources.open(name);
    this.bytesLeft -= found?.text.length ?? 0;
    if (found) this.read(found.text, found.file);
    else this.variables.isIncomplete = true;
  }

  /** Expands a line of a recipe. */
  expand({ text, place }: Line, locals: ReadonlyMap<string, string>): string {
    this.place = place;
    return this.variables.expand(text, locals);
  }

  read(source: string, file: string): void {
    const lines = logicalLines(source, file);
    for (let index = 0; index < lines.length; index++) {
      const { text, place } = lines[index] as Line;
      this.place = place;
      if (text.startsWith("\t") && this.recipe) {
        if (this.truth() !== "no") this.recipe.push({ text: text.slice(1).replaceAll("\n\t", "\n"), place });
        continue;
      }
      const statement = text.replaceAll("\\\n", " ").trim();
      const plain = withoutComment(statement);
      const macro = /^(?:(?:export|override)[ \t]+)?define[ \t]+([^\s:=?+]+)/.exec(plain)?.[1];
      if (macro) {
        const start = index + 1;
        while (++index < lines.length && !lines[index]?.text.trim().startsWith("endef"));
        const body = lines.slice(start, index).map((line) => line.text);
        this.assign(macro, "=", body.join("\n"), false);
      } else if (plain !== "" && !this.condition(plain) && this.truth() !== "no") this.statement(plain, statement);
    }
    this.recipe = undefined;
  }

  private truth(): Truth {
    if (this.conditions.some(({ now }) => now === "no")) return "no";
    return this.conditions.some(({ now }) => now === "maybe") ? "maybe" : "yes";
  }

  private condition(text: string): boolean {
    const match = /^(else\b[ \t]*|endif\b)?(?:if(n?)(eq|def)\b[ \t]*(.*))?/.exec(text);
    if (!match?.[0] || /^[ \t]*[:=?+]/.test(text.slice(match[0].length))) return false;
    const [, closer, negation, kind, argument = ""] = match;
    const earlier = closer ? this.conditions.pop() : undefined;
    if (closer === "endif" || this.conditions.length >= MAX_CONDITIONS) return true;
    const taken = earlier?.taken ?? "no";
    const holds = kind && taken !== "yes" && this.truth() !== "no" ? this.evaluate(kind, argument, !negation) : "yes";
    const now = taken === "yes" || holds === "no" ? "no" : taken === "maybe" ? "maybe" : holds;
    this.conditions.push({ now, taken: taken === "yes" || holds === "no" ? taken : holds });
    return true;
  }

  private evaluate(kind: string, argument: string, wanted: boolean): Truth {
    const text = this.variables.expand(kind === "def" ? `$(${argument.trim()})` : argument.trim());
    const sides = text.startsWith("(") ? text.slice(1, -1).split(",") : [];
    if (text.includes(NOT_PLAIN) || (kind === "eq" && sides.length !== 2)) return "maybe";
    const holds = kind === "def" ? text !== "" : sides[0]?.trim() === sides[1]?.trim();
    return holds === wanted ? "yes" : "no";
  }

  private assign(name: string, operator: string, text: string, overrides: boolean): void {
    const truth = this.truth();
    if (truth === "no" || (this.variables.isFixed(name) && !overrides)) return;
    this.variables.assign(name, operator, text, truth === "yes");
  }

  private statement(text: string, withComment: string): void {
    this.recipe = undefined;
    const assignment = ASSIGNMENT.exec(text);
    const include = /^(?:-|s)?include[ \t]/.exec(text);
    if (assignment) {
      const [all, modifiers = "", name = "", operator = ""] = assignment;
      this.assign(this.variables.expand(name), operator, text.slice(all.length), modifiers.includes("override"));
    } else if (include) {
      for (const name of this.words(text.slice(include[0].length))) this.include(name);
    } else this.rule(text, withComment);
  }

  private rule(text: string, withComment: string): void {
    const colon = indexOutsideReferences(text, ":");
    const targets = this.words(colon < 0 ? text : text.slice(0, colon));
    if (colon < 0) return;
    const semicolon = indexOutsideReferences(text, ";");
    const right = text
      .slice(colon + 1, semicolon > colon ? semicolon : undefined)
      .replace(/^:/, "")
      .trim();
    const own = ASSIGNMENT.exec(right);
    const rule: Rule = own
      ? { prerequisites: [], recipe: [], variable: [own[2] ?? "", right.slice(own[0].length)] }
      : { prerequisites: this.words(right).filter((name) => name !== "|"), recipe: [] };
    if (semicolon > colon) rule.recipe.push({ text: withComment.slice(semicolon + 1), place: this.place });
    for (const target of targets) {
      if (++this.targets > MAX_TARGETS) break;
      if (!this.rules.get(target)?.push(rule)) this.rules.set(target, [rule]);
      if (!own && !/^\.[^/]*$|%/.test(target)) this.firstTarget ??= target;
    }
    this.recipe = rule.recipe;
  }

  private words(text: string): string[] {
    return this.variables.expand(text).split(/\s+/).filter(Boolean);
  }
}

/** A line that ends in a backslash goes on in the next. */
function logicalLines(source: string, file: string): Line[] {
  const lines: Line[] = [];
  let pending: string[] = [];
  for (const [index, text] of [...source.split(/\r?\n/), ""].entries()) {
    pending.push(text);
    if (text.endsWith("\\") && !text.endsWith("\\\\")) continue;
    lines.push({ text: pending.join("\n"), place: { file, line: index + 2 - pending.length } });
    pending = [];
  }
  return lines;
}

function withoutComment(text: string): string {
  const hash = indexOutsideReferences(text, "#");
  return hash < 0 ? text : text.slice(0, hash).trimEnd();
}

function indexOutsideReferences(text: string, wanted: string): number {
  for (let at = 0; at < text.length; ) {
    if (text[at] === wanted) return at;
    at = text[at] === "$" ? referenceEnd(text, at + 1) : at + (text[at] === "\\" ? 2 : 1);
  }
  return -1;
}
