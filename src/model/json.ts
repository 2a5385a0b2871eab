import { type Node, parseTree } from "jsonc-parser";
import { lineAt } from "./text";

export type Fields = Readonly<Record<string, unknown>>;

/** Strict JSON, with or without a BOM. Nothing if the text is not that. */
export function parseJson(text: string | undefined): unknown {
  try {
    return text === undefined ? undefined : JSON.parse(text.replace(/^\uFEFF/, ""));
  } catch {
    return undefined;
  }
}

export function isObject(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** An object's fields, and none for any other value. */
export function fieldsOf(value: unknown): Fields {
  return isObject(value) ? value : {};
}

/** Keys and list indexes from the top of a file. */
export type JsonPath = readonly PropertyKey[];

/** `stages.review.deny[2]` */
export function showJsonPath(path: JsonPath): string {
  const steps = path.map((step) => (typeof step === "number" ? `[${step}]` : `.${String(step)}`));
  return steps.join("").slice(1);
}

/** The node at `path`. Of two equal keys the last counts, as in `JSON.parse`; jsonc-parser would take the first. */
export function nodeAt(root: Node | undefined, path: JsonPath): Node | undefined {
  return path.reduce<Node | undefined>((node, key) => {
    if (node?.type === "array") return typeof key === "number" ? node.children?.[key] : undefined;
    return node?.children?.findLast((property) => property.children?.[0]?.value === key)?.children?.[1];
  }, root);
}

/** The line of the key or item at `path`, or of the nearest one above it that exists. */
export function lineOfPath(text: string, path: JsonPath): number {
  const root = parseTree(text, [], { allowTrailingComma: true });
  const node = path.map((_, at) => nodeAt(root, path.slice(0, at + 1))).findLast(Boolean) ?? root;
  return lineAt(text, (node?.parent?.type === "property" ? node.parent : node)?.offset ?? 0);
}
