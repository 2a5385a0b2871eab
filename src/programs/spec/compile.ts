// The only reader of the little language in a spec's strings.
import { oncePer } from "../../model/once";
import type { Override, Spec } from "./format";
import { GRAVITY, MEANINGS, type Meaning } from "./meanings";

export interface OptionSpec {
  readonly names: readonly string[];
  readonly takes: "nothing" | "value" | "two" | "attached";
  readonly meaning: Meaning;
}

/** One word of a spec's `operands`. */
export interface Slot {
  readonly meaning: Meaning;
  readonly repeats: boolean;
}

export type Condition =
  | { readonly kind: "option"; readonly names: readonly string[] }
  | { readonly kind: "operands"; readonly count: number; readonly orMore: boolean };

/** An `Override` with its operands read. A key that is absent overrides nothing. */
export type Mode = Omit<Override, "operands"> & { readonly slots?: readonly Slot[] };

export interface Compiled {
  /** By every spelling. */
  readonly options: ReadonlyMap<string, OptionSpec>;
  /** Unlisted options are harmless. */
  readonly open: boolean;
  readonly mode: Mode;
  readonly overrides: readonly { readonly conditions: readonly Condition[]; readonly mode: Mode }[];
}

/** A spec is compiled when a command first needs it, and its subcommands apart from it. */
export const compiled: (spec: Spec) => Compiled = oncePer(compile);

function compile(spec: Spec): Compiled {
  const { ignore = "", options = {}, when = {} } = spec;
  const lists: [string, Meaning][] = [[ignore, "text"], ...Object.entries(options)];
  const byName = new Map<string, OptionSpec>();
  for (const [keys, meaning] of lists) {
    for (const key of wordsIn(keys)) {
      const option = optionOf(key, meaning);
      // Where a spelling stands twice, the later one counts.
      for (const name of option.names) byName.set(name, option);
    }
  }
  const open = byName.delete("*");
  return {
    options: byName,
    open,
    mode: modeOf(spec),
    overrides: Object.entries(when).map(([key, override]) => ({
      conditions: wordsIn(key).map(conditionOf),
      mode: modeOf(override),
    })),
  };
}

function wordsIn(list: string): string[] {
  return list.match(/\S+/g) ?? [];
}

const TAKES: Readonly<Record<string, OptionSpec["takes"]>> = { "=": "value", "==": "two", "=?": "attached" };

function optionOf(key: string, meaning: Meaning): OptionSpec {
  const mark = key.indexOf("=");
  if (mark < 0) return { names: key.split("|"), takes: "nothing", meaning };
  return { names: key.slice(0, mark).split("|"), takes: TAKES[key.slice(mark)] ?? "value", meaning };
}

function modeOf({ operands, ...rest }: Override): Mode {
  return operands === undefined ? rest : { ...rest, slots: wordsIn(operands).map(slotOf) };
}

function slotOf(word: string): Slot {
  const repeats = word.endsWith("...");
  const meaning = MEANINGS.find((each) => each === (repeats ? word.slice(0, -3) : word));
  if (!meaning) throw new Error(`A program's spec gives its operands the meaning "${word}", which does not exist.`);
  return { meaning, repeats };
}

function conditionOf(word: string): Condition {
  return /^\d/.test(word)
    ? { kind: "operands", count: Number.parseInt(word, 10), orMore: word.endsWith("+") }
    : { kind: "option", names: word.split("|") };
}

/** Whether some of the operands are a command to run. */
export function startsCommand({ slots = [] }: Mode): boolean {
  return slots.some(({ meaning }) => GRAVITY[meaning] === "runs");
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
