import { dropPrefix, prefixOf, type Word } from "../../model/word";

interface Options {
  /** The value of each option that was given; an empty word for a flag. */
  readonly given: ReadonlyMap<string, Word>;
  readonly operands: readonly Word[];
}

/** Reads a builtin's options. `valued` lists the letters that take a value. */
export function readOptions(args: readonly Word[], valued: string): Options {
  const given = new Map<string, Word>();
  let next = 0;
  for (let word = args[0]; word && /^-./.test(prefixOf(word)); word = args[next]) {
    next++;
    const letters = prefixOf(word);
    if (letters === "--") break;
    const at = [...letters].findIndex((letter) => valued.includes(letter));
    for (const letter of letters.slice(1, at < 0 ? undefined : at)) given.set(letter, []);
    if (at < 0) continue;
    const attached = dropPrefix(word, at + 1);
    given.set(letters.charAt(at), attached.length > 0 ? attached : (args[next++] ?? []));
  }
  return { given, operands: args.slice(next) };
}
