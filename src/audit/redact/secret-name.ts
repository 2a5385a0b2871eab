/** `PGPASSWORD` and `apikey` are written as one word, so the first group may end a longer one. */
const SECRET_WORD =
  /(?:token|secret|passw(?:or)?d|passphrase|passcode|credentials?|(?:api|access|secret|private|account|auth|license|master)key|(?:store|key|ssh|db|root|admin|user)pass)$|^(?:pass(?:in|out)?|pwd?|pat|psk|key|auth|authorization|bearer|cookie|creds?|jwt|otp|signature)$/;

/** `--secret-string` is still the secret. */
const FORM = /^(?:\d+|string|value|data|base|base64|b64|hex|hash)$/;

/** `TOKEN_FILE` only says something about one. */
const ABOUT = /^(?:file|path|dir|name|url|uri|sock|type|ttl|length|limit|count|user|username|enabled|mode)$/;

/** `--no-password` and `--with-token` take no value, and `--sort-key` opens nothing. */
const HARMLESS_START = /^(?:no|with|ask|skip|sort|cache|primary|foreign|partition|public)$/;

/** Whether a variable, option, header or field of this name holds a secret: `GH_PAT`, `--api-key`, `clientSecret`. */
export function isSecretName(name: string): boolean {
  const words = (name.match(/[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+/g) ?? []).map((word) => word.toLowerCase());
  while (FORM.test(words.at(-1) ?? "")) words.pop();
  const [first = "", last = ""] = [words[0], words.at(-1)];
  // `sort --key=2`, `PWD=/srv`.
  if (words.length === 1 && (last === "key" || name === "PWD")) return name === "KEY";
  if (HARMLESS_START.test(first) || ABOUT.test(last)) return false;
  // A variable often ends in where it applies: `API_TOKEN_STAGING`.
  const telling = /^[A-Z\d_]+$/.test(name) ? words : [last];
  return telling.some((word) => SECRET_WORD.test(word.replace(/\d+$/, "")));
}
