import { matchesWildcard } from "../model/wildcard";
import { flatten, prefixOf, textOf, type Word } from "../model/word";
import type { Grade } from "./grade";

/** A glob against one value, such as a branch. It is `likely` when a part that is not known could make it match. */
export function gradeValue(glob: string, value: Word, anyCase = false): Grade {
  const fold = (text: string): string => (anyCase ? text.toLowerCase() : text).normalize();
  const wanted = fold(glob);
  if (matchesWildcard(wanted, fold(flatten(value)))) return "always";
  if (textOf(value) !== undefined) return "never";
  const last = value.at(-1);
  const [start, end] = [fold(prefixOf(value)), typeof last === "string" ? fold(last) : ""];
  if (!wanted.includes("*")) return matchesWildcard(`${start}*${end}`, wanted) ? "likely" : "never";
  const [first, final] = [wanted.slice(0, wanted.indexOf("*")), wanted.slice(wanted.lastIndexOf("*") + 1)];
  const agrees = (first.startsWith(start) || start.startsWith(first)) && (final.endsWith(end) || end.endsWith(final));
  return agrees ? "likely" : "never";
}
