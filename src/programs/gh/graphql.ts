/** Strings and comments, which hide names; then brackets and names. An unclosed string runs to the end. */
const TOKEN = /"""(?:\\"""|[\s\S])*?(?:"""|$)|"(?:[^"\\\n]|\\.?)*"?|#[^\n\r]*|[{}()]|\w+/g;

export interface Document {
  /** It holds nothing but queries and fragments. */
  readonly onlyQueries: boolean;
  /** Every name outside its strings and comments. */
  readonly names: ReadonlySet<string>;
}

/** An operation's kind is a keyword outside all brackets; a field or a string may be called `mutation` freely. */
export function readGraphql(text: string): Document {
  const names = new Set<string>();
  let onlyQueries = true;
  let depth = 0;
  for (const [token] of text.matchAll(TOKEN)) {
    if (token === "{" || token === "(") depth++;
    else if (token === "}" || token === ")") depth--;
    else if (/^\w/.test(token)) names.add(token);
    if (depth < 0 || (depth === 0 && (token === "mutation" || token === "subscription"))) onlyQueries = false;
  }
  return { onlyQueries: onlyQueries && depth === 0, names };
}
