// A command as its programs would receive it, with each character tied to the place where it was typed.

import { type Command as CommandNode, parse, type SyntaxNode, type Word, type WordPart } from "unbash";
import { isPlain } from "../../shell/words/parse";

/** Stands for an expansion such as `$TOKEN`, which only says where a value comes from. */
export const EXPANSION = "\ue000";

export interface Letter {
  readonly char: string;
  /** Where it stands in the original command, with the backslash that escapes it. */
  readonly pos: number;
  readonly end: number;
  /** For an expansion: the variable that it reads. */
  readonly variable?: string;
  /** For an expansion: typed text that it may yield, as in `${A:-text}` and `$(echo text)`. */
  readonly yields?: Text;
}

export type Text = readonly Letter[];

/** A word without its quotes. An assignment is one word, `NAME=value`. */
export interface TypedWord {
  readonly letters: Text;
  readonly value: string;
  /** It opens with a quote, so it may be a script or a document rather than one value. */
  readonly isQuoted: boolean;
}

export interface TypedCommand {
  readonly words: readonly TypedWord[];
  /** Typed text that reaches its stdin: a here-string, or what an `echo` earlier in the pipeline prints. */
  readonly input: Text;
  /** What it prints, if it is an `echo` or `printf`, and the files that this is sent to. */
  readonly output: Text;
  readonly targets: readonly string[];
}

export interface TypedScript {
  readonly commands: TypedCommand[];
  /** Every word, in a command or not, and each heredoc. */
  readonly words: TypedWord[];
}

export function lettersOf(text: string): Text {
  const letters: Letter[] = [];
  for (let pos = 0; pos < text.length; pos++) letters.push({ char: text.charAt(pos), pos, end: pos + 1 });
  return letters;
}

/** Never fails: what the parser leaves out, such as a comment or the text around an error, is split at its spaces. */
export function readScript(source: Text): TypedScript {
  const script: TypedScript = { commands: [], words: [] };
  const text = textOf(source);
  const unread = text.split("");

  visit(parse(text), [], { source, script, unread });

  for (const { 0: line, index } of unread.join("").matchAll(/^.*\w[^\w\n]+\w.*/gm)) {
    const words = [...line.matchAll(/\S+/g)].map((word) =>
      typed(source.slice(index + word.index, index + word.index + word[0].length), true),
    );
    script.commands.push({ words, input: [], output: [], targets: [] });
    script.words.push(typed(source.slice(index, index + line.length).slice(line.search(/\w/)), true));
  }
  return script;
}

interface Reading {
  readonly source: Text;
  readonly script: TypedScript;
  /** The source's characters. Those that a node accounts for become newlines. */
  readonly unread: string[];
}

function visit(node: SyntaxNode, piped: Text, reading: Reading): void {
  const { source, script, unread } = reading;
  // Inside nested backticks, positions refer to a decoded copy of the text.
  if (node.type === "Script" && node.source !== undefined) return;
  if (node.type === "Command") script.commands.push(commandOf(node, source, piped));
  if (node.type === "HereDocBody") script.words.push(typed(source.slice(node.pos, node.end), true));
  if (node.type === "Word" || node.type === "Assignment") script.words.push(wordOf(node, source));
  if (node.type === "ParameterExpansion" && node.operation?.type === "Default") {
    const name = source.slice(node.parameterPos, node.parameterEnd);
    const equals = { char: "=", pos: 0, end: 0 };
    const { operator, operand } = node.operation;
    if (/[-=]/.test(operator)) script.words.push(typed([...name, equals, ...decode(operand, source)], false));
  }
  if ("text" in node) unread.fill("\n", node.pos, node.end);
  if (node.type === "HereDocBody" || (node.type === "Word" && (isPlain(node) || !node.parts))) return;
  if (node.type === "CommandExpansion" && node.script?.source !== undefined) {
    script.words.push(typed(unescaped(source.slice(node.pos + 1, node.end - 1), "$`\\"), true));
  }
  let input = piped;
  for (const child of childrenOf(node)) {
    visit(child, input, reading);
    if (node.type === "Pipeline" && child.type === "Command") input = [...input, ...printedBy(child, source)];
  }
}

function textOf(letters: Text): string {
  return letters.reduce((text, { char }) => text + char, "");
}

function typed(letters: Text, isQuoted: boolean): TypedWord {
  return { letters, value: textOf(letters), isQuoted };
}

