import type { Meaning, Spec } from "./format";

export interface OptionSpec {
  readonly names: readonly string[];
  readonly takes: "nothing" | "value" | "two" | "attached";
  readonly meaning: Meaning;
}

const TAKES: Readonly<Record<string, OptionSpec["takes"]>> = { "=": "value", "==": "two", "=?": "attached" };

/** A spec's options. git's lists are long and a command uses few of them, so each is read only when it is asked for. */
class OptionTable {
  /** Unlisted options are harmless. */
  readonly open: boolean;
  /** Lists of keys apart by spaces. Where a spelling stands twice, the later one counts. */
  private readonly lists: readonly (readonly [keys: string, meaning: Meaning])[];
  private readonly found = new Map<string, OptionSpec>();
  private whole?: ReadonlyMap<string, OptionSpec>;

  constructor({ ignore = "", options = {} }: Spec) {
    this.lists = [[ignore, "text"], ...Object.entries(options)];
    this.open = keyWith("*", ignore) === "*";
  }

  get(name: string): OptionSpec | undefined {
    if (/[\s|=]|^\*?$/.test(name)) return undefined;
    for (let index = this.lists.length - 1; index >= 0 && !this.found.has(name); index--) {
      const list = this.lists[index] as (typeof this.lists)[number];
      const key = keyWith(name, list[0]);
      if (key !== undefined) this.found.set(name, optionOf(key, list[1]));
    }
    return this.found.get(name);
  }

  /** The options that have a spelling which starts so. */
  startingWith(start: string): OptionSpec[] {
    if (!this.lists.some((list) => list[0].includes(start))) return [];
    return [...new Set([...this.byName].flatMap(([name, option]) => (name.startsWith(start) ? option : [])))];
  }

  /** Every spelling. */
  get byName(): ReadonlyMap<string, OptionSpec> {
    this.whole ??= everySpelling(this.lists);
    return this.whole;
  }
}

function optionOf(key: string, meaning: Meaning): OptionSpec {
  const mark = key.indexOf("=");
  const names = (mark < 0 ? key : key.slice(0, mark)).split("|");
  return { names, takes: mark < 0 ? "nothing" : (TAKES[key.slice(mark)] ?? "value"), meaning };
}

function everySpelling(lists: OptionTable["lists"]): Map<string, OptionSpec> {
  const byName = new Map<string, OptionSpec>();
  for (const [keys, meaning] of lists) {
    for (const key of keys.split(/\s+/).filter((each) => each !== "" && each !== "*")) {
      const option = optionOf(key, meaning);
      for (const name of option.names) byName.set(name, option);
    }
  }
  return byName;
}

/** The last key in a list that has this spelling. */
function keyWith(name: string, keys: string): string | undefined {
  const isEdge = (at: number): boolean => keys.charAt(at).trim() === "";
  for (let at = keys.lastIndexOf(name); at >= 0; at = at === 0 ? -1 : keys.lastIndexOf(name, at - 1)) {
    let start = at;
    let end = at + name.length;
    if (!(isEdge(start - 1) || keys[start - 1] === "|") || !(isEdge(end) || "|=".includes(keys.charAt(end)))) continue;
    while (!isEdge(start - 1)) start--;
    while (!isEdge(end)) end++;
    return keys.slice(start, end);
  }
  return undefined;
}

const tables = new WeakMap<Spec, OptionTable>();

export function optionTable(spec: Spec): OptionTable {
  const table = tables.get(spec) ?? new OptionTable(spec);
  tables.set(spec, table);
  return table;
}

/** Looks a name up in a record whose keys list aliases after bars. Gives the first spelling too. */
export function findByAlias<T extends Spec>(
  specs: Readonly<Record<string, T>>,
  wanted: string,
): { name: string; spec: T } | undefined {
  if (wanted.includes("|")) return undefined;
  const key = Object.hasOwn(specs, wanted)
    ? wanted
    : Object.keys(specs).findLast((each) => each.includes(wanted) && each.split("|").includes(wanted));
  return key === undefined ? undefined : { name: key.split("|")[0] ?? key, spec: specs[key] as T };
}
