import {
  dropPrefix,
  hole,
  join,
  joinAll,
  literal,
  mayBeMany,
  prefixOf,
  showWord,
  textOf,
  type Word,
} from "../../model/word";
import { isAssignment } from "./argv";
import type { Slot } from "./compile";
import type { Action, Invocation, RunContext } from "./invocation";
import { GRAVITY, type Meaning, namesPath } from "./meanings";
import { contentOf } from "./paths";
import { splitLines } from "./split";
import { readTree } from "./sweeps";

export const CURRENT_FOLDER: Word = literal(".");

/** Some file beneath a folder. */
export function inside(folder: Word): Word {
  return join(folder, prefixOf(folder).endsWith("/") && folder.length === 1 ? "" : "/", hole("…", "name"));
}

export function unknown(reason: string): Action {
  return { kind: "unknown", reason };
}

/** The same invocation with further actions, and perhaps another role. What was foreign stays so. */
export function extended(base: Invocation, actions: readonly Action[], role = base.role): Invocation {
  if (actions.length === 0 && role === base.role) return base;
  return { ...base, role: base.role === "foreign" ? "foreign" : role, actions: [...base.actions, ...actions] };
}

/** What one value with a given meaning makes a program do. As an option's value, `command` is a line of shell. */
export function actionsOf(meaning: Meaning, value: Word, runContext: RunContext): Action[] {
  const isStream = textOf(value) === "-";
  switch (meaning) {
    case "text":
    case "project":
    case "help":
    case "dry-run":
    case "foreign":
      return [];
    case "read":
    case "may-read":
      return isStream ? [] : [{ kind: "read", path: value, unsure: meaning === "may-read" }];
    case "read-tree":
      return isStream ? [] : [readTree(value, runContext)];
    case "read-list":
      return [
        ...actionsOf("read", value, runContext),
        ...listedPaths(value, runContext).map((path) => readTree(path, runContext)),
      ];
    case "output":
      return isStream ? [] : [{ kind: "write", path: value }];
    // Unlike `uniq a -`, `tee -` and `sort -o -` make a file of that name.
    case "write":
      return [{ kind: "write", path: value }];
    case "write-tree":
      return [{ kind: "write", path: value, tree: true }];
    case "write-inside":
      return [{ kind: "write", path: inside(value) }];
    case "remove":
      return [{ kind: "write", path: value, tree: true, entry: true }];
    case "chdir":
      return [{ kind: "chdir", path: value }];
    case "env":
      return [assignment(value)];
    case "unset":
      return [{ kind: "unset", name: value === CURRENT_FOLDER ? "*" : (textOf(value) ?? "*") }];
    case "command":
      return [{ kind: "shell", text: value, word: value, keepsInput: false }];
    case "shell":
      return [{ kind: "shell", text: value, word: value }];
    case "remote-command":
    case "remote-shell":
      return [{ kind: "shell", text: value, word: value, remote: true }];
    case "script":
      return [{ kind: "script", path: value, args: [], word: value }];
    case "code":
      return codeActions(isStream ? undefined : value, runContext);
    case "unknown":
      return [unknown(`\`${showWord(value)}\` may change what the program writes or runs`)];
  }
}

/** The paths in a file or on stdin, one to a line. Names that end in NUL are known only where a search printed them. */
export function listedPaths(list: Word, runContext: RunContext): Word[] {
  return splitLines(contentOf(list, runContext) ?? [], "\r\n", false).flat();
}

/** Inline code; with no text, the code on stdin. */
export function codeActions(text: Word | undefined, { input }: RunContext): Action[] {
  const code = text ?? (input && "text" in input ? input.text : undefined);
  return code ? [{ kind: "code", text: code }] : [];
}

/** Deals the operands out to a pattern such as `text read... write`. Gives nothing if some are left over. */
export function operandActions(
  slots: readonly Slot[],
  operands: readonly Word[],
  runContext: RunContext,
): Action[] | undefined {
  const actions: Action[] = [];
  let next = 0;
  for (const [index, { meaning, repeats }] of slots.entries()) {
    const rest = operands.slice(next);
    if (GRAVITY[meaning] === "runs") {
      if (operands.slice(0, next).some(mayBeMany)) actions.push(unknown("a value hides where the command starts"));
      return [...actions, ...innerActions(meaning, rest)];
    }
    const count = repeats ? repeatCount(meaning, rest, slots.length - index - 1) : 1;
    for (const operand of rest.slice(0, count)) {
      actions.push(...actionsOf(meaning, operand, runContext));
      if (repeats || !mayBeMany(operand)) continue;
      // `uniq $files` may fill the slot after its own, which writes.
      for (const later of slots.slice(index + 1)) {
        if (namesPath(later.meaning)) actions.push(...actionsOf(later.meaning, operand, runContext));
      }
    }
    next += count;
  }
  return next >= operands.length ? actions : undefined;
}

function repeatCount(meaning: Meaning, rest: readonly Word[], laterSlots: number): number {
  if (meaning !== "env") return Math.max(rest.length - laterSlots, 0);
  const end = rest.findIndex((word) => !isAssignment(word));
  return end < 0 ? rest.length : end;
}

function innerActions(meaning: Meaning, words: readonly Word[]): Action[] {
  const [first, ...args] = words;
  if (first === undefined) return [];
  const remote = meaning === "remote-command" || meaning === "remote-shell";
  if (meaning === "script") return [{ kind: "script", path: first, args, word: first }];
  if (meaning === "command" || meaning === "remote-command") return [{ kind: "command", argv: words, remote }];
  return [{ kind: "shell", text: joinAll(words, " "), word: words.at(-1), remote }];
}

function assignment(word: Word): Action {
  const equals = prefixOf(word).indexOf("=");
  if (equals <= 0) return unknown(`\`${showWord(word)}\` may set any variable`);
  return { kind: "env", name: prefixOf(word).slice(0, equals), value: dropPrefix(word, equals + 1) };
}
