// Secrets that give themselves away inside one word: a URL, a header, JSON, SQL, inline code, or a token's own shape.

import { isSecretName } from "./secret-name";

export type Range = readonly [start: number, end: number];

/** Quoted, and perhaps left open by a cut; or bare, up to the next field of a query or a connection string. */
const VALUE = String.raw`(?:\\?"(?<double>(?:[^"\\]|\\[^"]|\\"(?![,}\s)]|$))*)|'(?<single>(?:[^']|'')*)|(?<bare>(?![:=>])(?:[^\s"'&;]|[&;](?![\w.-]+=|[\s&]|$))+))`;

/** Bare, `name:` also starts prose (`auth: renew early`) and ends a path (`token:12`), so it needs more to count. */
const SEPARATOR = String.raw`(?:\\?["']\]? *(?:=>|[:=]) *|(?<!(?<![\w-])(?:auth|pass|PASS)): +|:(?=[^\s:/]{8})| :?= |=)`;

const NAMED = new RegExp(String.raw`(?<![\w.-])(?<name>[\w.-]+)(?=${SEPARATOR}${VALUE})`, "dg");

/** Each group of a pattern is a secret. */
const PATTERNS: readonly RegExp[] = [
  /-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----((?:\\n|[\w\s+/=:,]|-(?!----))+)/dg,
  // A password may hold a slash or an `@`. A port and a path do not make one: `localhost:3000/users/a@example.com`.
  /:\/\/(?!git@)([^\s/"'?#:]*:(?!(?:\d{1,5}|\ue000)\/)[^\s"']*|[^\s/"'?#]+)@/dg,
  /(?:[?&](?:key|sig|code|session(?:_?id)?)=|hooks\.slack\.com\/\w+\/|\/api\/webhooks\/|api\.telegram\.org\/bot)([^\s"'&;|)]+)/dgi,
  /\bbearer +([\w.~+/=-]{8,})/dgi,
  /\b(?:password|identified(?: with \w+)? (?:by|as))[ (]+(?:E?'((?:[^']|'')*)|\\?"([^"\\]*))/dgi,
  /\bidentified by +([^\s"';]+)/dgi,
  /\bmachine \S+\s+login \S+\s+password (\S+)/dg,
  /(?<![\w-])((?:gh[pousr]_|github_pat_|gl(?:pat|rt|dt|ptt)-|sk-|[sr]k_(?:live|test)_|whsec_|xox[a-z]-|xapp-|pypi-AgE|AIza|GOCSPX-|ya29\.|hv[sbr]\.|dop_v1_|dckr_pat_|shp(?:at|ss)_|lin_api_|tskey-|AGE-SECRET-KEY-)[\w-]{16,})/dg,
  /(?<![\w-])((?:npm_|hf_|gsk_|sbp_|dapi)[A-Za-z\d]{30,}|A[KS]IA[A-Z\d]{16}\b|(?:eyJ|SG\.)[\w-]{8,}\.[\w.-]{8,})/dg,
];

/** The value of these headers has spaces in it, and the first word only names a scheme. */
const HEADER =
  /(?:authorization|cookie)\\?["']?: *\\?["']?(?:(?:bearer|basic|token|digest|apikey|bot) +)?(?!(?:bearer|basic|token) *(?:["'\\]|$))([^\s"'\\][^\n"'\\]*)/dgi;

export function secretsInText(text: string): Range[] {
  // A short word in one piece has room neither for a name and a value nor for a token.
  if (text.length < 19 && !/[\s:=]/.test(text)) return [];
  const groupsOf = (match: RegExpMatchArray, from = 1): Range[] =>
    (match.indices ?? []).slice(from).filter((range) => range !== undefined);
  const named = matchesIn(text, NAMED).filter((match) => {
    const name = match.groups?.name ?? "";
    const isHeader =
      /(?:authorization|cookie)$/i.test(name) && /^\\?["']?:/.test(text.slice(match.index + name.length));
    return !isHeader && isSecretName(name);
  });
  return [
    ...named.flatMap((match) => groupsOf(match, 2)),
    ...[HEADER, ...PATTERNS].flatMap((pattern) => matchesIn(text, pattern)).flatMap((match) => groupsOf(match)),
  ].filter((range) => !isReference(text.slice(...range)));
}

/** `matchAll` first copies its pattern, which takes longer than most searches. */
function matchesIn(text: string, pattern: RegExp): RegExpExecArray[] {
  return text.search(pattern) < 0 ? [] : [...text.matchAll(pattern)];
}

/** In a quoted script, `$TOKEN` only says where a secret is, and `$(…)` is a command that the log must show. */
function isReference(value: string): boolean {
  return /^(?:\$[({]|`|\$[A-Z_][A-Z\d_]*$)/.test(value);
}
