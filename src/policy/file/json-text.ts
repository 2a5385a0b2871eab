import { getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { Fault } from "../../model/fault";
import type { Files } from "../../model/files";
import { type JsonPath, lineOfPath, showJsonPath } from "../../model/json";
import { decodeText, lineAt } from "../../model/text";

const MAX_POLICY_BYTES = 1024 * 1024;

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
  const bytes = files.bytes(file, MAX_POLICY_BYTES);
  if (bytes === undefined) throw unreadable(file, files);
  return { file, text: decodeText(bytes) };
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
export function parsePolicyJson(source: JsonText): unknown {
  const errors: ParseError[] = [];
  const tree = parseTree(source.text, errors, { allowTrailingComma: true });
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

function checkKeys(node: Node, source: JsonText): void {
  const seen = new Map<string, Node>();
  for (const child of node.children ?? []) {
    if (child.type === "property") {
      const key = keyOf(child);
      const first = seen.get(key);
      if (first) {
        const fix = `Merge it into the first, at line ${lineAt(source.text, first.offset)}.`;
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
export function faultAt(source: JsonText, place: JsonPath, cause: string, fix: string): Fault {
  const key = place.length === 0 ? "" : `${showJsonPath(place)}: `;
  return faultAtLine(source, lineOfPath(source.text, place), key + cause, fix);
}

function faultAtOffset(source: JsonText, offset: number, cause: string, fix: string): Fault {
  return faultAtLine(source, lineAt(source.text, offset), cause, fix);
}

function faultAtLine({ file }: JsonText, line: number, cause: string, fix: string): Fault {
  return new Fault("policy", `${file}:${line}: ${cause}`, fix.trim(), [file]);
}
