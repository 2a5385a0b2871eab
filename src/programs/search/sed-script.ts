// Finds the commands of a sed script that touch files or start programs. It does not check that the script is valid.
import { HOLE_MARK } from "../../model/word";
import { Cursor } from "./cursor";

export interface SedFinding {
  /** `lost`: the rest of the script could not be read. A `run` with no text runs the line being edited. */
  readonly kind: "read" | "write" | "run" | "lost";
  readonly text: string;
}

/** `HOLE_MARK` in the script stands for a number. */
export function scanSed(script: string): SedFinding[] {
  const gnu = new SedScanner(script, /[^\s;}#]*/y).scan();
  // BSD's labels run to the end of the line, so it may see commands where GNU sees text.
  const seen = new Set(gnu.map(({ kind, text }) => kind + text));
  const bsd = new SedScanner(script, /[^\n]*/y).scan();
  return [...gnu, ...bsd.filter(({ kind, text }) => kind !== "lost" && !seen.has(kind + text))];
}

const BLANKS = /[ \t\r]*/y;
const BETWEEN_COMMANDS = /[\s;]*/y;
const LINE_NUMBER = /[\d\0$+~ \t]*/y;
const REST_OF_LINE = /[^\n]*/y;
const END_OF_COMMAND = /[;\n]|(?=[}#])|$/y;
const CHARACTER_CLASS = /\[(:[a-z]+:|\.[^\]\n][.]|=[^\]\n]=)\]/y;

class SedScanner extends Cursor {
  private readonly findings: SedFinding[] = [];

  constructor(
    script: string,
    private readonly label: RegExp,
  ) {
    super(script);
  }

  scan(): SedFinding[] {
    for (this.take(BETWEEN_COMMANDS); this.at < this.source.length; this.take(BETWEEN_COMMANDS)) {
      const start = this.at;
      if (this.addresses() && this.command()) continue;
      // sed opens its output files as it parses, so what was found before a syntax error still counts.
      return [...this.findings, { kind: "lost", text: this.source.slice(start, start + 40) }];
    }
    return this.findings;
  }

  private addresses(): boolean {
    if (!this.address() || (this.take(/,[ \t]*/y) && !this.address())) return false;
    this.take(/[! \t]*/y);
    return true;
  }

  private address(): boolean {
    if (!this.take(/\\|(?=\/)/y) && this.source[this.at] !== "/") return this.take(LINE_NUMBER) !== undefined;
    return this.delimited(this.next(), true) && this.take(/[IM \t]*/y) !== undefined;
  }

  private command(): boolean {
    const name = this.next();
    if (name === "") return false;
    if (name === "{") return true;
    if (name === "s") return this.substitution();
    if (name === "y") return this.twoParts(false) && this.ends();
    if ("aic".includes(name)) return this.text() !== undefined;
    if ("wW".includes(name)) return this.file("write");
    if ("rR".includes(name)) return this.file("read");
    if ("}=dDFgGhHnNpPxz".includes(name)) return this.ends();
    this.take(BLANKS);
    if (name === "e") this.findings.push({ kind: "run", text: this.text() });
    else if (name === "#") this.take(REST_OF_LINE);
    else if (":btTv".includes(name)) this.take(this.label);
    else return "lqQ".includes(name) && this.take(/[\d\0]*/y) !== undefined && this.ends();
    return true;
  }

  private ends(): boolean {
    this.take(BLANKS);
    return this.take(END_OF_COMMAND) !== undefined;
  }

  private substitution(): boolean {
    if (!this.twoParts(true)) return false;
    if (this.take(/[gpiImMe\d\0 \t]*/y)?.includes("e")) this.findings.push({ kind: "run", text: "" });
    return this.take(/w/y) ? this.file("write") : this.ends();
  }

  private twoParts(startsWithRegex: boolean): boolean {
    const delimiter = this.next();
    return this.delimited(delimiter, startsWithRegex) && this.delimited(delimiter, false);
  }

  private delimited(delimiter: string, isRegex: boolean): boolean {
    // A number hole could hold a digit, a sign or a blank, and seds disagree on the others.
    if (!/^[!-~]$/.test(delimiter) || /[\d\\[\]]/.test(delimiter)) return false;
    for (let char = this.next(); char !== delimiter; char = this.next()) {
      if (char === "" || (char === "\n" && isRegex) || (char === HOLE_MARK && delimiter === "-")) return false;
      if (char === "\\" && this.next() === HOLE_MARK) return false;
      if (char === "[" && isRegex && !this.bracket()) return false;
    }
    return true;
  }

  /** Inside brackets the delimiter and the backslash are ordinary: `s/[/\]/x/`. */
  private bracket(): boolean {
    this.take(/\^?\]?/y);
    for (;;) {
      if (this.take(CHARACTER_CLASS)) continue;
      if (this.take(/\[[:.=]/y)) return false;
      const char = this.next();
      if (char === "]") return true;
      if (char === "" || char === "\n" || char === HOLE_MARK) return false;
    }
  }

  /** To the end of the line, which a backslash continues. */
  private text(): string {
    const start = this.at;
    while (this.at < this.source.length && this.source[this.at] !== "\n") {
      this.at += this.source[this.at] === "\\" ? 2 : 1;
    }
    return this.source.slice(start, this.at);
  }

  /** The name takes the whole line, `;` and `}` included. */
  private file(kind: "read" | "write"): boolean {
    this.take(BLANKS);
    const text = this.take(REST_OF_LINE) ?? "";
    if (text !== "") this.findings.push({ kind, text });
    return text !== "";
  }
}
