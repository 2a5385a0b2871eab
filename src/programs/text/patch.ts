import { flatten, HOLE_MARK, literal, textOf } from "../../model/word";
import { CURRENT_FOLDER, extended, inside } from "../spec/actions";
import { hasOption, valuesOf } from "../spec/argv";
import type { Recogniser } from "../spec/invocation";
import { contentOf, from, lastName } from "../spec/paths";

const PATCHED_FILE = /^(?:\+\+\+|---(?=[^\n]*\n\+\+\+ )|Index:) "?([^\t\r\n"]+)/gm;

/** The files that a diff's headers name, with their `a/` or `b/`. Its other spellings may name more. */
export function patchedFiles(diff: string): string[] {
  const names = new Set([...diff.matchAll(PATCHED_FILE)].map((match) => match[1] ?? ""));
  return [...names].filter((name) => name !== "/dev/null" && !name.includes(HOLE_MARK));
}

/** The files that a diff names are evidence for deny rules. It may still change any file beneath the folder. */
export const recognisePatch: Recogniser = (base, parsed, runContext) => {
  const [original, patchFile] = parsed.operands;
  if (hasOption(parsed, "--dry-run")) return extended(base, [], "reader");
  if (original) return extended(base, hasOption(parsed, "-o") ? [] : [{ kind: "write", path: original }]);
  const source = patchFile ?? valuesOf(parsed, "-i").at(-1);
  const diff = contentOf(source ? from(valuesOf(parsed, "-d").at(-1), source) : literal("-"), runContext) ?? [];
  const strip = valuesOf(parsed, "-p").at(-1);
  const paths = patchedFiles(flatten(diff))
    .map((name) =>
      strip
        ? literal(
            name
              .split("/")
              .slice(Number(textOf(strip)))
              .join("/"),
          )
        : lastName(literal(name)),
    )
    .filter((path) => path.length > 0);
  return extended(
    base,
    [...paths, inside(CURRENT_FOLDER)].map((path) => ({ kind: "write", path })),
  );
};
