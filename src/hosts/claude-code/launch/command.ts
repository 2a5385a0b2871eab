/** A person's own command line for Claude Code, taken apart as the client would. */
export interface ClientCommand {
  /** The program, with any launcher before it: `npx -y claude`. */
  readonly program: readonly string[];
  /** The values of the options that a launch also sets. */
  readonly given: Readonly<Record<SharedOption, readonly string[]>>;
  /** Everything else, in an order that means the same without those options. */
  readonly others: readonly string[];
  /** All the options, shared or not. */
  readonly options: readonly Option[];
}

export interface Option {
  readonly name: string;
  readonly values: readonly string[];
}

export type SharedOption = "allowedTools" | "disallowedTools" | "permissionMode" | "settings";

const SHARED: ReadonlyMap<string, SharedOption> = new Map([
  ["--allowedTools", "allowedTools"],
  ["--allowed-tools", "allowedTools"],
  ["--disallowedTools", "disallowedTools"],
  ["--disallowed-tools", "disallowedTools"],
  ["--permission-mode", "permissionMode"],
  ["--settings", "settings"],
]);

/** These take the next argument even when it starts with a dash, so a prompt's text is not taken for an option. */
const TAKES_ANY_VALUE =
  /^(?:-n|--name|--agents?|--(?:append-)?system-prompt(?:-file)?|--json-schema|--managed-settings|--setting-sources|--plugin-dir)$/;

const CLIENT = /^(?:[^=]*\/)?claude(?:-code)?(?:@[^/]*|\.exe)?$/;

const LAUNCHER = /(?:^|\/)(?:bunx|env|npx|sudo)$/;

function isOption(word: string): boolean {
  return word.length > 1 && word.startsWith("-");
}

function firstOptionAt(words: readonly string[], from: number): number {
  let at = from;
  while (at < words.length && !isOption(words[at] ?? "")) at++;
  return at;
}

/** In `wrapper --agent claude`, the word is an option's value. In `npx -y claude` it is not. */
function namesClient(word: string, at: number, command: readonly string[]): boolean {
  const before = command[at - 1] ?? "";
  return CLIENT.test(word) && (!isOption(before) || before === "--" || LAUNCHER.test(command[0] ?? ""));
}

/** A client under another name, such as a wrapper script, is taken to own every option. */
function programLength(command: readonly string[]): number {
  const client = command.findIndex(namesClient);
  return client === -1 ? firstOptionAt(command, 1) : client + 1;
}

/** Reads the option at `at`, and says where the next argument is. Another option's values are read as bare words. */
function readOption(args: readonly string[], at: number): Option & { readonly next: number } {
  const word = args[at] ?? "";
  const equals = word.indexOf("=");
  if (equals !== -1) return { name: word.slice(0, equals), values: [word.slice(equals + 1)], next: at + 1 };
  const shared = SHARED.get(word);
  const isList = shared === "allowedTools" || shared === "disallowedTools";
  const next = isList ? firstOptionAt(args, at + 2) : at + (shared || TAKES_ANY_VALUE.test(word) ? 2 : 1);
  return { name: word, values: args.slice(at + 1, next), next };
}

export function readClientCommand(command: readonly string[]): ClientCommand {
  const program = command.slice(0, programLength(command));
  const args = command.slice(program.length);
  const given: Record<SharedOption, string[]> = {
    allowedTools: [],
    disallowedTools: [],
    permissionMode: [],
    settings: [],
  };
  const options: Option[] = [];
  // In `--add-dir a --settings s prompt`, the list would swallow the prompt once `--settings` is gone. So it moves up.
  const prompt: string[] = [];
  const rest: string[] = [];
  let followsOther = false;
  let at = 0;
  while (at < args.length && args[at] !== "--") {
    const word = args[at] ?? "";
    if (!isOption(word)) {
      (followsOther ? rest : prompt).push(word);
      at++;
      continue;
    }
    const { next, ...option } = readOption(args, at);
    // An option that lacks its value stays where it is, for the client to complain of.
    const shared = option.values.length > 0 ? SHARED.get(option.name) : undefined;
    if (shared) given[shared].push(...option.values);
    else rest.push(...args.slice(at, next));
    options.push(option);
    followsOther = shared === undefined;
    at = next;
  }
  return { program, given, options, others: [...prompt, ...rest, ...args.slice(at)] };
}
