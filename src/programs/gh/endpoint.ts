import { resolvePath } from "../../model/path";
import { dropPrefix, flatten, holesOf, isToken, join, prefixOf, type Word } from "../../model/word";

export interface Endpoint {
  /** Without GitHub's host, a leading slash, a query or a fragment. */
  readonly path: Word;
  /** What followed the path, flattened. */
  readonly query: string;
  /** It is a full URL of another host. */
  readonly isElsewhere: boolean;
}

export function readEndpoint(word: Word): Endpoint {
  const start = /^(?:https:\/\/api\.github\.com(?::443)?(?=\/))?\/*/i.exec(prefixOf(word))?.[0] ?? "";
  const rest = dropPrefix(word, start.length);
  const index = rest.findIndex((piece) => typeof piece === "string" && /[?#]/.test(piece));
  const piece = rest[index];
  const path = typeof piece === "string" ? join(rest.slice(0, index), piece.slice(0, piece.search(/[?#]/))) : rest;
  const isElsewhere = !start.includes("://") && /^[^/?#]*:\/\//.test(flatten(word));
  return { path, query: flatten(rest).slice(flatten(path).length), isElsewhere };
}

/** The path as a server would route it, with a leading slash: escapes decoded and `..` resolved. */
export function routeOf({ path }: Endpoint): string {
  const decoded = flatten(path).replace(/%([0-7][\da-f])/gi, (_, code) =>
    String.fromCharCode(Number.parseInt(code, 16)),
  );
  return resolvePath("/", decoded);
}

const DISCUSSION = /^repos\/[^/]+\/[^/]+\/(?:pulls|issues)\/(?:[^/]+\/)?(?:(?:reviews|comments)\/[^/]+\/)?[^/]+$/;

/** Why the path may match a rule's wildcards while the request goes somewhere else. */
export function disguiseOf({ path, isElsewhere }: Endpoint): string | undefined {
  const text = flatten(path);
  if (isElsewhere) return "is on another host";
  if (!holesOf(path).every(isToken) || /[{:]branch\b/.test(text)) {
    return "is only known at run time";
  }
  if (/(?:^|\/)\.\.?(?:\/|$)|\/\/|[%\\;\s]/.test(text)) return "has `..`, an escape or an empty segment";
  const endsLikeDiscussion = /\/(?:reviews|comments|replies|events)$/.test(text) && /\/(?:pulls|issues)\//.test(text);
  return endsLikeDiscussion && !DISCUSSION.test(text) ? "has more segments than GitHub's of that name" : undefined;
}
