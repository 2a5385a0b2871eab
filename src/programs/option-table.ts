import type { Meaning, Spec } from "./spec";

export interface OptionSpec {
  readonly names: readonly string[];
  readonly takes: "nothing" | "value" | "two" | "attached";
  readonly meaning: Meaning;
}

export interface OptionTable {
  readonly byName: ReadonlyMap<string, OptionSpec>;
  /** Unlisted options are harmless. */
  readonly open: boolean;
}

const TAKES: Readonly<Record<string, OptionSpec["takes"]>> = { "=": "value", "==": "two", "=?": "attached" };

const tables = new WeakMap<Spec, OptionTable>();

/** Compiled on first use, so a call pays only for the programs that it names. */
export function optionTable(spec: Spec): OptionTable {
  const known = tables.get(spec);
  if (known) return known;
  const byName = new Map<string, OptionSpec>();
  const add = (keys: string, meaning: Meaning): void => {
    for (const key of keys.split(/\s+/)) {
      if (key === "" || key === "*") continue;
      const mark = key.indexOf("=");
      const names = (mark < 0 ? key : key.slice(0, mark)).split("|");
      const option: OptionSpec = { names, takes: mark < 0 ? "nothing" : (TAKES[key.slice(mark)] ?? "value"), meaning };
      for (const name of names) byName.set(name, option);
    }
  };
  add(spec.ignore ?? "", "text");
  for (const [keys, meaning] of Object.entries(spec.options ?? {})) add(keys, meaning);
  const table = { byName, open: /(^|\s)\*(\s|$)/.test(spec.ignore ?? "") };
  tables.set(spec, table);
  return table;
}

const indexes = new WeakMap<object, Map<string, { name: string; spec: Spec }>>();

/** Looks a name up in a record whose keys list aliases after bars. Gives the first spelling too. */
export function findByAlias<T extends Spec>(
  specs: Readonly<Record<string, T>>,
  wanted: string,
): { name: string; spec: T } | undefined {
  let index = indexes.get(specs);
  if (!index) {
    index = new Map();
    for (const [key, spec] of Object.entries(specs)) {
      const names = key.split("|");
      for (const alias of names) index.set(alias, { name: names[0] ?? alias, spec });
    }
    indexes.set(specs, index);
  }
  return index.get(wanted) as { name: string; spec: T } | undefined;
}
