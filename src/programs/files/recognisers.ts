// File tools whose paths are not simply their operands.
import {
  dropPrefix,
  flatten,
  hole,
  join,
  literal,
  maySpill,
  prefixOf,
  showWord,
  textOf,
  type Word,
} from "../../model/word";
import { CURRENT_FOLDER, extended, inside, unknown } from "../spec/actions";
import { hasOption, optionsNamed, type Parsed, valuesOf } from "../spec/argv";
import type { Action, Invocation, Surroundings } from "../spec/invocation";
import { beneath, contentOf, from, lastName, noteFolder } from "../spec/paths";
import { substitute } from "../spec/split";

/** The text stays, so a script that was just written can still be followed after `chmod +x`. */
export function keepsContent(base: Invocation): Invocation {
  const keep = (action: Action): Action =>
    action.kind === "write" ? { ...action, becomes: { copyOf: action.path } } : action;
  return { ...base, actions: base.actions.map(keep) };
}

/** In `chmod -x f`, what looks like an option is the mode. */
export function respellChmod(argv: readonly Word[]): readonly Word[] {
  return argv.map((word) => (/^-[rwxXst][-+=,rwxXstugoa]*$/.test(textOf(word) ?? "") ? join("a", word) : word));
}

export function recogniseTee(base: Invocation, parsed: Parsed): Invocation {
  const input = hasOption(parsed, "-a") ? "append" : "replace";
  return extended(
    base,
    parsed.operands.map((path) => ({ kind: "write", path, becomes: { input } })),
  );
}

export function recogniseMkdir(base: Invocation, parsed: Parsed, surroundings: Surroundings): Invocation {
  const made = parsed.operands.flatMap((path) => {
    const names = hasOption(parsed, "-p") ? (textOf(path)?.split("/", 32) ?? []) : [];
    return [path, ...names.slice(1).map((_, count) => literal(names.slice(0, count + 1).join("/") || "/"))];
  });
  return extended(
    base,
    made.flatMap((path) => noteFolder(path, surroundings)),
  );
}

export function recogniseMktemp(base: Invocation, parsed: Parsed, surroundings: Surroundings): Invocation {
  const [template] = parsed.operands;
  const isInTemp = !template || hasOption(parsed, "-t", "--tmpdir");
  const temp = surroundings.variable("TMPDIR");
  const folder =
    valuesOf(parsed, "-p", "--tmpdir").at(-1) ?? (isInTemp ? (temp?.length ? temp : literal("/tmp")) : undefined);
  const random = hole("XXXXXX", "name");
  const name = template ? substitute(template, /X{3,}/, random) : join("tmp.", random);
  // BSD's `-t prefix` adds the random part itself.
  const path = join(from(folder, name), name === template ? random : "", valuesOf(parsed, "--suffix").at(-1) ?? "");
  const prints =
    prefixOf(path).startsWith("/") && !valuesOf(parsed, "-p", "--tmpdir")[0] && isInTemp ? base.prints : undefined;
  const more = parsed.operands.slice(1).map((other): Action => ({ kind: "write", path: join(other, random) }));
  return {
    ...(hasOption(parsed, "-u") ? extended(base, [], "reader") : extended(base, [{ kind: "write", path }, ...more])),
    prints,
  };
}

export function recogniseDd(base: Invocation, { operands }: Parsed): Invocation {
  const actions = operands.flatMap((operand): Action[] => {
    const key = /^\w+(?==)/.exec(prefixOf(operand))?.[0];
    if (textOf(operand) === undefined && (key === undefined || maySpill(operand))) {
      return [unknown(`\`${showWord(operand)}\` may name a file to write`)];
    }
    return key === "if" || key === "of"
      ? [{ kind: key === "if" ? "read" : "write", path: dropPrefix(operand, 3) }]
      : [];
  });
  return extended(base, actions);
}

/** split and csplit add a suffix to a prefix. */
export function recogniseSplit(base: Invocation, parsed: Parsed): Invocation {
  const isContext = textOf(base.reading.program)?.endsWith("csplit");
  const prefix = (isContext ? valuesOf(parsed, "-f").at(-1) : parsed.operands[1]) ?? literal("x");
  return extended(base, [{ kind: "write", path: join(prefix, hole("…", "name")) }]);
}

const PATCHED_FILE = /^(?:\+\+\+|---(?=[^\n]*\n\+\+\+ )|Index:) "?([^\t\n"]+)/gm;

/** The files that a diff names are evidence for deny rules. Its other spellings may name any file beneath the folder. */
export function recognisePatch(base: Invocation, parsed: Parsed, surroundings: Surroundings): Invocation {
  const [original, patchFile] = parsed.operands;
  if (hasOption(parsed, "--dry-run")) return extended(base, [], "reader");
  if (original) return extended(base, hasOption(parsed, "-o") ? [] : [{ kind: "write", path: original }]);
  const source = patchFile ?? valuesOf(parsed, "-i").at(-1);
  const diff = contentOf(source ? from(valuesOf(parsed, "-d").at(-1), source) : literal("-"), surroundings) ?? [];
  const strip = optionsNamed(parsed, "-p")
    .map(({ value }) => Number(textOf(value)))
    .at(-1);
  const names = new Set([...flatten(diff).matchAll(PATCHED_FILE)].map((match) => match[1] ?? ""));
  const paths = [...names]
    .filter((name) => name !== "/dev/null" && !name.includes("\0"))
    .map((name) => (strip === undefined ? lastName(literal(name)) : literal(name.split("/").slice(strip).join("/"))))
    .filter((path) => path.length > 0);
  return extended(
    base,
    [...paths, inside(CURRENT_FOLDER)].map((path) => ({ kind: "write", path })),
  );
}

/** `tree -R` writes a page into each folder. */
export function recogniseTree(base: Invocation, parsed: Parsed): Invocation {
  if (!hasOption(parsed, "-R")) return base;
  const folders = parsed.operands.length > 0 ? parsed.operands : [CURRENT_FOLDER];
  return extended(
    base,
    folders.map((folder) => ({ kind: "write", path: beneath(inside(folder), "00Tree.html") })),
  );
}