/** The parser builds a node's children on demand, and `toJSON` is its way to list them. */
function childrenOf(node: SyntaxNode): SyntaxNode[] {
  const fields: object = (node as { toJSON?(): object }).toJSON?.() ?? node;
  const children: SyntaxNode[] = [];
  for (const field of Object.values(fields)) {
    if (typeof field !== "object") continue;
    for (const value of Array.isArray(field) ? field : [field])
      if (typeof value?.type === "string") children.push(value);
  }
  return children;
}

const WRITES = [">", ">>", ">|"];

function commandOf(node: CommandNode, source: Text, piped: Text): TypedCommand {
  const words = node.name ? [wordOf(node.name, source)] : [];
  for (const arg of node.args) words.push(wordOf(arg, source));
  let input = piped;
  const targets: string[] = [];
  for (const redirect of node.redirects) {
    if (!("target" in redirect) || !redirect.target) continue;
    if (redirect.operator === "<<<") input = input.concat(decode(redirect.target, source));
    if (WRITES.includes(redirect.operator)) targets.push(textOf(decode(redirect.target, source)));
  }
  return { words, input, output: printedBy(node, source), targets };
}

function printedBy({ name, args }: CommandNode, source: Text): Text {
  const program = name && (isPlain(name) ? name.text : name.value);
  if (program !== "echo" && program !== "printf") return [];
  const printed: Letter[] = [];
  for (const arg of args) {
    const { value, letters } = wordOf(arg, source);
    if (!/^(?:-[neE]+|(?:%s|\\n|:)+)$/.test(value)) for (const letter of letters) printed.push(letter);
  }
  return printed;
}

function wordOf(node: CommandNode["args"][number], source: Text): TypedWord {
  if (node.type === "Word") {
    if (isPlain(node)) return { letters: source.slice(node.pos, node.end), value: node.text, isQuoted: false };
    return typed(decode(node, source), /^\$?["']/.test(node.text));
  }
  const { value } = node;
  const values = value.type === "Word" ? [value] : value.elements;
  return typed([...source.slice(node.pos, value.pos), ...values.flatMap((word) => decode(word, source))], false);
}

function decode(word: Word, source: Text): Text {
  const { parts, pos, end } = word;
  return parts ? decodeParts(parts, source, false) : unescaped(source.slice(pos, end));
}

function decodeParts(parts: readonly WordPart[], source: Text, inQuotes: boolean): Text {
  const letters: Letter[] = [];
  for (const part of parts) for (const letter of decodePart(part, source, inQuotes)) letters.push(letter);
  return letters;
}

function decodePart(part: WordPart, source: Text, inQuotes: boolean): Text {
  const letters = source.slice(part.pos, part.end);
  const expansion = (more: Partial<Letter>): Text => [{ char: EXPANSION, pos: 0, end: 0, ...more }];
  switch (part.type) {
    case "SingleQuoted":
    case "AnsiCQuoted": {
      const inner = letters.slice(part.text.indexOf("'") + 1);
      return inner.at(-1)?.char === "'" ? inner.slice(0, -1) : inner;
    }
    case "DoubleQuoted":
    case "LocaleString":
      return decodeParts(part.parts, source, true);
    case "SimpleExpansion":
      return expansion({ variable: part.text.slice(1) });
    case "ParameterExpansion": {
      const { operation, parameter } = part;
      const hasDefault = operation?.type === "Default" && !operation.operator.endsWith("?");
      return expansion({ variable: parameter, yields: hasDefault ? decode(operation.operand, source) : [] });
    }
    case "CommandExpansion":
    case "ProcessSubstitution": {
      const top = part.script?.source === undefined ? part.script?.commands[0]?.command : undefined;
      const first = top?.type === "Pipeline" ? top.commands[0] : top;
      return expansion({ yields: first?.type === "Command" ? printedBy(first, source) : [] });
    }
    case "ArithmeticExpansion":
      return expansion({});
    default:
      return unescaped(letters, inQuotes ? '$`"\\\n' : undefined);
  }
}

/** Without the backslashes that escape one of `special`, or any character if that is absent. */
function unescaped(letters: Text, special?: string): Text {
  if (!letters.some(({ char }) => char === "\\")) return letters;
  const kept: Letter[] = [];
  for (let at = 0; at < letters.length; at++) {
    const [letter, next] = [letters[at] as Letter, letters[at + 1]];
    if (letter.char !== "\\" || !next || special?.includes(next.char) === false) kept.push(letter);
    else {
      at++;
      if (next.char !== "\n") kept.push(next.char === EXPANSION ? next : { ...next, pos: letter.pos });
    }
  }
  return kept;
}
