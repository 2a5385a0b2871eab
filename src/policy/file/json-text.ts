import { getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { Fault } from "../../model/fault";
import type { Files } from "../../model/files";

const MAX_POLICY_BYTES = 1024 * 1024;

const STRING_OR_LINE_COMMENT = /("(?:[^"\\]|\\.)*"?)|\/\/[^\r\n]*/g;

/** Keys and list indexes from the top of a file. */
export type Place = readonly PropertyKey[];

/** A policy file's text, kept so that a fault can name its line. A bundled file has none. */
export interface JsonText {
  readonly file: string;
  readonly text: string;
}

const SYNTAX_ERRORS: Readonly<Record<string, string>> = {
  CommaExpected: "a comma is missing before this point",
  ColonExpected: "a colon is missing after a key",
  CloseBraceExpected: 'a closing "}" is missing',
  CloseBracketExpected: 'a closing "]" is missing',
  PropertyNameExpected: "a key in double quotes should stand here",
  ValueExpected: "a value should stand here",
  EndOfFileExpected: "text follows the end of the policy",
  UnexpectedEndOfComment: "a comment is not closed",
  UnexpectedEndOfString: "a string is not closed",
  InvalidEscapeCharacter: "a backslash in a string must be doubled",
  InvalidCharacter: "a string holds a tab or a control character",
  InvalidSymbol: "a word here is no value (keys and strings need straight double quotes, and comments start with //)",
};

/** Whether anything stands at the path. A dangling link counts, since someone meant a policy to be there. */
export function isPresent(file: string, files: Files): boolean {
  return files.kind(file) !== undefined || files.linkTarget(file) !== undefined;
}

export function readText(file: string, files: Files): JsonText {
  const text = files.text(file, MAX_POLICY_BYTES);
  if (text === undefined) throw unreadable(file, files);
  if (!text.includes("\0")) return { file, text: text.startsWith("\uFEFF") ? text.slice(1) : text };
  // Windows PowerShell's `>` writes UTF-16. JSON starts with ASCII, so the first byte tells the byte order.
  const bytes = files.bytes(file, MAX_POLICY_BYTES);
  const isBigEndian = bytes?.[0] === 0xfe || bytes?.[0] === 0;
  return { file, text: new TextDecoder(isBigEndian ? "utf-16be" : "utf-16le").decode(bytes) };
}

function unreadable(file: string, files: Files): Fault {
  const fault = (cause: string, fix: string): Fault => new Fault("policy", `${file}: ${cause}.`, fix, [file]);
  const kind = files.kind(file);
  const target = files.linkTarget(file);
  if (kind === "file") {
    return fault("the policy cannot be read, or is over 1 MB", "Check the file's permissions and its size.");
  }
  if (kind !== undefined) return fault("the policy is not a regular file", "Put a JSON file in its place.");
  if (target === undefined) return fault("there is no such policy file", "Check the path.");
  return fault(`the policy is a link to ${target}, which leads nowhere`, "Restore its target, or remove the link.");
}

/** Comments and trailing commas are fine. A duplicate key is not, since one of its values would be lost. */
export function parseJson(source: JsonText): unknown {
  return parsePlain(source.text) ?? parseCarefully(source);
}

/** The fast path, for JSON with at most line comments. Gives nothing if the text needs a closer look. */
function parsePlain(written: string): unknown {
  if (written.includes("\\u00") || written.includes('"__proto__"')) return undefined;
  const text = written.includes("//") ? written.replace(STRING_OR_LINE_COMMENT, "$1") : written;
  try {
    const value: unknown = JSON.parse(text);
    // A key that was overwritten takes its colon with it.
    return JSON.stringify(value).split(":").length === text.split(":").length ? value : undefined;
  } catch {
    return undefined;
  }
}

function parseCarefully(source: JsonText): unknown {
  const errors: ParseError[] = [];
  const tree = treeOf(source, errors);
  const [error] = errors;
  if (tree === undefined && (error === undefined || error.length === 0)) {
    throw faultAtOffset(source, 0, "the policy is empty.", "Write {} for a policy with only the built-in stages.");
  }
  if (error !== undefined) {
    const cause = SYNTAX_ERRORS[printParseErrorCode(error.error)] ?? "a value is malformed";
    throw faultAtOffset(source, error.offset, `this is not valid JSON: ${cause}.`, "Mend the JSON at that line.");
  }
  if (tree) checkKeys(tree, source);
  return tree && getNodeValue(tree);
}

function treeOf(source: JsonText, errors: ParseError[] = []): Node | undefined {
  return parseTree(source.text, errors, { allowTrailingComma: true });
}

function checkKeys(node: Node, source: JsonText): void {
  const seen = new Map<string, Node>();
  for (const child of node.children ?? []) {
    if (child.type === "property") {
      const key = keyOf(child);
      const first = seen.get(key);
      if (first) {
        const fix = `Merge it into the first, at line ${lineAt(source, first.offset)}.`;
        throw faultAtOffset(source, child.offset, `duplicate key ${JSON.stringify(key)}.`, fix);
      }
      // zod skips this key, so its value would go unchecked.
      if (key === "__proto__") throw faultAtOffset(source, child.offset, '"__proto__" is reserved.', "Rename it.");
      seen.set(key, child);
    }
    checkKeys(child, source);
  }
}

function keyOf(property: Node): string {
  return String(property.children?.[0]?.value);
}

/** A fault that names the file, line and key. The line is the nearest one that the place leads to. */
export function faultAt(source: JsonText, place: Place, cause: string, fix: string): Fault {
  let node = treeOf(source);
  let offset = node?.offset ?? 0;
  for (const step of place) {
    const children = node?.children ?? [];
    const child = node?.type === "array" ? children[Number(step)] : children.find((each) => keyOf(each) === step);
    offset = child?.offset ?? offset;
    node = child?.type === "property" ? child.children?.[1] : child;
  }
  return faultAtOffset(source, offset, place.length === 0 ? cause : `${showPlace(place)}: ${cause}`, fix);
}

function showPlace(place: Place): string {
  const steps = place.map((step) => (typeof step === "number" ? `[${step}]` : `.${String(step)}`));
  return steps.join("").slice(1);
}

function faultAtOffset(source: JsonText, offset: number, cause: string, fix: string): Fault {
  return new Fault("policy", `${source.file}:${lineAt(source, offset)}: ${cause}`, fix.trim(), [source.file]);
}

function lineAt({ text }: JsonText, offset: number): number {
  return text.slice(0, offset).split(/\r\n?|\n/).length;
}
