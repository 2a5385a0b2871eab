import { type HereDoc, type ParsedScript, parse, type Word as WordNode, type WordPart } from "unbash";
import { Fault } from "../../model/fault";
import { LIMITS, limitFault } from "../../model/limits";
import { type Hole, joinAll, literal, showWord, type Word } from "../../model/word";

/** Shell text that is being walked. Each of its holes is written as one private-use character. */
export interface Source {
  readonly text: string;
  readonly holes: readonly Hole[];
  /** For a script of the repository. */
  readonly place?: { readonly file: string; readonly line: number };
  /** With a `place`: where each line after the first starts. */
  readonly lineStarts?: readonly number[];
}

/** A word as it is parsed, before any expansion. */
export type WordSyntax = Pick<WordNode, "text" | "value" | "parts">;

/** Most words have nothing in them to expand, and to ask the parser for a word's parts makes it read the word again. */
export function isPlain({ text }: WordSyntax): boolean {
  return /^[\w./=:,%+@-]+$/.test(text);
}

const FIRST_MARK = 0xe000;
const MAX_MARKS = 0x1900;
const MARKS = /([\ue000-\uf8ff])/;

export function sourceOf(word: Word, place?: Source["place"]): Source {
  const holes: Hole[] = [];
  const pieces = word.map((piece) => {
    // A shell drops the NULs of what it reads.
    if (typeof piece === "string") return piece.replaceAll("\0", "");
    if (holes.length < MAX_MARKS) holes.push(piece);
    return String.fromCharCode(FIRST_MARK + holes.length - 1);
  });
  const text = pieces.join("");
  return { text, holes, place, lineStarts: place && [...text.matchAll(/\n/g)].map(({ index }) => index + 1) };
}

/** A piece of the source as a word, with its holes put back. */
export function wordIn(source: Source, text: string): Word {
  if (source.holes.length === 0) return literal(text);
  return joinAll(
    text.split(MARKS).map((piece) => {
      const marked = piece.length === 1 ? source.holes[piece.charCodeAt(0) - FIRST_MARK] : undefined;
      return marked ? [marked] : piece;
    }),
  );
}

export function excerpt(source: Source, { pos, end }: { readonly pos: number; readonly end: number }): string {
  return showWord(wordIn(source, source.text.slice(pos, end)));
}

/** The file and line of a position, if the source is a script of the repository. */
export function placeAt({ place, lineStarts = [] }: Source, position: number): Source["place"] {
  let [low, high] = [0, lineStarts.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((lineStarts[middle] ?? 0) <= position) low = middle + 1;
    else high = middle;
  }
  return place && { file: place.file, line: place.line + low };
}

export function parseSource(source: Source): ParsedScript {
  // The parser takes quadratic time to give up on a long run of openers.
  if (source.text.length > 1024 && /(?:\$?[({]\s*){250}/.test(source.text.slice(0, 4096))) throw nestingFault();
  return parse(source.text);
}

/** Errors sit on each nested script, so every script is checked as the walk enters it. */
export function checkSyntax(script: ParsedScript, source: Source): void {
  const error = script.errors?.[0];
  if (!error) return;
  if (/nesting|depth/i.test(error.message)) throw nestingFault();
  const near = excerpt(source, { pos: Math.max(error.pos - 20, 0), end: error.pos + 20 }).trim();
  const line = source.text.slice(0, error.pos).split("\n").length;
  throw syntaxFault(`${error.message}, on line ${line} near \`${near}\``);
}

export function syntaxFault(detail: string): Fault {
  return new Fault(
    "syntax",
    `The command does not parse as bash: ${detail}.`,
    "Mend its quotes and brackets, or split it into simpler calls.",
  );
}

function nestingFault(): Fault {
  return limitFault(`nesting limit of ${LIMITS.nesting} levels`);
}

/**
 * Parses text in which quotes do not stop expansion, as in arithmetic: `$(( '$(cmd)' ))` runs `cmd`, though the
 * parser's own tree leaves it out. A heredoc's body follows the same rules.
 */
export function parseTemplate(text: string, outer: Source): { parts: readonly WordPart[]; source: Source } {
  let delimiter = "END";
  while (text.includes(delimiter)) delimiter += delimiter;
  const source = { text: `:<<${delimiter}\n${text} \n${delimiter}\n`, holes: outer.holes };
  const script = parseSource(source);
  checkSyntax(script, source);
  const command = script.commands[0]?.command;
  const { body } = (command?.type === "Command" ? command.redirects[0] : undefined) as HereDoc;
  return { parts: body.parts ?? [{ type: "Literal", pos: 0, end: 0, text, value: text }], source };
}
