import { secretsInCommand } from "./in-command";
import { secretsInText } from "./in-text";
import { isSecretName } from "./secret-name";
import { EXPANSION, type Letter, lettersOf, readScript, type Text, type TypedWord } from "./words";

export const REDACTED = "[REDACTED]";

/** A script inside a word is parsed again, as in `ssh host "bash -c '…'"`: so many times the text's length in all. */
const BUDGET = 12;

/** A web tool's subject. Read as shell, it would end at its first `&`. */
const LONE_URL = /^[a-z][\w+.-]*:\/\/\S*$/i;

/** The text with a marker for each secret in it. Quotes and expansions stay, so a command still parses. */
export function withoutSecrets(original: string): { text: string; secrets: string[] } {
  const letters = lettersOf(original);
  const found = LONE_URL.test(original)
    ? secretsInWord({ letters, value: original, isQuoted: true })
    : secretsInScript(letters, { left: BUDGET * letters.length });
  if (found.length === 0) return { text: original, secrets: [] };
  const isHidden = new Array<boolean>(original.length).fill(false);
  for (const { pos, end } of found.flat().flatMap(typedIn)) isHidden.fill(true, pos, end);
  const secrets: string[] = [];
  let text = "";
  for (let at = 0; at < original.length; ) {
    const change = isHidden.indexOf(!isHidden[at], at);
    const run = original.slice(at, change === -1 ? undefined : change);
    if (isHidden[at] && run !== REDACTED) secrets.push(run);
    text += isHidden[at] ? REDACTED : run;
    at += run.length;
  }
  return { text, secrets };
}

function typedIn(letter: Letter): Text {
  return letter.char === EXPANSION && letter.end === 0 ? (letter.yields ?? []).flatMap(typedIn) : [letter];
}

function secretsInScript(source: Text, budget: { left: number }): Text[] {
  budget.left -= source.length;
  // What there is no time to read may be a secret.
  if (budget.left < 0) return [source];
  const { commands, words } = readScript(source);
  const direct: Text[] = [];
  for (const command of commands) direct.push(...secretsInCommand(command));
  for (const word of words) {
    direct.push(...secretsInWord(word));
    // Any word with a space in it may be a script for `bash -c`, `ssh` or `docker exec`.
    if (/\s/.test(word.value) && word.value.length < source.length)
      direct.push(...secretsInScript(word.letters, budget));
  }
  // `P=hunter2; mysql -p$P`.
  const variables = new Set(direct.flat().map(({ variable }) => variable));
  if (variables.size === 0) return direct;
  return [...direct, ...words.flatMap((word) => assigned(word, (name) => variables.has(name)))];
}

function secretsInWord(word: TypedWord): Text[] {
  const inside: Text[] = [];
  for (const range of secretsInText(word.value)) inside.push(word.letters.slice(...range));
  if (!word.value.includes("=")) return inside;
  // An unquoted URL ends at `&`, which leaves `key=VALUE` to stand as an assignment.
  const isQueryKey = /^(?:key|sig)=[\w%+/=-]{8,}$/.test(word.value);
  return [...inside, ...assigned(word, (name) => isQueryKey || isSecretName(name))];
}

/** The value of `NAME=value` or `--name=value`, spaces and all. */
function assigned({ letters, value, isQuoted }: TypedWord, isSecret: (name: string) => boolean): Text[] {
  if (isQuoted) return [];
  const [start, name] = /^([\w.-]+)\+?=/.exec(value) ?? [];
  return start !== undefined && isSecret(name ?? "") ? [letters.slice(start.length)] : [];
}
