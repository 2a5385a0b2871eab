import type { ParsedScript, Word as WordNode, WordPart } from "unbash";
import { hole, join, literal, type Word } from "../model/word";
import { evaluateText } from "./arithmetic";
import { checkNotDash } from "./dialects";
import { inputOf, type Site, type Stream, through } from "./frame";
import { expandParameter, plainParameter } from "./parameters";
import { excerpt, parseTemplate, wordIn } from "./parse";
import { flat, quoted, type Segment } from "./segment";
import { lookUp, onlyFolder } from "./variables";
import { inSubshell, walkScript } from "./walk";

/** An expansion in text that the parser took to be plain. */
const MISSED = /(?:^|[^\\])(?:\\\\)*(?:\$[({[]|\$\w*\\\n|`)/;

/** zsh's `$=x` splits x, and `$~x` globs it. */
const ZSH_FLAGGED = /(?<!\\)\$[=~^]+\w/;

/** Runs a word's expansions, once. Inside double quotes or a heredoc, `inQuotes` is set. */
export function segmentsOf(node: WordNode, site: Site, inQuotes = false): Segment[] {
  const { parts } = node;
  if (parts) return partSegments(parts, site, inQuotes);
  return inQuotes ? [quotedText(node.value, node.text, site)] : bareSegments(node.text, site);
}

/** A word where nothing is split or globbed: an assignment's value, a here-string, an operand of `[[`. */
export function expandValue(node: WordNode, site: Site): Word {
  const segments = segmentsOf(node, site).flatMap((segment, index) => {
    if (segment.kind !== "bare" || !segment.text.includes("~")) return [segment];
    return segment.text.split(/(?<=:)/).flatMap((text, at) => {
      const bare: Segment = { kind: "bare", text };
      return index > 0 && at === 0 ? [bare] : withTilde([bare], site);
    });
  });
  return flat(segments);
}

export function expandQuoted(parts: readonly WordPart[], site: Site): Word {
  return flat(partSegments(parts, site, true));
}

/** Expands text in which quotes protect nothing. */
export function expandTemplate(text: string, site: Site): Word {
  const { frame } = site;
  const { parts, source } = parseTemplate(text, frame.source);
  const inner: Site = { frame: { ...frame, source, depth: frame.outside.budget.nest(frame.depth) }, state: site.state };
  const word = expandQuoted(parts, inner);
  site.state = inner.state;
  return word;
}

export function withTilde(segments: readonly Segment[], site: Site): readonly Segment[] {
  const [first, ...rest] = segments;
  const [prefix, user] = (first?.kind === "bare" && /^~([^/:]*)/.exec(first.text)) || [];
  if (first?.kind !== "bare" || prefix === undefined || (prefix === first.text && rest.length > 0)) return segments;
  const place = user === "" ? (lookUp("HOME", site)[0] ?? []) : user === "+" ? onlyFolder(site.state) : undefined;
  return [quoted(place ?? hole(prefix, "operand")), { kind: "bare", text: first.text.slice(prefix.length) }, ...rest];
}

function partSegments(parts: readonly WordPart[], site: Site, inQuotes: boolean): Segment[] {
  return parts.flatMap((part) => {
    const segments = segmentsOfPart(part, site, inQuotes);
    for (const segment of segments) {
      const values = segment.kind === "bare" || part.type === "DoubleQuoted" ? [] : segment.values;
      for (const value of values) site.frame.outside.budget.spendText(sizeOf(value));
    }
    return segments;
  });
}

function sizeOf(word: Word): number {
  return word.reduce((size: number, piece) => size + (typeof piece === "string" ? piece.length : 64), 8);
}

function segmentsOfPart(part: WordPart, site: Site, inQuotes: boolean): Segment[] {
  const { frame } = site;
  const kind = inQuotes ? "quoted" : "unquoted";
  switch (part.type) {
    case "Literal":
      return inQuotes ? [quotedText(part.value, part.text, site)] : bareSegments(part.text, site);
    case "SingleQuoted":
    case "AnsiCQuoted":
      if (part.type === "AnsiCQuoted" && part.text.includes("\\'")) checkNotDash("`$'…'`", frame);
      // In `"${u:-'$(cmd)'}"` the single quotes are mere text.
      if (inQuotes && /[$`]/.test(part.value)) return [quoted(expandTemplate(part.value, site)), quoted(hole("'"))];
      // `$'git\0x'` is `git`.
      return [quoted(wordIn(frame.source, part.value.split("\0", 1)[0] ?? ""))];
    case "DoubleQuoted":
    case "LocaleString":
      return part.parts.length === 0 ? [quoted([])] : partSegments(part.parts, site, true);
    case "SimpleExpansion":
      return [plainParameter(part.text.slice(1), site, inQuotes)];
    case "ParameterExpansion":
      return expandParameter(part, site, inQuotes);
    case "CommandExpansion":
      return [{ kind, values: [substituted(substitute(part.script, "$(…)", site), excerpt(frame.source, part))] }];
    case "ProcessSubstitution": {
      const input = part.operator === ">" ? inputOf(undefined) : frame.input;
      const output = substitute(part.script, `${part.operator}(…)`, { frame: { ...frame, input }, state: site.state });
      return [quoted(frame.outside.pipe(part.operator === "<" ? output : undefined))];
    }
    case "ArithmeticExpansion":
      evaluateText(part.text.startsWith("$[") ? part.text.slice(2, -1) : part.text.slice(3, -2), site);
      return [quoted(hole(part.text, "number"))];
    case "Glob":
      if (part.kind === "bracket") return enclosed("[", part.parts, "]", site, inQuotes);
      return [inQuotes ? quoted(literal(part.text)) : { kind: "bare", text: part.text }];
    case "BraceExpansion":
      if (part.parts) return enclosed("{", part.parts, "}", site, inQuotes);
      return inQuotes ? [quotedText(part.text, part.text, site)] : bareSegments(part.text, site);
    case "ExtendedGlob":
      partSegments(part.parts ?? [], site, inQuotes);
      // zsh reads `*(e:'cmd':)` and `*(+f)` as globs that run code.
      if (frame.dialect === "zsh" && !inQuotes && /^[^|]*[e+][^|]*$/.test(part.pattern)) {
        frame.outside.lose(`zsh may run code for the glob \`${part.text}\``, frame);
      }
      return [{ kind: "quoted", values: [hole(part.text, "name", true)] }];
  }
}

function enclosed(open: string, parts: readonly WordPart[], close: string, site: Site, inQuotes: boolean): Segment[] {
  const edge = (text: string): Segment => (inQuotes ? quoted(literal(text)) : { kind: "bare", text });
  return [edge(open), ...partSegments(parts, site, inQuotes), edge(close)];
}

function quotedText(value: string, raw: string, site: Site): Segment {
  checkPlain(raw, site);
  return quoted(wordIn(site.frame.source, value));
}

function checkPlain(raw: string, { frame }: Site): void {
  if (
    (raw.includes("$") || raw.includes("`")) &&
    (MISSED.test(raw) || (frame.dialect === "zsh" && ZSH_FLAGGED.test(raw)))
  ) {
    frame.outside.lose("it holds an expansion that the parser could not read", frame);
  }
}

function bareSegments(raw: string, site: Site): Segment[] {
  checkPlain(raw, site);
  const { source } = site.frame;
  if (!raw.includes("\\") && source.holes.length === 0) return [{ kind: "bare", text: raw }];
  return raw.split(/(\\.)/s).flatMap((text, index): Segment[] => {
    if (index % 2 === 1) return text === "\\\n" ? [] : [quoted(wordIn(source, text.slice(1)))];
    return wordIn(source, text).map((piece) =>
      typeof piece === "string" ? { kind: "bare", text: piece } : { kind: "unquoted", values: [[piece]] },
    );
  });
}

function substitute(script: ParsedScript | undefined, name: string, { frame, state }: Site): Stream | undefined {
  if (!script) {
    frame.outside.lose("it holds a substitution that the parser could not read", frame);
    return undefined;
  }
  const source = script.source === undefined ? frame.source : { text: script.source, holes: frame.source.holes };
  return inSubshell({ ...through(frame, { name }), source }, (inner) => walkScript(script, state, inner)).output;
}

/** A substitution's value: the output without its NULs and its last newlines. */
function substituted(output: Stream | undefined, source: string): Word {
  if (!output) return hole(source);
  if ("file" in output) return [{ source, shape: "any", many: false, file: output.file }];
  const { text } = output;
  const lastText = text.findLastIndex((piece) => typeof piece === "string");
  const pieces = text.map((piece, index) => {
    if (typeof piece !== "string") return piece.source === "" ? { ...piece, source } : piece;
    const kept = piece.replaceAll("\0", "");
    let end = kept.length;
    // If only holes follow, they may be empty; so the newlines may go, and otherwise the hole stands for them.
    while (index === lastText && kept[end - 1] === "\n") end--;
    return kept.slice(0, end);
  });
  return join(pieces);
}
