// Secrets that are known by their place in a command: after an option, as an operand, or on stdin.

import { baseName } from "../../model/path";
import { matchesWildcard } from "../../model/wildcard";
import { isSecretName } from "./secret-name";
import type { Text, TypedCommand, TypedWord } from "./words";

interface SecretPlaces {
  /** The words that name it, in order, with `|` and `*`. They may stand anywhere, as after `sudo` or `docker exec`. */
  readonly command: string;
  /** Options whose value is a secret, in the same word or the next. */
  readonly options?: string;
  /** Options that take it only in the same word: `mysql -p shop` prompts, and opens the database `shop`. */
  readonly attached?: string;
  /** Which of the operands that follow are secrets. A pattern's group is the secret part. */
  readonly operands?: RegExp | "last";
  readonly stdin?: true;
}

const WHOLE = /^(.*)$/s;
const AFTER_EQUALS = /^[^=]*=(.*)$/s;

/** Only what a name does not already give away: `--password` needs no row. */
const PROGRAMS: readonly SecretPlaces[] = [
  { command: "curl", options: "-u -U -b --user --proxy-user" },
  { command: "http|https|xh|xhs|redis-cli|valkey-cli|redis-benchmark", options: "-a" },
  { command: "redis-cli|valkey-cli auth|AUTH|requirepass|masterauth", operands: "last" },
  { command: "lftp", options: "-u" },
  { command: "mysql*|mariadb*|7z|7za|7zr|7zz|rar|unrar", attached: "-p -hp" },
  { command: "mysqladmin|mariadb-admin password", operands: WHOLE },
  { command: "login|twine|sshpass|mongo*|cqlsh|cypher-shell|rabbitmqadmin|useradd|usermod|rdesktop", options: "-p" },
  { command: "sqlcmd|bcp|osql|tsql|zip|unzip|ipmitool|mosquitto_*|mycli", options: "-P" },
  { command: "ldap*", options: "-w" },
  { command: "ldappasswd|slappasswd", options: "-s -a" },
  { command: "security *password|*keychain|import|*-list", options: "-w -p -P -k" },
  { command: "ssh-keygen", options: "-N -P" },
  { command: "openssl enc|dgst|aes*|des*", options: "-k -K -hmac" },
  { command: "snmp*", options: "-c -A -X" },
  { command: "nuget push", options: "-k" },
  { command: "influx|codecov|vercel", options: "-t" },
  { command: "smbclient|rpcclient", options: "-U --user" },
  { command: "mvn*|gradle*|./mvnw|./gradlew|sonar-scanner", attached: "-Dsonar.login" },
  { command: "xfreerdp*", attached: "/p:" },
  { command: "sqlplus|expdp|impdp|rman", operands: /^\w+\/([^@]+)/ },
  { command: "wandb|snyk login|auth", operands: WHOLE },
  { command: "vault|bao|cargo login|unseal|unwrap", operands: /^(?!\w+=)(.*)$/s, stdin: true },
  { command: "vault|bao token lookup|renew|revoke", operands: WHOLE },
  { command: "vault|bao put|patch|write", operands: AFTER_EQUALS },
  { command: "secret|secrets|user-secrets set|put|add|create", options: "-b --body --value", stdin: true },
  { command: "secrets set", operands: AFTER_EQUALS },
  { command: "create secret", options: "--from-literal" },
  { command: "ssm put-parameter", options: "--value" },
  { command: "user-secrets set", operands: "last" },
  { command: "mc alias set", operands: "last" },
  { command: "pulumi set --secret", operands: "last" },
  { command: "poetry config http-basic.*|pypi-token.*", operands: "last" },
  { command: "htpasswd -*b*", operands: "last" },
  { command: "openssl passwd", operands: "last", stdin: true },
  { command: "mkpasswd|wpa_passphrase|authtoken|add-authtoken", operands: "last" },
  { command: "rabbitmqctl add_user|change_password|authenticate_user", operands: "last" },
  { command: "login|chpasswd|passwd|smbpasswd|kinit|--password-stdin|--with-token|--passphrase-fd", stdin: true },
  { command: "sudo -*S*", stdin: true },
  { command: "vercel env add", stdin: true },
];

/** After one of these, a secret's name is followed by its value: `aws configure set aws_secret_access_key VALUE`. */
const SETTERS = ["set", "setx", "setenv", "config", "config:set", "nmcli"];

/** After one of these, a quoted `NAME=two words` is one value, and not the start of a script. */
const TAKES_ASSIGNMENT = "-e --env --build-arg --set -var -F --form --data-urlencode env export".split(" ");

const ROWS = PROGRAMS.map((row) => ({ row, parts: row.command.split(" ").map((part) => part.split("|")) }));

