// What the cloud tools share: what a verb does, and the names of the environment that it does it to.
import { LIMITS } from "../../model/limits";
import { flatten, hole, joinAll, literal, unflatten, type Word } from "../../model/word";
import { type Parsed, valuesOf } from "../spec/argv";
import type { Action, Invocation, RunContext } from "../spec/invocation";
import { pathFrom } from "../spec/paths";

/** `local` changes nothing there, but is more than a look: a login, a choice of context, a tunnel. */
export type Access = "read" | "secret" | "change" | "local";

export const UNKNOWN_TARGET: Word = hole("<target>", "operand");

/** With no access given, a hole hides the verb. A rehearsal of a change is none. */
export function accessing(
  base: Invocation,
  access: Access | undefined,
  targets: readonly (Word | undefined)[],
): Invocation {
  const done = access === "change" && base.rehearses ? "local" : access;
  const named = new Map(targets.flatMap((word) => (word?.length ? [[flatten(word), word] as const] : [])));
  return { ...base, access: done ? literal(done) : hole("<verb>", "operand"), targets: [...named.values()] };
}

/** The value of an option, or else of the first of these variables that is set. */
export function chosen(
  parsed: Parsed,
  option: string,
  runContext: RunContext,
  ...variables: readonly string[]
): Word | undefined {
  const values = [valuesOf(parsed, option).at(-1), ...variables.map(runContext.variable)];
  return values.find((value) => value !== undefined && value.length > 0);
}

/** Tells later clauses of the call that a tool's current setting has changed. */
export function noteChoice(setting: string, value: Word | undefined, { recall }: RunContext): Action[] {
  const earlier = recall(setting);
  return value ? [{ kind: "note", key: setting, value: joinAll(earlier ? [earlier, value] : [value], "\n") }] : [];
}

/** Every value that the call has chosen so far, since any of those clauses may be the last that ran. Else `stored`. */
export function currentChoices(setting: string, { recall }: RunContext, stored: () => Word | undefined): Word[] {
  const noted = recall(setting);
  if (noted) return flatten(noted).split("\n").map(unflatten);
  const value = stored();
  return value ? [value] : [];
}

/** The text of a tool's settings file: empty if there is none, and nothing if it cannot be known. */
export function settingsText(path: Word, { cwd, files }: RunContext): string | undefined {
  const file = pathFrom(cwd, path);
  if (file === undefined) return undefined;
  const text = files.kind(file) === "file" ? files.text(file, 16 * LIMITS.scriptBytes) : "";
  return text?.includes("\0") ? undefined : text;
}

/** What the first group of a pattern finds in such a file. */
export function storedSetting(path: Word, pattern: RegExp, runContext: RunContext): Word | undefined {
  const text = settingsText(path, runContext);
  if (text === undefined) return UNKNOWN_TARGET;
  const found = pattern.exec(text)?.[1];
  return found === undefined ? undefined : literal(found);
}

/** A command's listed subcommands, apart by spaces. */
export function verbOf({ positionals }: Parsed): string {
  return positionals.flatMap(({ word, place }) => (place === "subcommand" ? [flatten(word)] : [])).join(" ");
}
