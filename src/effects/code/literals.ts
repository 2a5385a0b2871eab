// The string literals of inline code, each with the call that it stands in. The code is never interpreted: this reads
// only quotes, brackets and commas, which Python, JavaScript, Ruby, Perl and PHP have in common.
import { HOLE_MARK } from "../../model/word";

export interface Literal {
  /** An interpolation, or a value that is joined to it, is a `HOLE_MARK`. */
  readonly text: string;
  /** The call whose argument it is, past those that only build a path. Absent outside any call. */
  readonly call: CallSite | undefined;
  /** Which argument, from 0. */
  readonly position: number;
}

export interface CallSite {
  /** With what it is called on, if that is a plain name: `os.remove`, `open`, `.write`. */
  name: string;
  readonly literals: Literal[];
}

const TOKENS =
  /"""[\s\S]*?"""|'''[\s\S]*?'''|"[^"\\\n]*(?:\\.[^"\\\n]*)*"|'[^'\\\n]*(?:\\.[^'\\\n]*)*'|`[^`\\]*(?:\\.[^`\\]*)*`|[\w.$]+|[()[\]{},+/;\n]/g;

/** These give a path made of their arguments. */
const BUILDS_PATH = /(^|\.)(join|joinpath|resolve|Path|PurePath|Pathname|expanduser|expand_path|abspath|realpath|str)$/;

const INTERPOLATION = /[$#]?\{[^{}]*\}|\$\w+/g;

interface Group {
  /** Absent for a list or plain brackets. */
  readonly call: CallSite | undefined;
  position: number;
  /** For a call that builds a path, the parts so far. */
  readonly parts: string[] | undefined;
  /** A call with no brackets. */
  readonly isBare?: boolean;
}

export function literalsIn(code: string): Literal[] {
  const found: Literal[] = [];
  const groups: Group[] = [];
  const tokens = code.match(TOKENS) ?? [];
  const add = (text: string, ownCall?: string): void => {
    const group = groups.findLast(({ call }) => call);
    const call = ownCall === undefined ? group?.call : { name: ownCall, literals: [] };
    if (ownCall === undefined && group?.parts) group.parts.push(text);
    else {
      const literal = { text, call, position: ownCall === undefined ? (group?.position ?? 0) : 0 };
      call?.literals.push(literal);
      found.push(literal);
    }
  };
  /** Adds a value, with the text that `+` or `/` joins to it. Gives the index of its last token. */
  const addJoined = (start: string, from: number, ownCall?: string): number => {
    let [text, at] = [start, from];
    for (; (tokens[at + 1] === "+" || tokens[at + 1] === "/") && isQuoted(tokens[at + 2]); at += 2)
      text += (tokens[at + 1] === "/" ? "/" : "") + unquoted(tokens[at + 2] ?? "");
    // `Path("a").write_text(…)` is a call on the path.
    const method = tokens[tokens[at + 1] === ")" && !groups.at(-1)?.call ? at + 2 : at + 1];
    add(text, method?.startsWith(".") ? `Path${method}` : ownCall);
    return at;
  };
  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at] ?? "";
    const previous = tokens[at - 1] ?? "";
    const group = groups.at(-1);
    if (isQuoted(token)) {
      // Ruby and Perl need no brackets: `unlink "x"`.
      const bare = /^(unlink|require|from|import|puts|print|die|(File|IO|FileUtils)\.\w+)$/.test(previous);
      const start = previous === "+" ? HOLE_MARK : previous === "/" ? `${HOLE_MARK}/` : "";
      at = addJoined(start + unquoted(token), at, bare ? previous : undefined);
    } else if ("([{".includes(token)) {
      const name = token === "(" && /[\w$]$/.test(previous) && !/^(in|of|if|for|and|or|not)$/.test(previous);
      const call = name ? { name: previous, literals: [] } : undefined;
      groups.push({ call, position: 0, parts: call && BUILDS_PATH.test(previous) ? [] : undefined });
    } else if (token === "open" && tokens[at + 1] !== "(") {
      // Perl's `open F, "<x";` ends with its statement.
      groups.push({ call: { name: token, literals: [] }, position: 0, parts: undefined, isBare: true });
    } else if (")]}".includes(token) || (group?.isBare && /^([;\n]|or)$/.test(token))) {
      groups.pop();
      if (group?.parts?.length) at = addJoined(group.parts.join("/"), at);
    } else if (token === "," && group) {
      // `join(root, ".env")` starts in a folder that is not known.
      if (group.parts?.length === group.position) group.parts.push(HOLE_MARK);
      group.position++;
    }
  }
  return found;
}

function isQuoted(token: string | undefined): boolean {
  return token !== undefined && "\"'`".includes(token.charAt(0));
}

function unquoted(token: string): string {
  const quotes = /^("""|''')/.test(token) && token.length >= 6 ? 3 : 1;
  return token
    .slice(quotes, -quotes)
    .replace(/\\(["'\\/])/g, "$1")
    .replace(INTERPOLATION, HOLE_MARK);
}
