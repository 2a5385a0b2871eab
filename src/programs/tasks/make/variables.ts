import { NOT_PLAIN } from "../steps";

const MAX_DEPTH = 40;
/** Characters looked at or made while expanding one Makefile. Past it, every reference is a hole. */
const BUDGET = 1_000_000;

const DEFAULTS: Readonly<Record<string, string>> = {
  MAKE: "make",
  RM: "rm -f",
  CC: "cc",
  CXX: "c++",
  SHELL: "/bin/sh",
};

interface Variable {
  readonly value: string;
  /** Set with `:=`, so its value is not expanded again. */
  readonly isExpanded: boolean;
}

/** Names that hold for one recipe or one `$(call …)`: `$@`, `$1`, and a target's own variables. */
export type Locals = ReadonlyMap<string, string>;

/** make's variables and their expansion. Of its functions, only `shell`, `call` and `strip` are understood. */
export class Variables {
  private readonly values = new Map<string, Variable>();
  private readonly fixed = new Set<string>();
  private budget = BUDGET;
  /** Some of the Makefile was not read, so a variable that we have not seen may still be set. */
  isIncomplete = false;

  constructor(
    private readonly inherited: (name: string) => string | undefined,
    private readonly runs: (line: string) => void,
  ) {}

  /** From the command line, which beats the Makefile. */
  fix(name: string, value: string): void {
    this.values.set(name, { value, isExpanded: false });
    this.fixed.add(name);
  }

  isFixed(name: string): boolean {
    return this.fixed.has(name);
  }

  /** Under a condition that cannot be evaluated, an assignment that changes a value leaves a hole. */
  assign(name: string, operator: string, text: string, isSure: boolean): void {
    const old = this.lookUp(name);
    if (operator === "?=" && old) return;
    const isExpanded = operator === "+=" ? old?.isExpanded === true : operator !== "=" && operator !== "?=";
    let value = isExpanded ? this.expand(text) : text;
    if (operator === "!=") value = this.shell(value);
    if (operator === "+=" && old) value = `${old.value} ${isSure ? value : NOT_PLAIN}`;
    const isInDoubt = !isSure && operator !== "+=" && old !== undefined && old.value !== value;
    this.values.set(name, isInDoubt ? { value: NOT_PLAIN, isExpanded: true } : { value, isExpanded });
  }

  expand(text: string, locals: Locals = new Map(), depth = 0): string {
    let result = "";
    let at = 0;
    for (let dollar = text.indexOf("$"); dollar >= 0; dollar = text.indexOf("$", at)) {
      const end = referenceEnd(text, dollar + 1);
      const name = end - dollar > 2 ? text.slice(dollar + 2, end - 1) : text.slice(dollar + 1, end);
      this.budget -= end - dollar;
      const isSpent = depth > MAX_DEPTH || this.budget < 0;
      const value = name === "$" ? "$" : isSpent ? NOT_PLAIN : this.reference(name, locals, depth + 1);
      this.budget -= value.length;
      result += text.slice(at, dollar) + (this.budget < 0 ? NOT_PLAIN : value);
      at = end;
    }
    return result + text.slice(at);
  }

  private lookUp(name: string): Variable | undefined {
    const own = this.values.get(name);
    const value = own
      ? undefined
      : (this.inherited(name) ?? (Object.hasOwn(DEFAULTS, name) ? DEFAULTS[name] : undefined));
    return value === undefined ? own : { value, isExpanded: true };
  }

  private reference(text: string, locals: Locals, depth: number): string {
    const call = /^([a-z-]+)[ \t]/.exec(text);
    if (call) return this.apply(call[1] ?? "", text.slice(call[0].length), locals, depth);
    const name = this.expand(text, locals, depth);
    const local = locals.get(name);
    if (local !== undefined) return local;
    const variable = this.lookUp(name);
    if (variable) return variable.isExpanded ? variable.value : this.expand(variable.value, locals, depth);
    // `$(SOURCES:.c=.o)`, `$(@D)` and computed names.
    return this.isIncomplete || /[^\w.-]/.test(name) || name === "1" ? NOT_PLAIN : "";
  }

  private apply(name: string, argument: string, locals: Locals, depth: number): string {
    const text = this.expand(argument, locals, depth);
    if (name === "shell") return this.shell(text);
    if (name === "strip") return text.trim();
    if (name === "eval") this.isIncomplete = true;
    if (name !== "call") return /^(?:info|warning|error|eval)$/.test(name) ? "" : NOT_PLAIN;
    this.budget -= locals.size;
    const [macro = "", ...args] = text.split(",");
    const numbered = args.slice(0, 9).map((value, index): [string, string] => [String(index + 1), value]);
    return this.reference(macro.trim(), new Map([...locals, ...numbered]), depth);
  }

  private shell(line: string): string {
    this.runs(line);
    return NOT_PLAIN;
  }
}

/** Where the reference whose `$` stands before `start` ends. */
export function referenceEnd(text: string, start: number): number {
  const open = text[start];
  if (open !== "(" && open !== "{") return Math.min(start + 1, text.length);
  const close = open === "(" ? ")" : "}";
  let depth = 0;
  for (let at = start; at < text.length; at++) {
    if (text[at] === open) depth++;
    else if (text[at] === close && --depth === 0) return at + 1;
  }
  return text.length;
}
