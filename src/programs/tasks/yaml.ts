// The part of YAML that task files, compose files and kubeconfigs use. It never fails: what it cannot read is text.

export interface YamlNode {
  readonly line: number;
  readonly text?: string;
  readonly items?: readonly YamlNode[];
  readonly entries?: ReadonlyMap<string, YamlNode>;
}

const KEY = /^("[^"]*"|'[^']*'|[^\s"'[{#][^\s]*?(?: [^\s#]+?)*?)[ \t]*:(?:[ \t]+|$)/;
const QUOTED = /^(?:"(?:[^"\\]|\\[\s\S])*"|'(?:[^']|'')*')/;
const FLOW_TOKEN =
  /"(?:[^"\\]|\\[\s\S])*"|'(?:[^']|'')*'|#.*|[[\]{},:]|[^[\]{},:\s](?:[^[\]{},:\s]|:(?=[^\s,"])|[ \t]+(?=[^\s#]))*/g;
const MAX_DEPTH = 50;
const MAX_KEY_LENGTH = 200;

export function parseYaml(source: string): YamlNode {
  return new YamlReader(source.replace(/^\uFEFF/, "").split(/\r\n?|\n/)).block(-1, 0);
}

/** The node at a path of keys. */
export function at(node: YamlNode | undefined, ...keys: readonly string[]): YamlNode | undefined {
  return keys.reduce((parent, key) => parent?.entries?.get(key), node);
}

/** A list's items, or the one value that stands for a list. */
export function listOf(node: YamlNode | undefined): readonly YamlNode[] {
  return node?.items ?? (node ? [node] : []);
}

class YamlReader {
  private next = 0;
  private readonly anchors = new Map<string, YamlNode>();

  constructor(private readonly lines: string[]) {}

  /** The value that starts on the next line and is indented further than `outer`. */
  block(outer: number, depth: number): YamlNode {
    const indent = this.indent();
    const line = this.next + 1;
    if (indent <= outer || depth > MAX_DEPTH) return { line };
    if (this.startsItem()) return this.sequence(indent, depth);
    if (this.key()) return this.mapping(indent, depth);
    return this.value(this.take(), outer, depth);
  }

  /** Skips what holds nothing, and gives the next line's indent. */
  private indent(): number {
    while (/^(?:\s*(?:#|$)|---\s*$)/.test(this.lines[this.next] ?? "end")) this.next++;
    return this.lines[this.next]?.search(/\S/) ?? -1;
  }

  private take(): string {
    return (this.lines[this.next++] ?? "").trim();
  }

  private startsItem(): boolean {
    return /^\s*-(?:\s|$)/.test(this.lines[this.next] ?? "");
  }

  private key(): RegExpExecArray | null {
    return KEY.exec((this.lines[this.next] ?? "").trim().slice(0, MAX_KEY_LENGTH));
  }

  private sequence(indent: number, depth: number): YamlNode {
    const line = this.next + 1;
    const items: YamlNode[] = [];
    while (this.indent() === indent && this.startsItem()) {
      // Without its dash, an item is a block that is indented further.
      this.lines[this.next] = (this.lines[this.next] ?? "").replace("-", " ");
      items.push(this.block(indent, depth + 1));
    }
    return { line, items };
  }

  private mapping(indent: number, depth: number): YamlNode {
    const line = this.next + 1;
    const entries = new Map<string, YamlNode>();
    while (this.indent() >= indent) {
      const [start = "", key = ""] = this.key() ?? [];
      const value = this.value(this.take().slice(start.length), indent, depth);
      if (key !== "<<") entries.set(scalar(key), value);
      else for (const [name, merged] of value.entries ?? []) if (!entries.has(name)) entries.set(name, merged);
    }
    return { line, entries };
  }

  /** What follows a key or a dash, on that line and the ones that continue it. */
  private value(start: string, indent: number, depth: number): YamlNode {
    const line = this.next;
    const [mark, sign, name = ""] = /^([&*])(\S+)\s*/.exec(start) ?? [];
    if (sign === "*") return this.anchors.get(name) ?? { line };
    if (mark) {
      const node = this.value(start.slice(mark.length), indent, depth + 1);
      this.anchors.set(name, node);
      return node;
    }
    if (/^(?:#|$)/.test(start)) {
      const isLevelList = this.indent() === indent && this.startsItem();
      return this.block(isLevelList ? indent - 1 : indent, depth + 1);
    }
    const rest = this.continuation(indent, /^[[{]/.test(start));
    if (/^[|>]/.test(start)) {
      const margin = Math.max(rest.find((text) => text.trim())?.search(/\S/) ?? 0, 0);
      const text = rest.map((each) => each.slice(margin)).join("\n");
      return { line: line + 1, text: start.startsWith(">") ? text.replace(/(?<=\S)\n(?=\S)/g, " ") : text };
    }
    if (/^[[{]/.test(start)) return flow([start, ...rest].join("\n").match(FLOW_TOKEN)?.reverse() ?? [], line, 0);
    const parts = [start, ...rest].map((text) => text.trim()).filter((text) => !text.startsWith("#"));
    return { line, text: scalar(parts.join(" ").trim()) };
  }

  /** A bracket may close at the indent of its key. */
  private continuation(indent: number, isFlow: boolean): string[] {
    const start = this.next;
    const continues = (text: string | undefined): boolean =>
      text !== undefined && (text.trim() === "" || text.search(/\S/) > indent || (isFlow && /^\s*[\]}]/.test(text)));
    while (continues(this.lines[this.next])) this.next++;
    return this.lines.slice(start, this.next);
  }
}

function scalar(text: string): string {
  const quoted = QUOTED.exec(text)?.[0];
  if (quoted === undefined) return text.replace(/\s#.*/, "").trim();
  const inner = quoted.slice(1, -1);
  if (quoted.startsWith("'")) return inner.replaceAll("''", "'");
  return inner.replace(/\\([\s\S])/g, (_, char: string) => (char === "n" ? "\n" : char === "t" ? "\t" : char));
}

/** `[a, b]` and `{a: b}`, from their tokens in reverse. */
function flow(tokens: string[], line: number, depth: number): YamlNode {
  const take = (): string => tokens.pop()?.trim() ?? "";
  const open = take();
  if ((open !== "[" && open !== "{") || depth > MAX_DEPTH) return { line, text: scalar(open) };
  const items: YamlNode[] = [];
  const entries = new Map<string, YamlNode>();
  while (!/^[\]}]$/.test(tokens.at(-1) ?? "]")) {
    if (/^\s*(?:,$|#)/.test(tokens.at(-1) ?? "")) {
      take();
      continue;
    }
    const first = flow(tokens, line, depth + 1);
    const value = tokens.at(-1) === ":" && take() ? flow(tokens, line, depth + 1) : undefined;
    if (value) entries.set(first.text ?? "", value);
    items.push(value ? { line, entries: new Map([[first.text ?? "", value]]) } : first);
  }
  take();
  return open === "[" ? { line, items } : { line, entries };
}
