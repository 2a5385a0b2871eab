// What to tell the model when a search or a copy is refused for a file beneath its folder.
import type { PathEffect, Sweep } from "../../model/effect";
import { baseName, shownFrom } from "../../model/path";
import type { Swept } from "./sweep";

const SHELL_WORD = /(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|[^\s"'\\])+/gs;
const REDIRECTION = /^\d*[<>]|^&>/;

export function describeSweep(
  { file, names }: Swept,
  effect: PathEffect,
  root: string,
): { reason: string; advice: string } {
  if (file === undefined) {
    return {
      reason: "The folder holds too many files to tell whether it would open such a file.",
      advice: "Name the subfolders that you need, or keep to one type of file.",
    };
  }
  const reason = `It would open ${shownFrom(root, file)}.`;
  const narrowed = names.length > 0 && effect.sweep ? narrowedCommand(effect, effect.sweep, names) : undefined;
  if (narrowed) return { reason, advice: `Leave ${names.join(", ")} out: \`${narrowed}\`.` };
  const byGlob = effect.tool !== undefined && names.length > 0 && !effect.sweep?.include.length;
  const glob = names.length === 1 ? `!${names[0]}` : `!{${names.join(",")}}`;
  return {
    reason,
    advice: byGlob ? `Search again with the glob \`${glob}\`.` : "Name the files or subfolders that you need.",
  };
}

function narrowedCommand({ origin, program }: PathEffect, sweep: Sweep, names: readonly string[]): string | undefined {
  const { narrowing, narrowsLast, include } = sweep;
  const words = [...origin.clause.matchAll(SHELL_WORD)];
  const texts = words.map(([text]) => text);
  const start = texts.findIndex((text) => baseName(text) === program);
  if (narrowing === undefined || origin.script || start < 0) return undefined;
  const redirection = texts.findIndex((text, at) => at > start && REDIRECTION.test(text));
  const last = (redirection < 0 ? texts.length : redirection) - 1;
  // `tar czf a.tgz .` takes its first words as they stand.
  const bundle = /tar$/.test(program ?? "") ? /^[a-zA-Z]+$/.exec(texts[start + 1] ?? "")?.[0] : undefined;
  const afterProgram = bundle === undefined ? start : start + 1 + bundle.replace(/[^bCfFgHIKLNTVX]/g, "").length;
  // Of an include and an exclude that both match, grep and rg heed the later.
  const afterInclude = texts.findLastIndex((text, at) => at <= last && include.some((glob) => text.includes(glob)));
  const word = words[narrowsLast ? last : Math.max(afterProgram, afterInclude)];
  if (!word) return undefined;
  const options = names.flatMap((name) =>
    narrowing
      .replaceAll("'", "")
      .split(" ")
      .map((part) => quoted(part.replace("{}", () => name))),
  );
  const end = word.index + word[0].length;
  return `${origin.clause.slice(0, end)} ${options.join(" ")}${origin.clause.slice(end)}`;
}

function quoted(word: string): string {
  if (/^[\w.,/=+:@-]+$/.test(word)) return word;
  return `'${word.replaceAll("'", "'\\''")}'`;
}
