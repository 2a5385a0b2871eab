import { withoutHeredocBodies } from "./heredocs";
import { REDACTED, withoutSecrets } from "./secrets";

/** How a stored text differs from the original. */
export type Alteration = "heredoc" | "cut" | "redacted";

export interface Sanitised {
  readonly text: string;
  readonly altered: readonly Alteration[];
  /** What was redacted, so that it can be taken out of related texts too. */
  readonly secrets: readonly string[];
}

/** A shorter known secret would blank out ordinary words. */
const MIN_KNOWN_SECRET = 4;

/** Long and mixed enough that it is no ordinary word, wherever else in the command it stands. */
const UNMISTAKABLE = /^(?=.*\d)(?=.*[A-Za-z])\S{7,}$/;

/** A text fit to store. Only `limit` characters are parsed, so a huge command costs one pass. */
export function sanitise(original: string, limit: number, known: readonly string[] = []): Sanitised {
  const altered: Alteration[] = [];
  const bare = withoutHeredocBodies(original);
  if (bare !== original) altered.push("heredoc");
  const head = bare.length > limit ? wholeWords(bare, limit) : bare;
  if (head !== bare) altered.push("cut");
  const found = withoutSecrets(head);
  let text = found.text;
  for (const secret of [...known, ...found.secrets.filter((one) => UNMISTAKABLE.test(one))]) {
    if (secret.length >= MIN_KNOWN_SECRET) text = text.replaceAll(secret, REDACTED);
  }
  if (text !== head) altered.push("redacted");
  if (head !== bare) text += `…[cut: ${bare.length - head.length} more characters]`;
  return { text, altered, secrets: found.secrets };
}

/** Half a token, or a URL's password without its `@`, would not be recognised, so the word at the cut goes whole. */
function wholeWords(text: string, limit: number): string {
  let end = limit;
  while (end > 0 && !" \t\n".includes(text.charAt(end - 1))) end--;
  return text.slice(0, end > 0 ? end : text.lastIndexOf("/", limit - 1) + 1);
}
