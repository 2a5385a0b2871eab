// Cuts an awk program into tokens, and stops wherever two awks would cut it differently.
import { HOLE_MARK } from "../../model/word";
import { Cursor } from "./cursor";

export interface AwkToken {
  /** `lost` ends the list. A string's text has `HOLE_MARK` for what is not known of it. */
  readonly kind: "name" | "string" | "number" | "regex" | "mark" | "lost";
  readonly text: string;
}

const SPACE = /[ \t\r]+|\\\r?\n|#[^\n]*/y;
const NAME = /[A-Za-z_]\w*/y;
const NUMBER = /(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?|\0/y;
const MARK = /\|[|&]|&&|>>|[<>=!]=|\+\+|--|[-+*/%^=<>!~?:;,(){}[\]$|\n]/y;
const CHARACTER_CLASS = /\[:[a-z]+:\]/y;
const BEFORE_AN_OPERAND = /^(print|printf|return|else|do|exit)$/;
/** After these, one awk divides and another starts a regular expression. */
const UNDECIDED = /^(\+\+|--|\$|\0|length|getline|case|in)$/;
const ESCAPES: Readonly<Record<string, string>> = { n: "\n", t: "\t", '"': '"', "\\": "\\" };

/** `HOLE_MARK` in the program stands for a number. */
export function awkTokens(program: string): AwkToken[] {
  return new AwkLexer(program).all();
}

export function isMark(token: AwkToken | undefined, ...texts: readonly string[]): boolean {
  return token?.kind === "mark" && texts.includes(token.text);
}

class AwkLexer extends Cursor {
  private readonly tokens: AwkToken[] = [];
  /** For each open parenthesis, whether it holds the condition of a statement. */
  private readonly conditions: boolean[] = [];
  private closedCondition = false;

  all(): AwkToken[] {
    while (this.at < this.source.length) {
      if (this.take(SPACE)) continue;
      const start = this.at;
      const token = this.token();
      if (!token) return [...this.tokens, { kind: "lost", text: this.source.slice(start, start + 40) }];
      const last = this.tokens.at(-1);
      if (isMark(token, "(")) this.conditions.push(last?.kind === "name" && /^(if|while|for)$/.test(last.text));
      if (isMark(token, ")")) this.closedCondition = this.conditions.pop() ?? true;
      if (!(isMark(token, "\n") && isMark(last, ",", "&&", "||", "?", ":"))) this.tokens.push(token);
    }
    return this.tokens;
  }

  private token(): AwkToken | undefined {
    const char = this.source[this.at];
    if (char === '"') return this.string();
    if (char === "/") {
      const meaning = this.slash();
      if (meaning !== "division") return meaning && this.regex();
    }
    const name = this.take(NAME);
    // A hole may be empty, and join two names.
    if (name) return this.source[this.at] === HOLE_MARK ? undefined : { kind: "name", text: name };
    const number = this.take(NUMBER);
    // gawk reads `0xasystem` as a number and a call.
    if (number) return this.take(/[xXeE]/y) ? undefined : { kind: "number", text: number };
    const mark = this.take(MARK);
    return mark === undefined ? undefined : { kind: "mark", text: mark };
  }

  private slash(): "division" | "regex" | undefined {
    const last = this.tokens.at(-1);
    if (!last || (last.kind === "name" && BEFORE_AN_OPERAND.test(last.text))) return "regex";
    const isUndecided =
      last.kind === "regex" ||
      (last.kind !== "string" && UNDECIDED.test(last.text)) ||
      (isMark(last, ")") && this.closedCondition);
    if (!isUndecided && last.kind === "mark" && !isMark(last, ")", "]")) return "regex";
    const mayBeRegex = isUndecided || this.source[this.at + 1] === "=";
    return mayBeRegex && this.lineHasAnotherSlash() ? undefined : "division";
  }

  private lineHasAnotherSlash(): boolean {
    for (let at = this.at + 1; at < this.source.length; at++) {
      if (this.source[at] === "/") return true;
      if (this.source[at] === "\n" && !/\\\r?$/.test(this.source.slice(Math.max(at - 2, 0), at))) return false;
    }
    return false;
  }

  private string(): AwkToken | undefined {
    let text = "";
    for (this.at++; this.at < this.source.length; ) {
      const char = this.next();
      if (char === '"') return { kind: "string", text };
      if (char === "\n") return undefined;
      const escaped = char === "\\" ? this.next() : undefined;
      if (escaped === HOLE_MARK) return undefined;
      text += escaped === undefined ? char : (ESCAPES[escaped] ?? HOLE_MARK);
    }
    return undefined;
  }

  /**
   * `/[^/]+/` is one expression to gawk and mawk, and an error to the others. But awks differ on whether `[\]` and
   * `[]` are closed, so a slash after those ends the reading.
   */
  private regex(): AwkToken | undefined {
    let depth = 0;
    let mayBeClosed = false;
    for (this.at++; this.at < this.source.length; ) {
      if (depth > 0 && this.take(CHARACTER_CLASS)) continue;
      const piece = this.take(depth === 0 ? /\[\^?\]?|\\?[\s\S]/y : /\[[:.=]|\\?[\s\S]/y) ?? "";
      if (piece === "/" && depth === 0) return { kind: "regex", text: "" };
      if (piece === "\n" || (piece === "/" && mayBeClosed)) return undefined;
      if (piece.endsWith(HOLE_MARK) && (depth > 0 || piece.length > 1)) return undefined;
      if (piece.startsWith("[") && (depth === 0 || piece.length > 1)) depth++;
      else if (piece === "]" && depth > 0) depth--;
      mayBeClosed = depth > 0 && (mayBeClosed || piece.endsWith("]"));
    }
    return undefined;
  }
}
