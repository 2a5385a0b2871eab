import type { ParsedScript, Word as WordNode, WordPart } from "unbash";
import { hole, join, literal, type Word, withoutNewline } from "../../model/word";
import { checkNotDash } from "../dialects";
import { afterwards, inputOf, type Shell, type Stream, through } from "../frame";
import type { WordSyntax } from "../words/parse";
import { excerpt, wordIn } from "../words/parse";
import { flat, quoted, type Segment } from "../words/segment";
import { evaluateText } from "./arithmetic";
import { expandParameter, plainParameter } from "./parameters";
import { expandTemplate } from "./template";
import { withTilde } from "./tilde";

/** An expansion in text that the parser took to be plain. */
const MISSED = /(?:^|[^\\])(?:\\\\)*(?:\$[({[]|\$\w*\\\n|`)/;

/** zsh's `$=x` splits x, and `$~x` globs it. */
const ZSH_FLAGGED = /(?<!\\)\$[=~^]+\w/;

/** Runs a word's expansions, once. Inside double quotes or a heredoc, `inQuotes` is set. */
export function segmentsOf(node: WordSyntax, shell: Shell, inQuotes = false): Segment[] {
  const { parts } = node;
  if (parts) return partSegments(parts, shell, inQuotes);
  return inQuotes ? [quotedText(node.value, node.text, shell)] : bareSegments(node.text, shell);
}

/** A word where nothing is split or globbed: an assignment's value, a here-string, an operand of `[[`. */
export function expandValue(node: WordNode, shell: Shell): Word {
  const segments = segmentsOf(node, shell).flatMap((segment, index) => {
    if (segment.kind !== "bare" || !segment.text.includes("~")) return [segment];
    return segment.text.split(/(?<=:)/).flatMap((text, at) => {
      const bare: Segment = { kind: "bare", text };
      return index > 0 && at === 0 ? [bare] : withTilde([bare], shell);
    });
  });
  return flat(segments);
}

export function expandQuoted(parts: readonly WordPart[], shell: Shell): Word {
  return flat(partSegments(parts, shell, true));
}

function partSegments(parts: readonly WordPart[], shell: Shell, inQuotes: boolean): Segment[] {
  return parts.flatMap((part) => {
    const segments = segmentsOfPart(part, shell, inQuotes);
    for (const segment of segments) {
      const values = segment.kind === "bare" || part.type === "DoubleQuoted" ? [] : segment.values;
      for (const value of values) shell.frame.analysis.budget.spendText(sizeOf(value));
    }
    return segments;
  });
}

function sizeOf(word: Word): number {
  return word.reduce((size: number, piece) => size + (typeof piece === "string" ? piece.length : 64), 8);
}

function segmentsOfPart(part: WordPart, shell: Shell, inQuotes: boolean): Segment[] {
  const { frame } = shell;
  const kind = inQuotes ? "quoted" : "unquoted";
  switch (part.type) {
    case "Literal":
      return inQuotes ? [quotedText(part.value, part.text, shell)] : bareSegments(part.text, shell);
    case "SingleQuoted":
    case "AnsiCQuoted":
      if (part.type === "AnsiCQuoted" && part.text.includes("\\'")) checkNotDash("`$'…'`", frame);
      // In `"${u:-'$(cmd)'}"` the single quotes are mere text.
      if (inQuotes && /[$`]/.test(part.value)) return [quoted(expandTemplate(part.value, shell)), quoted(hole("'"))];
      // `$'git\0x'` is `git`.
      return [quoted(wordIn(frame.source, part.value.split("\0", 1)[0] ?? ""))];
    case "DoubleQuoted":
    case "LocaleString":
      return part.parts.length === 0 ? [quoted([])] : partSegments(part.parts, shell, true);
    case "SimpleExpansion":
      return [plainParameter(part.text.slice(1), shell, inQuotes)];
    case "ParameterExpansion":
      return expandParameter(part, shell, inQuotes);
    case "CommandExpansion":
      return [{ kind, values: [substituted(substitute(part.script, "$(…)", shell), excerpt(frame.source, part))] }];
    case "ProcessSubstitution": {
      const input = part.operator === ">" ? inputOf(undefined, true) : frame.input;
      const output = substitute(part.script, `${part.operator}(…)`, shell, input);
      return [quoted(frame.analysis.pipe(part.operator === "<" ? output : undefined))];
    }
    case "ArithmeticExpansion":
      evaluateText(part.text.startsWith("$[") ? part.text.slice(2, -1) : part.text.slice(3, -2), shell);
      return [quoted(hole(part.text, "number"))];
    case "Glob":
      if (part.kind === "bracket") return enclosed("[", part.parts, "]", shell, inQuotes);
      return [inQuotes ? quoted(literal(part.text)) : { kind: "bare", text: part.text }];
    case "BraceExpansion":
      if (part.parts) return enclosed("{", part.parts, "}", shell, inQuotes);
      return inQuotes ? [quotedText(part.text, part.text, shell)] : bareSegments(part.text, shell);
    case "ExtendedGlob":
      partSegments(part.parts ?? [], shell, inQuotes);
      // zsh reads `*(e:'cmd':)` and `*(+f)` as globs that run code.
      if (frame.dialect === "zsh" && !inQuotes && /^[^|]*[e+][^|]*$/.test(part.pattern)) {
        frame.analysis.addUnknown(`zsh may run code for the glob \`${part.text}\``, frame);
      }
      return [{ kind: "quoted", values: [hole(part.text, "name", true)] }];
  }
}

function enclosed(open: string, parts: readonly WordPart[], close: string, shell: Shell, inQuotes: boolean): Segment[] {
  const edge = (text: string): Segment => (inQuotes ? quoted(literal(text)) : { kind: "bare", text });
  return [edge(open), ...partSegments(parts, shell, inQuotes), edge(close)];
}

function quotedText(value: string, raw: string, shell: Shell): Segment {
  checkPlain(raw, shell);
  return quoted(wordIn(shell.frame.source, value));
}

function checkPlain(raw: string, { frame }: Shell): void {
  if (MISSED.test(raw) || (frame.dialect === "zsh" && ZSH_FLAGGED.test(raw))) {
    frame.analysis.addUnknown("it holds an expansion that the parser could not read", frame);
  }
}

function bareSegments(raw: string, shell: Shell): Segment[] {
  checkPlain(raw, shell);
  const { source } = shell.frame;
  return raw.split(/(\\.)/s).flatMap((text, index): Segment[] => {
    if (index % 2 === 1) return text === "\\\n" ? [] : [quoted(wordIn(source, text.slice(1)))];
    return wordIn(source, text).map((piece) =>
      typeof piece === "string" ? { kind: "bare", text: piece } : { kind: "unquoted", values: [[piece]] },
    );
  });
}

function substitute(
  script: ParsedScript | undefined,
  name: string,
  shell: Shell,
  input = shell.frame.input,
): Stream | undefined {
  const { frame, state } = shell;
  if (!script) {
    frame.analysis.addUnknown("it holds a substitution that the parser could not read", frame);
    return undefined;
  }
  const source = script.source === undefined ? frame.source : { text: script.source, holes: frame.source.holes };
  const outcome = frame.interpreter.substitute(script, state, {
    ...through(frame, { name }),
    source,
    input,
    isHeard: true,
  });
  shell.state = afterwards(outcome);
  return outcome.output;
}

/** A substitution's value: the output without its NULs and its last newlines. */
function substituted(output: Stream | undefined, source: string): Word {
  if (!output) return hole(source);
  if ("file" in output) return [{ source, shape: "any", many: false, file: output.file }];
  const { text } = output;
  const lastText = text.findLastIndex((piece) => typeof piece === "string");
  const pieces = text.map((piece, index) => {
    if (typeof piece !== "string") {
      const isLast = index === text.length - 1;
      const guesses = isLast ? piece.guesses?.map((guess) => guess.map(withoutNewline)) : piece.guesses;
      return piece.source === "" ? { ...piece, source, guesses } : piece;
    }
    const kept = piece.replaceAll("\0", "");
    let end = kept.length;
    // Newlines before a last hole go too: the hole may be empty, and if it is not, it can stand for them.
    while (index === lastText && kept[end - 1] === "\n") end--;
    return kept.slice(0, end);
  });
  return join(pieces);
}
