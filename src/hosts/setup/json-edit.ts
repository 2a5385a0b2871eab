/**
 * Edits to JSON text, with or without comments, that leave every other byte as it is. jsonc-parser finds the places;
 * its own `modify` would also reformat the lines beside an edit, so that no removal could undo an insertion.
 */
import { type Node, parse, parseTree, stripComments } from "jsonc-parser";
import { type JsonPath, nodeAt } from "../../model/json";

export function findNode(text: string, path: JsonPath): Node | undefined {
  // A space in place of the BOM keeps the offsets.
  return nodeAt(parseTree(text.replace(/^\uFEFF/, " "), [], { allowTrailingComma: true }), path);
}

/** What the text holds, as far as it can be read. */
export function valueIn(text: string): unknown {
  return parse(text.replace(/^\uFEFF/, ""), [], { allowTrailingComma: true });
}

function endOf(node: Node): number {
  return node.offset + node.length;
}

function splice(text: string, start: number, end: number, insert = ""): string {
  return text.slice(0, start) + insert + text.slice(end);
}

function lineBreakOf(text: string): string {
  return text.includes("\r\n") ? "\r\n" : "\n";
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1))?.[0] ?? "";
}

/** One level of indentation, as the file's first key has it. */
function indentUnitOf(text: string): string {
  const first = findNode(text, [])?.children?.[0];
  return (first && indentAt(text, first.offset)) || "  ";
}

function isOneLine(text: string, node: Node): boolean {
  return !text.slice(node.offset, endOf(node)).includes("\n");
}

/** Without `indent`, on one line. */
function render(text: string, value: unknown, indent?: string): string {
  if (indent === undefined) return JSON.stringify(value);
  return JSON.stringify(value, null, indentUnitOf(text)).replaceAll("\n", lineBreakOf(text) + indent);
}

/** Adds a last item to a list, or with `key` a last property to an object. */
function append(text: string, container: Node, key: string | undefined, value: unknown): string {
  const label = key === undefined ? "" : `${JSON.stringify(key)}: `;
  const last = container.children?.at(-1);
  const close = endOf(container) - 1;
  // After any comment on the last entry, which stays beside it.
  const place = text.slice(0, close).trimEnd().length;
  const outer = indentAt(text, container.offset);
  if (last === undefined) {
    const inner = outer + indentUnitOf(text);
    const lineBreak = lineBreakOf(text);
    return splice(text, place, close, `${lineBreak}${inner}${label}${render(text, value, inner)}${lineBreak}${outer}`);
  }
  const indent = indentAt(text, last.offset);
  const entry = isOneLine(text, container)
    ? ` ${label}${render(text, value)}`
    : `${lineBreakOf(text)}${indent}${label}${render(text, value, indent)}`;
  if (stripComments(text.slice(endOf(last), close)).includes(",")) return splice(text, place, place, `${entry},`);
  return splice(splice(text, place, place, entry), endOf(last), endOf(last), ",");
}

/** Sets the value at `path`, making the objects and lists on the way. An index past the end appends. */
export function setValue(text: string, path: JsonPath, value: unknown): string {
  const present = findNode(text, path);
  if (present) {
    const indent = isOneLine(text, present) ? undefined : indentAt(text, present.offset);
    return splice(text, present.offset, endOf(present), render(text, value, indent));
  }
  const key = path.at(-1);
  if (key === undefined) return `${text}${render(text, value, "")}${lineBreakOf(text)}`;
  const above = path.slice(0, -1);
  const container = findNode(text, above);
  if (container) return append(text, container, typeof key === "string" ? key : undefined, value);
  return setValue(text, above, typeof key === "string" ? { [key]: value } : [value]);
}

/** Takes out the entry, the first comma from `commaFrom` on, and the entry's line if nothing else is on it. */
function removeBesideComments(text: string, entry: Node, commaFrom: number | undefined): string {
  const comma = commaFrom === undefined ? -1 : commaFrom + stripComments(text.slice(commaFrom), " ").indexOf(",");
  const without = (start: number, end: number): string =>
    comma >= start && comma < end ? text.slice(start, comma) + text.slice(comma + 1, end) : text.slice(start, end);
  const [head, tail] = [without(0, entry.offset), without(endOf(entry), text.length)];
  return (/^\r?\n/.test(tail) ? head.replace(/\r?\n[ \t]*$/, "") : head) + tail;
}

/** Removes the item or property at `path`, with the comma and the space that came with it. Comments stay. */
export function removeValue(text: string, path: JsonPath): string {
  const node = findNode(text, path);
  const entry = node?.parent?.type === "property" ? node.parent : node;
  const container = entry?.parent;
  if (!entry || !container?.children) return text;
  const position = container.children.indexOf(entry);
  const [before, after] = [container.children[position - 1], container.children[position + 1]];
  const gaps = [
    text.slice(before ? endOf(before) : container.offset, entry.offset),
    text.slice(endOf(entry), after ? after.offset : endOf(container)),
  ];
  if (gaps.some((gap) => gap.includes("/"))) {
    return removeBesideComments(text, entry, after ? endOf(entry) : before && endOf(before));
  }
  if (before) return splice(text, endOf(before), endOf(entry));
  if (after) return splice(text, entry.offset, after.offset);
  return splice(text, container.offset + 1, endOf(container) - 1);
}
