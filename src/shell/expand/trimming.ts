// `${x#…}` and `${x%…}`.
import { flatten, hole, holesStayBeneath, join, prefixOf, textOf, type Word } from "../../model/word";
import { isSureToCompare, isWild, matcherOf, type Pattern, unprotect } from "../words/pattern";

type Operator = "#" | "##" | "%" | "%%";

export function trimmed(text: string, pattern: Pattern, operator: Operator): string | undefined {
  if (!isSureToCompare(pattern, text)) return undefined;
  const matches = matcherOf(pattern);
  for (let step = 0; step <= text.length; step++) {
    const length = operator.length === 1 ? step : text.length - step;
    if (operator[0] === "#" && matches(text.slice(0, length))) return text.slice(length);
    if (operator[0] === "%" && matches(text.slice(text.length - length))) return text.slice(0, text.length - length);
  }
  return text;
}

/** The everyday trims of a value with holes: an extension, a folder, or what follows a line number. */
export function trimmedAroundHoles(word: Word, pattern: Pattern, operator: Operator): Word | undefined {
  const [first] = word;
  const last = word.at(-1);
  if (`${operator}${pattern}` === "##*/") return lastPart(word);
  if (`${operator}${pattern}` === "%%:*" && word.length === 1 && typeof first === "object" && first.numbered === ":")
    return hole(first.source, "number");
  if (`${operator}${pattern}` === "%.*" && typeof last === "string" && last.includes("."))
    return join(word.slice(0, -1), last.slice(0, last.lastIndexOf(".")));
  if (isWild(pattern)) return undefined;
  const text = unprotect(pattern);
  if (operator[0] === "%") return withoutEnd(word, text);
  return prefixOf(word).startsWith(text) ? join(prefixOf(word).slice(text.length), word.slice(1)) : undefined;
}

export function withoutEnd(word: Word, end: string): Word | undefined {
  const last = word.at(-1);
  if (typeof last === "string") {
    return last.endsWith(end) ? join(word.slice(0, -1), last.slice(0, last.length - end.length)) : undefined;
  }
  // A name that may lose its extension is still a name in the same folder.
  const isWholeName = last?.shape === "name" && (word.length === 1 || flatten(word.slice(0, -1)).endsWith("/"));
  return isWholeName && /^\.\w+$/.test(end) ? join(word.slice(0, -1), [{ ...last, guesses: undefined }]) : undefined;
}

/** What follows the last slash, if that is sure to be a file's name. */
export function lastPart(word: Word): Word | undefined {
  const at = word.findLastIndex((piece) => typeof piece === "string" && piece.includes("/"));
  const before = textOf(word.slice(at, at + 1)) ?? "";
  const part = join(before.slice(before.lastIndexOf("/") + 1), word.slice(at + 1));
  if (!holesStayBeneath(part)) return undefined;
  const deep = part.findLastIndex((piece) => typeof piece !== "string" && piece.shape === "name" && !piece.oneLevel);
  return deep < 0 ? part : join(hole("…", "name"), part.slice(deep + 1));
}