/** A row can only apply to a command that holds its first word. No such word has a wildcard this early. */
const START = 2;
const ROWS_BY_START = new Map<string, typeof ROWS>();
for (const entry of ROWS) {
  for (const start of entry.parts[0]?.map((name) => name.slice(0, START)) ?? []) {
    ROWS_BY_START.set(start, [...(ROWS_BY_START.get(start) ?? []), entry]);
  }
}

export function secretsInCommand(command: TypedCommand): Text[] {
  const { words, input, output, targets } = command;
  const setter = words.findIndex(({ value }) => SETTERS.includes(value));
  const secrets: Text[] = [];
  for (const [index, word] of words.entries()) {
    secrets.push(...namedBy(word, words[index - 1]?.value ?? "", setter >= 0 && setter < index));
  }
  if (targets.some((target) => isSecretName(baseName(target).replace(/\.txt$/, "")) || target.endsWith(".pgpass"))) {
    secrets.push(output);
  }
  // Where the quoting has gone wrong, a quote or a bracket sticks to the program's name.
  const names = words.map(({ value }) =>
    /^\/|bin\//.test(value) ? baseName(value) : value.replace(/^[\\"'`$(]+/, ""),
  );
  const rows = new Set<(typeof ROWS)[number]>();
  for (const name of names) for (const entry of ROWS_BY_START.get(name.slice(0, START)) ?? []) rows.add(entry);
  for (const { row, parts } of rows) {
    const start = endOfName(parts, names);
    if (start === undefined) continue;
    secrets.push(...optionValues(row, words.slice(start)), ...operandValues(row, words.slice(start)));
    if (row.stdin) secrets.push(input);
  }
  return secrets;
}

/** The word, or its value, if the word before says that it is a secret. */
function namedBy({ letters, value }: TypedWord, before: string, followsSetter: boolean): Text[] {
  if (TAKES_ASSIGNMENT.includes(before)) {
    const name = /^\w+(?==)/.exec(value)?.[0] ?? "";
    return isSecretName(name) ? [letters.slice(name.length + 1)] : [];
  }
  const isSetting = followsSetter && before !== "secret" && before !== "auth";
  const isNamed = (before.startsWith("-") || isSetting) && isSecretName(before) && !/[\s=]/.test(before);
  return isNamed && !isOption(value) ? [letters] : [];
}

function isOption(word: string): boolean {
  return /^(?:-[A-Za-z]?|--?[a-z][a-z-]*(?:=.*)?|--)$/s.test(word);
}

/** The index after the last word of a command's name, if the words hold it. */
function endOfName(parts: readonly (readonly string[])[], words: readonly string[]): number | undefined {
  let end = 0;
  for (const names of parts) {
    while (end < words.length && !isAmong(names, words[end] ?? "")) end++;
    if (end++ === words.length) return undefined;
  }
  return end;
}

function isAmong(names: readonly string[], word: string): boolean {
  for (const name of names) if (name === word || (name.includes("*") && matchesWildcard(name, word))) return true;
  return false;
}

function optionValues({ options = "", attached = "" }: SecretPlaces, args: readonly TypedWord[]): Text[] {
  const separate = options.split(" ");
  // `sshpass -p SECRET ssh -p 22`: what follows is another program's.
  const end = args.findIndex(({ value }) => /^(?:ssh|scp|sftp|rsync)$/.test(value));
  return args.slice(0, end === -1 ? undefined : end).flatMap(({ value, letters }, index) =>
    [...separate, ...attached.split(" ")].flatMap((option) => {
      const isShort = option.length === 2;
      const next = args[index + 1];
      if (option === "") return [];
      if (value.length > option.length && value.startsWith(`${option}=`)) return [letters.slice(option.length + 1)];
      if (value.length > option.length && value.startsWith(option) && (isShort || !separate.includes(option))) {
        return [letters.slice(option.length)];
      }
      const endsCluster = isShort && /^-[A-Za-z]{2,6}$/.test(value) && value.endsWith(option.charAt(1));
      const takesNext = separate.includes(option) && (value === option || endsCluster);
      return takesNext && next && !isOption(next.value) ? [next.letters] : [];
    }),
  );
}

function operandValues({ operands }: SecretPlaces, args: readonly TypedWord[]): Text[] {
  const all = args.filter(({ value }) => !isOption(value));
  if (operands === undefined) return [];
  if (operands === "last") return all.slice(-1).map(({ letters }) => letters);
  const pattern = RegExp(operands, "ds");
  return all.flatMap(({ value, letters }) => {
    const range = pattern.exec(value)?.indices?.[1];
    return range ? [letters.slice(...range)] : [];
  });
}
