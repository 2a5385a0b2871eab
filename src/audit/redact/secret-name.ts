const list = (text: string): readonly string[] => text.split(" ");

/** `PGPASSWORD` and `apikey` are written as one word, so these may end a longer one. */
const SECRET_ENDINGS = list(
  "token secret password passwd passphrase passcode credential credentials apikey accesskey secretkey privatekey accountkey authkey licensekey masterkey storepass keypass sshpass dbpass rootpass adminpass userpass",
);

const SECRET_WORDS = list(
  "pass passin passout pw pwd pat psk sk key auth authorization bearer cookie cred creds jwt otp signature",
);

/** `--secret-string` is still the secret. */
const FORMS = list("string value data base hex hash b");

/** `TOKEN_FILE` only says something about one. */
const ABOUT = list("file path dir name url uri sock type ttl length limit count user username enabled mode");

/** `--no-password` and `--with-token` take no value, and `--sort-key` opens nothing. */
const HARMLESS_STARTS = list("no with ask skip sort cache primary foreign partition public");

/** Whether a variable, option, header or field of this name holds a secret: `GH_PAT`, `--api-key`, `clientSecret`. */
export function isSecretName(name: string): boolean {
  const words = (name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g) ?? []).map((word) => word.toLowerCase());
  while (FORMS.includes(words.at(-1) ?? "")) words.pop();
  const [first = "", last = ""] = [words[0], words.at(-1)];
  // `sort --key=2`, `PWD=/srv`.
  if (words.length === 1 && (last === "key" || name === "PWD")) return name === "KEY";
  if (HARMLESS_STARTS.includes(first) || ABOUT.includes(last)) return false;
  // A variable often ends in where it applies: `API_TOKEN_STAGING`.
  const telling = name === name.toUpperCase() ? words : [last];
  return telling.some((word) => SECRET_WORDS.includes(word) || SECRET_ENDINGS.some((end) => word.endsWith(end)));
}
