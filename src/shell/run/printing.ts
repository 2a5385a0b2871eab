import { hole, join, joinAll, mayBeMany, textOf, type Word } from "../../model/word";
import { asOne } from "../words/values";

const ESCAPES: Readonly<Record<string, string>> = { n: "\n", t: "\t", r: "\r", "\\": "\\", a: "\x07", b: "\b" };

/** What `echo` prints. */
export function echoed(args: readonly Word[]): Word {
  const count = args.findIndex((word) => !/^-[neE]+$/.test(textOf(word) ?? ""));
  const options = args.slice(0, count < 0 ? args.length : count);
  const flags = options.map(textOf).join("");
  const mode = flags.match(/[eE]/g)?.at(-1);
  const text = asOne(joinAll(args.slice(options.length), " "));
  // Without -e, zsh and dash decode escapes and bash does not, so each escape is a hole.
  const decode = (piece: string): Word => (mode === "e" ? decoded(piece, true) : withEscapesAsHoles(piece));
  const body =
    mode === "E" ? text : joinAll(text.map((piece) => (typeof piece === "string" ? decode(piece) : [piece])));
  return flags.includes("n") ? body : join(body, "\n");
}

function withEscapesAsHoles(text: string): Word {
  return joinAll(text.split(/(\\[\\abcefnrtvxuU0-7])/).map((piece, index) => (index % 2 === 1 ? hole(piece) : piece)));
}

function decoded(text: string, octalHasZero: boolean): Word {
  const escapes = octalHasZero ? /(\\(?:0[0-7]{0,3}|x[\da-fA-F]{1,2}|.))/s : /(\\(?:[0-7]{1,3}|x[\da-fA-F]{1,2}|.))/s;
  return joinAll(
    text.split(escapes).map((piece, index) => {
      if (index % 2 === 0) return piece;
      const code = piece.slice(1);
      if (/^x./.test(code)) return String.fromCharCode(Number.parseInt(code.slice(1), 16));
      if (code[0] === "0" || (!octalHasZero && /^[0-7]/.test(code)))
        return String.fromCharCode(Number.parseInt(code, 8) & 0xff);
      return ESCAPES[code] ?? (/[\w"'?]/.test(code) ? hole(piece) : piece);
    }),
  );
}

/** What `printf` prints. It uses its format again for as long as arguments are left. */
export function printed([formatWord, ...args]: readonly Word[], spend: (length: number) => void): Word {
  const format = textOf(formatWord);
  if (format === undefined || args.some(mayBeMany)) return hole("");
  const parts = format.split(/(%[-+ #0-9.*]*(?:\([^)]*\))?[a-zA-Z%])/);
  const pieces: (Word | string)[] = [];
  let next = 0;
  do {
    spend(format.length);
    const first = next;
    for (const [index, part] of parts.entries()) {
      if (index % 2 === 0) pieces.push(decoded(part, false));
      else if (part === "%%") pieces.push("%");
      else if (part.includes("*")) return hole("");
      else pieces.push(converted(part, args[next++] ?? []));
    }
    if (next === first) break;
  } while (next < args.length);
  return joinAll(pieces);
}

function converted(directive: string, value: Word): Word {
  const text = textOf(value);
  if (directive === "%s" || (directive === "%q" && /^[\w./-]+$/.test(text ?? ""))) return value;
  if (directive === "%b" && text !== undefined) return decoded(text, true);
  return hole(directive, /^%0?\d*[di]$/.test(directive) ? "number" : "any");
}
