// Reads the top-level keys of a Markdown file's frontmatter as text. It is no YAML parser: people write agent files
// that YAML rejects (a colon in the description, a glob with no quotes), and Claude Code loads them.

/** For each top-level key, the rest of its line and the lines beneath it. */
export type Frontmatter = ReadonlyMap<string, readonly string[]>;

const KEY = /^([^\s#:([-][^:(]*):(.*)$/s;
const ITEM = /^-(?:\s+|$)/;
const BLOCK_HEADER = /^[|>][-+\d]*$/;
const TAGS = /^(?:\s*[&!]\S*)+/;
const NOTHING = /^(?:|~|null|Null|NULL)$/;

/** The text between the fences. Claude Code ends it at the first three dashes, wherever in a line they stand. */
export function frontmatterOf(text: string): string | undefined {
  const [, block, rest = ""] = /^\s*---[ \t]*[\r\n](.*?)---(.*)/s.exec(text) ?? [];
  if (block === undefined || block.endsWith("\n")) return block;
  // Dashes in a description, a comment or a rule hide the rest from Claude Code, but its author means it to hold.
  const isInProse = /(?:^|[\r\n])(?:description:.*(?:[\r\n]+[ \t].*)*|[ \t]*#.*)$/.test(block);
  const isInValue = /\S[ \t]*$/.test(block) && /^-*[ \t]*[^\s-]/.test(rest);
  const fence = isInProse || isInValue ? rest.search(/[\r\n]---/) : -1;
  return fence === -1 ? block : `${block}---${rest.slice(0, fence)}`;
}

/** Whether it is surely valid YAML. Claude Code mends some faults and skips the file for others. */
export function isPlainYaml(frontmatter: Frontmatter): boolean {
  return [...frontmatter.values()].every(([first = "", ...more]) => {
    const beneath = more.filter((line) => !/^\s*(?:#|$)/.test(line));
    if (/^\s+[|>][-+]?\s*$/.test(first)) return beneath.every((line) => /^ +\S/.test(line));
    if (first.trim() === "") return beneath.every((line) => /^ *- \w|^ +\w+:(?: \w|$)/.test(line));
    return beneath.length === 0 && /^ +(?:[\w\xc0-\uffff].*|"[^"\\]*"|'[^']*'|\[[\w, "']*\])\s*$/.test(first);
  });
}

export function readFrontmatter(block: string): Frontmatter {
  const lines = block.match(/[^\r\n]+/g) ?? [];
  const margin = Math.max(lines.find((line) => /^\s*[^\s#]/.test(line))?.search(/\S/) ?? 0, 0);
  const fields = new Map<string, string[]>();
  let current: string[] = [];
  for (const line of lines) {
    const [, key, rest] = KEY.exec(line.slice(0, margin).trim() === "" ? line.slice(margin) : line) ?? [];
    if (key !== undefined) {
      current = [];
      fields.set(unquoted(key.trim()), current);
    }
    current.push(rest ?? line);
  }
  return fields;
}

/** Calls `visit` on each character outside quotes and parentheses, until it returns true. Gives that position. */
function findBare(text: string, visit: (character: string, at: number) => boolean): number {
  let quote = "";
  let depth = 0;
  for (let at = 0; at < text.length; at++) {
    const character = text.charAt(at);
    if (quote === '"' && character === "\\") at++;
    else if (quote !== "") quote = character === quote ? "" : quote;
    else if (character === "(") depth++;
    else if (depth > 0) depth -= character === ")" ? 1 : 0;
    else if (/["']/.test(character) && !/\w/.test(text.charAt(at - 1))) quote = character;
    else if (visit(character, at)) return at;
  }
  return text.length;
}

function withoutComment(line: string): string {
  const end = findBare(line, (character, at) => character === "#" && line.charAt(at - 1).trim() === "");
  return line.slice(0, end).trim();
}

function unquoted(text: string): string {
  if (/^'.*'$/s.test(text)) return text.slice(1, -1).replaceAll("''", "'");
  return /^".*"$/s.test(text) ? text.slice(1, -1).replace(/\\(["\\/])/g, "$1") : text;
}

/** Entries stand apart by commas or spaces, as in `Read, Bash(git log:*) Grep`. */
function splitEntries(text: string): string[] {
  const entries: string[] = [];
  let start = 0;
  findBare(`${text} `, (character, at) => {
    // `Bash (git push:*)` is one entry.
    if (!/[\s,[\]]/.test(character) || (character === " " && text.charAt(at + 1) === "(")) return false;
    entries.push(text.slice(start, at));
    start = at + 1;
    return false;
  });
  return [...entries, text.slice(start)].map((entry) => entry.trim()).filter((entry) => entry !== "");
}

function contentOf(lines: readonly string[]): string[] {
  const content = lines
    .map((line, at) => withoutComment(at === 0 ? line.replace(TAGS, "") : line))
    .filter((line) => line !== "");
  return BLOCK_HEADER.test(content[0] ?? "") ? content.slice(1) : content;
}

/** A key's value as one line of text. */
export function textField(frontmatter: Frontmatter, key: string): string | undefined {
  const text = contentOf(frontmatter.get(key) ?? []).join(" ");
  return NOTHING.test(text) ? undefined : unquoted(text).trim();
}

/** A key's value as a list, whether it is a string, a block list or a flow list. */
export function listField(frontmatter: Frontmatter, key: string): string[] | undefined {
  const content = contentOf(frontmatter.get(key) ?? []);
  const text = content.map((line) => line.replace(ITEM, "")).join(" ");
  if (NOTHING.test(text)) return undefined;
  return splitEntries(text).flatMap((entry) => (unquoted(entry) === entry ? [entry] : splitEntries(unquoted(entry))));
}
