// Text tools with one irregular corner each.
import { dropPrefix, flatten, hole, join, literal, prefixOf, textOf, unflatten, type Word } from "../../model/word";
import { actionsOf, extended } from "../spec/actions";
import { hasOption, type Parsed, valuesOf } from "../spec/argv";
import type { Invocation, Recogniser, RunContext } from "../spec/invocation";
import { kindOf } from "../spec/paths";
import { excludedNames, readTree } from "../spec/sweeps";

/** xxd's options that take the next word: the letter alone, or the start of its long name. */
const XXD_VALUE = /^--?(?:[cglnosR]$|cols|group|len|name|offset|seek|skip)/;

/** xxd has no clusters, and looks only at an option's first letter: `-ps`, `-plain` and `-p1c` are one. */
export function respellXxd(argv: readonly Word[]): readonly Word[] {
  const words = [...argv];
  for (let at = 1; at < words.length; at++) {
    const text = textOf(words[at]) ?? "";
    const letter = /^--?([a-zA-Z])/.exec(text)?.[1];
    if (!letter) break;
    const takesNext = XXD_VALUE.test(text);
    const isAttached = !takesNext && "cglnosR".includes(letter);
    words[at] = literal(isAttached ? text.replace(/^--/, "-") : `-${letter}`);
    if (takesNext) at++;
  }
  return words;
}

/** Given folders, diff compares the files in them, and with -r those beneath. */
export function recogniseDiff(base: Invocation, parsed: Parsed, runContext: RunContext): Invocation {
  const compared = new Set([...parsed.operands, ...valuesOf(parsed, "--from-file", "--to-file")]);
  const exclude = [...excludedNames(valuesOf(parsed, "--exclude")), ...(hasOption(parsed, "-r") ? [] : ["*/"])];
  const sweep = { exclude, followsLinks: true, narrowing: "--exclude={}" };
  const actions = base.actions.map((action) =>
    action.kind === "read" && compared.has(action.path) && kindOf(action.path, runContext) !== "missing"
      ? readTree(action.path, runContext, sweep)
      : action,
  );
  return { ...base, actions };
}

/** The programs of binutils put the words of a file in the place of `@file`, and those may be options too. */
export function expandsResponseFiles(base: Invocation, { argv }: Parsed, runContext: RunContext): Invocation {
  const files = argv.filter((word) => prefixOf(word).startsWith("@")).map((word) => dropPrefix(word, 1));
  const reads = files.flatMap((file) => actionsOf("read-list", file, runContext));
  return files.length > 0 ? extended(base, reads, "foreign") : base;
}

export function recogniseTee(base: Invocation, parsed: Parsed): Invocation {
  const input = hasOption(parsed, "-a") ? "append" : "replace";
  return extended(
    base,
    parsed.operands.map((path) => ({ kind: "write", path, becomes: { input } })),
  );
}

/** split and csplit add a suffix to a prefix. */
export function recogniseSplit(base: Invocation, parsed: Parsed): Invocation {
  const isContext = textOf(base.reading.program)?.endsWith("csplit");
  const prefix = (isContext ? valuesOf(parsed, "-f").at(-1) : parsed.operands[1]) ?? literal("x");
  return extended(base, [{ kind: "write", path: join(prefix, hole("…", "name")) }]);
}

/** An editor shows the file that it opens. */
export const readsWhatItEdits: Recogniser = (base, { operands }) =>
  extended(
    base,
    operands.map((path) => ({ kind: "read", path, unsure: true })),
  );

/** sqlite3's `.read FILE`, `.import FILE` and `readfile('FILE')`. */
export const readsByDotCommand: Recogniser = (base, parsed, { input }) => {
  const piped = input && "text" in input ? [input.text] : [];
  const text = [...valuesOf(parsed, "-cmd"), ...parsed.operands.slice(1), ...piped].map(flatten).join("\n");
  const files = [...text.matchAll(/(?:^\.(?:read|import)(?: +--?\w+)* +|\breadfile\( *)["']?([^\s"')]+)/gim)];
  return extended(
    base,
    files.map(([, name = ""]) => ({ kind: "read", path: unflatten(name), unsure: true })),
  );
};
