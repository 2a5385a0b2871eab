import picomatch from "picomatch/posix";
import { matchesWildcard } from "../model/wildcard";
import { flatten, prefixOf, textOf, type Word } from "../model/word";
import type { Grade } from "./grade";

/** A glob with `*` for each `?`, `[…]` and `{…}`. */
function outlineOf(glob: string): string {
  return glob.replace(/\?|\[.*\]|\{.*\}/g, "*");
}

/** For a name that is no path: `*` spans slashes. */
export function matchesGlob(glob: string, text: string): boolean {
  if (matchesWildcard(glob, text)) return true;
  const outline = outlineOf(glob);
  if (outline === glob || !matchesWildcard(outline, text)) return false;
  return picomatch(glob.replace(/[()|]/g, "\\$&"), { bash: true, dot: true, noextglob: true, nonegate: true })(text);
}

/** A glob against one value, such as a branch. It is `likely` when a part that is not known could make it match. */
export function gradeValue(glob: string, value: Word, anyCase = false): Grade {
  const fold = (text: string): string => (anyCase ? text.toLowerCase() : text).normalize();
  const text = textOf(value);
  if (text !== undefined) return matchesGlob(fold(glob), fold(text)) ? "always" : "never";
  if (matchesWildcard(fold(glob), fold(flatten(value)))) return "always";
  const wanted = outlineOf(fold(glob));
  const last = value.at(-1);
  const [start, end] = [fold(prefixOf(value)), typeof last === "string" ? fold(last) : ""];
  if (!wanted.includes("*")) return matchesWildcard(`${start}*${end}`, wanted) ? "likely" : "never";
  const [first, final] = [wanted.slice(0, wanted.indexOf("*")), wanted.slice(wanted.lastIndexOf("*") + 1)];
  const agrees = (first.startsWith(start) || start.startsWith(first)) && (final.endsWith(end) || end.endsWith(final));
  return agrees ? "likely" : "never";
}
