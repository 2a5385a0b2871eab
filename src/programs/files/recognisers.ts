// File tools whose paths are not simply their operands.
import { parentOf, resolvePath } from "../../model/path";
import { dropPrefix, flatten, join, literal, maySpill, prefixOf, showWord, textOf, type Word } from "../../model/word";
import { CURRENT_FOLDER, extended, inside, unknown } from "../spec/actions";
import { hasOption, type Parsed, valuesOf } from "../spec/argv";
import type { Action, Invocation, RunContext } from "../spec/invocation";
import { beneath, from, kindOf, noteFolder } from "../spec/paths";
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

export function recogniseMkdir(base: Invocation, parsed: Parsed, runContext: RunContext): Invocation {
  const made = parsed.operands.flatMap((path) => {
    const names = hasOption(parsed, "-p") ? (textOf(path)?.split("/", 32) ?? []) : [];
    return [path, ...names.slice(1).map((_, count) => literal(names.slice(0, count + 1).join("/") || "/"))];
  });
  return extended(
    base,
    made.flatMap((path) => noteFolder(path, runContext)),
  );
}

/** If it fails, `cp a b $file` overwrites b. GNU's fails without three X's, and on any slash but the template's own. */
function surelySucceeds(parsed: Parsed): boolean {
  const [template = literal("XXX"), ...more] = parsed.operands;
  const suffixes = valuesOf(parsed, "--suffix").map(textOf);
  const folder = hasOption(parsed, "-t", "-p", "--tmpdir") ? "" : "(/.*/)?";
  const end = suffixes.length > 0 ? "" : "(\\.\\w{1,20})?";
  const isValid = new RegExp(`^${folder}[\\w.-]{0,80}XXX${end}$`).test(textOf(template) ?? "");
  return isValid && more.length === 0 && suffixes.every((suffix) => /^[\w.-]{1,40}$/.test(suffix ?? ""));
}

export function recogniseMktemp(base: Invocation, parsed: Parsed, runContext: RunContext): Invocation {
  const [template] = parsed.operands;
  const isInTemp = !template || hasOption(parsed, "-t", "--tmpdir");
  const temp = runContext.variable("TMPDIR");
  const folder =
    valuesOf(parsed, "-p", "--tmpdir").at(-1) ?? (isInTemp ? (temp?.length ? temp : literal("/tmp")) : undefined);
  // The hole stands for the suffix too, so that no text can follow it: a failed mktemp prints nothing.
  const random: Word = [{ source: "XXXXXX", shape: "name", many: false, fresh: surelySucceeds(parsed) }];
  const name = template ? substitute(template, /X{3,}[^/]*$/, random) : join("tmp.", random);
  // BSD's `-t prefix` adds the random part itself.
  const path = join(from(folder, name), name === template ? random : "");
  const isPlain = [template, ...valuesOf(parsed, "--suffix")].every((word) => !word || textOf(word) !== undefined);
  // Elsewhere it may well fail, and `"$dir/x"` would then be /x.
  const isSure = ["/tmp", resolvePath("/", textOf(temp) || "/tmp")].includes(
    parentOf(flatten(path).replaceAll("//", "/")),
  );
  const prints = prefixOf(path).startsWith("/") && isPlain && isSure ? base.prints : undefined;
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

/** `tree -R` writes a page into each folder. With --gitignore or --info, it takes a file operand for its patterns. */
export function recogniseTree(base: Invocation, parsed: Parsed, runContext: RunContext): Invocation {
  const paths = parsed.operands.length > 0 ? parsed.operands : [CURRENT_FOLDER];
  const files = hasOption(parsed, "--gitignore", "--info")
    ? paths.filter((path) => kindOf(path, runContext) === "file")
    : [];
  const pages = hasOption(parsed, "-R") ? paths.map((folder) => beneath(inside(folder), "00Tree.html")) : [];
  return extended(base, [
    ...files.map((path): Action => ({ kind: "read", path })),
    ...pages.map((path): Action => ({ kind: "write", path })),
  ]);
}

/** In `tree -Lo 2 out`, each letter takes its value from the words that follow. */
export function respellTree(argv: readonly Word[]): readonly Word[] {
  const words: Word[] = [];
  for (let at = 0; at < argv.length; ) {
    const word = argv[at++] ?? [];
    if (!/^-[a-zA-Z]{2,}$/.test(textOf(word) ?? "")) words.push(word);
    else {
      for (const letter of prefixOf(word).slice(1)) {
        words.push(join("-", letter), ...("LPIoHT".includes(letter) ? argv.slice(at, ++at) : []));
      }
    }
  }
  return words;
}
