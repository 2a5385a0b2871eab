export const REDACTED = "[REDACTED]";

/** A quoted string, which a cut may have left open, or a bare word. */
const VALUE = String.raw`(\\"[^"]*?(?:\\"|$)|"(?:\\.|[^"\\])*"?|\$?'[^']*'?|(?:\\[^"]|[^\s"'\\;&|<>()\x60])+)`;

const SECRET_WORDS = "token secret pass pwd credential key auth cookie sig session";

/** A name that ends in a secret's word, so that `--author`, `--password-stdin` and `sort --key` stay. */
const SECRET_NAME = String.raw`(?:token|secret|passw(?:or)?d|passphrase|credentials?|(?:api|access|secret|private|account)key|\w[_.-](?:key|pwd)|(?<![a-z])(?:pass|auth|cookie|signature))(?:_(?!file|path|dir|name|url)\w{1,30}|\d)?`;

/**
 * Each row has the words that gate it, and a pattern whose two groups are what stays and the secret after it.
 * Most calls hold none of the words, and so compile no pattern.
 */
const PATTERNS: readonly (readonly [gate: string, pattern: string])[] = [
  ["private", String.raw`(-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----)((?:\\n|[\w\s+/=:,]|-(?!----))+)`],
  ["://", String.raw`(://)(?!git@)([^\s/"'?#]*:[^\s/"']*|[^\s/"'?#]+)(?=@)`],
  [
    "://",
    String.raw`([?&](?:key|sig|code|jwt|session(?:_?id)?)=|hooks\.slack\.com/services/|/api/webhooks/)([^\s"'&;|)]+)`,
  ],
  [
    "authorization cookie",
    String.raw`((?:authorization|cookie)\\?["']?: *\\?["']?(?:(?:bearer|basic|token) +)?)((?:\\ |[^\n"'\\])+)`,
  ],
  ["bearer", String.raw`(\bbearer +)([\w.~+/=-]{8,})`],
  [SECRET_WORDS, String.raw`(${SECRET_NAME}(?:\\?["'] *[:=] *|(?<![^\w-]auth): +|:(?=\w{8})| = |=))${VALUE}`],
  [SECRET_WORDS, String.raw`((?:\s-[\w-]{0,40}?|\b(?:set|config|setenv) +\S{0,80}?)${SECRET_NAME} +)(?!-)${VALUE}`],
  [
    "curl http",
    String.raw`(\s(?:-[a-z]{0,5}u *|--(?:proxy-)?user[ =]))("[^"]*:[^"]*"?|'[^']*:[^']*'?|[^\s:"']*:(?!//)[^\s;&|)"']*)`,
  ],
  ["mysql maria", String.raw`(\b(?:mysql|mariadb)[^\n;&|]{0,300}? -p)${VALUE}`],
  ["login sshpass mongo", String.raw`(\b(?:login|sshpass|mongo\w*)(?: [^\n;&|]{0,300}?)? -p[ =]*)${VALUE}`],
  ["redis-cli", String.raw`(\bredis-cli[^\n;&|]{0,300}? -a +)${VALUE}`],
  ["secret", String.raw`(\bsecret set [^\n;&|]{0,300}?(?:-b|--body|--value)[ =]+)${VALUE}`],
  [
    "-stdin with-token sudo",
    String.raw`(\b(?:echo(?: -n)?|printf(?: ["']?%s\S{0,3})?) +)${VALUE}(?= *\|[^\n;&|]{0,300}(?:password-stdin|with-token|sudo -S))`,
  ],
  ["-stdin with-token", `((?:password-stdin|with-token)[^\\n;&|]{0,300}<<< *)${VALUE}`],
  [
    "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- sk- k_live_ k_test_ xox npm_ hf_ pypi- akia asia aiza ya29. eyj",
    String.raw`((?<![\w-]))((?:gh[pousr]_|github_pat_|glpat-|sk-|[sr]k_(?:live|test)_|xox[a-z]-|pypi-AgE|AIza|ya29\.)[\w-]{16,}|(?:npm|hf)_[a-z\d]{30,}|A[KS]IA[A-Z\d]{16}\b|eyJ[\w-]{8,}\.[\w.-]{8,})`,
  ],
];

/** The text with a marker for each secret that a pattern knows. Quotes stay, so a command still parses. */
export function withoutSecrets(original: string): { text: string; secrets: string[] } {
  const lowered = original.toLowerCase();
  const secrets: string[] = [];
  const hide = (match: string, before: string, value: string): string => {
    const open = /^(?:\\?"|\$?')/.exec(value)?.[0] ?? "";
    const quote = open.replace("$", "");
    const close = value.length > open.length && value.endsWith(quote) ? quote : "";
    const secret = value.slice(open.length, value.length - close.length);
    if (secret === "" || secret === REDACTED || (quote !== "'" && isReference(secret))) return match;
    secrets.push(secret);
    return before + open + REDACTED + close;
  };
  let text = original;
  for (const [gate, pattern] of PATTERNS) {
    if (gate.split(" ").some((word) => lowered.includes(word))) text = text.replace(new RegExp(pattern, "gi"), hide);
  }
  return { text, secrets };
}

/** `$TOKEN` and `$(gh auth token)` only say where a secret is, and the second is a command that the log must show. */
function isReference(value: string): boolean {
  return /^(?:\$(?:\(.*|\{?[A-Za-z_]\w*\}?)?|`.*)$/s.test(value);
}
