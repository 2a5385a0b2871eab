// What a parsed command line does, by its spec's data alone.
import type { Reading, Role } from "../../model/effect";
import { dropPrefix, flatten, join, mayBeMany, prefixOf, showWord, textOf } from "../../model/word";
import { actionsOf, CURRENT_FOLDER, operandActions, unknown } from "./actions";
import { hasOption, type Parsed, type ParsedOption } from "./argv";
import { type Compiled, type Condition, compiled, type Mode, startsCommand } from "./compile";
import type { Action, Invocation, RunContext } from "./invocation";
import { acts, type Meaning, namesPath } from "./meanings";

export function interpret(parsed: Parsed, reading: Reading, runContext: RunContext): Invocation {
  const { options, operands, unlisted, doubtful, strangeSubcommand } = parsed;
  const mode = modeOf(parsed);
  const slots = mode.slots ?? [];
  const fromOperands = strangeSubcommand ? undefined : operandActions(slots, operands, runContext);
  const actions: Action[] = [];
  for (const option of options) for (const action of optionActions(option, parsed, runContext)) actions.push(action);
  for (const action of fromOperands ?? []) actions.push(action);
  const isBeyondSpec =
    fromOperands === undefined ||
    unlisted.length > 0 ||
    // A helper program gets arguments and input that we do not see: `rg --pre tee` empties every file.
    options.some(({ meaning }) => meaning === "foreign" || meaning === "command") ||
    (operands.length > 0 && slots.some(({ meaning }) => meaning === "foreign"));
  const described = isBeyondSpec ? "foreign" : (mode.is ?? "foreign");
  if (unlisted[0] !== undefined && startsCommand(mode)) {
    actions.push(unknown(`the option ${unlisted[0]} hides where the inner command starts`));
  }
  const stake = doubtful[0] && stakeOfHiddenOption(parsed, described);
  if (stake === "effects") {
    actions.push(unknown(`\`${showWord(doubtful[0] ?? [])}\` may be an option that writes or runs something`));
  }
  const role = stake === "role" ? "foreign" : described;
  const printsOtherText = role === "foreign" || doubtful.length > 0 || hasOption(parsed, "--help", "--version");
  return {
    role,
    reading,
    actions: settingsFirst(actions),
    prints: printsOtherText ? undefined : mode.prints,
    publishes: mode.publishes,
    rehearses: onlyRehearses(parsed) || undefined,
  };
}

/** Folders and variables come first: `tar -xf a.tar -C docs` unpacks into docs. */
function settingsFirst(actions: readonly Action[]): readonly Action[] {
  const isSetting = ({ kind }: Action): boolean => kind === "chdir" || kind === "env" || kind === "unset";
  const settings = actions.filter(isSetting);
  return settings.length === 0 ? actions : [...settings, ...actions.filter((action) => !isSetting(action))];
}

function optionActions(option: ParsedOption, { specs }: Parsed, runContext: RunContext): Action[] {
  const { meaning, names, value, second } = option;
  if (!meaning || meaning === "text") return [];
  const subject = meaning === "unknown" ? join(names[0] ?? "") : (second ?? value ?? CURRENT_FOLDER);
  // `-o=x` names the file `=x` to getopt, and `x` to most other parsers.
  const isAmbiguous = !specs[0]?.grammar && namesPath(meaning) && /^=./.test(flatten(subject));
  const subjects = isAmbiguous ? [subject, dropPrefix(subject, 1)] : [subject];
  return subjects.flatMap((word) => actionsOf(meaning, word, runContext));
}

function innermost({ specs }: Parsed): Compiled {
  return compiled(specs.at(-1) ?? {});
}

function modeOf(parsed: Parsed): Mode {
  const { mode, overrides } = innermost(parsed);
  const applying = overrides.filter(({ conditions }) => conditions.every((condition) => holds(condition, parsed)));
  return applying.length === 0 ? mode : Object.assign({}, mode, ...applying.map((override) => override.mode));
}

function holds(condition: Condition, parsed: Parsed): boolean {
  if (condition.kind === "option") return hasOption(parsed, ...condition.names);
  // A word that may split leaves the count open upwards: `git config $x` may set a value.
  const isOpen = parsed.operands.some(mayBeMany);
  const { length } = parsed.operands;
  return condition.orMore ? isOpen || length >= condition.count : !isOpen && length === condition.count;
}

/** kubectl and helm say where a dry run takes place. */
const SWITCHED_ON = /^(?:true|1|client|server)$/;

/** Whether an option with this meaning is surely given, and nothing takes it back. */
function isAskedFor(meaning: "help" | "dry-run", parsed: Parsed): boolean {
  const given = parsed.options.filter((option) => option.meaning === meaning);
  const isOn = ({ value }: ParsedOption): boolean => !value || SWITCHED_ON.test(textOf(value) ?? "");
  if (parsed.strangeSubcommand || parsed.hidesSubcommand) return false;
  if (!given.some(({ unsure }) => !unsure) || !given.every(isOn)) return false;
  const names = given.flatMap((option) => option.names.map(lettersOf));
  const takesBack = (text: string): boolean => {
    const [, negated, assigned] = /^-+no-?([^=]{2,})|^-+([^=]{2,})=(?:false|0)$/i.exec(text) ?? [];
    const name = negated ?? assigned;
    // npm reads `--dry-run false` as one option.
    return text === "false" || (name !== undefined && names.some((each) => each.startsWith(lettersOf(name))));
  };
  return !parsed.argv.map(prefixOf).some(takesBack);
}

/** `--dry-run` and `--dryRun` are one option to yargs. */
function lettersOf(name: string): string {
  return name.replace(/[-_]/g, "").toLowerCase();
}

export function onlyRehearses(parsed: Parsed): boolean {
  return isAskedFor("dry-run", parsed) || isAskedFor("help", parsed);
}

/** `cargo build --help` and nothing more: a known command, and a request for its help. */
export function onlyAsksForHelp(parsed: Parsed): boolean {
  const isBare = parsed.operands.length === 0 && parsed.positionals.length === parsed.specs.length - 1;
  return isBare && isAskedFor("help", parsed) && parsed.options.every(({ meaning }) => meaning === "help");
}

/** What an option hidden in a hole could change: what the command writes and runs, only its role, or nothing. */
function stakeOfHiddenOption(parsed: Parsed, role: Role): "effects" | "role" | undefined {
  const { options, open, mode, overrides } = innermost(parsed);
  const byOption = overrides
    .filter(({ conditions }) => conditions.some(({ kind }) => kind === "option"))
    .map((override) => override.mode);
  const meanings = [...options.values()].map(({ meaning }) => meaning);
  // Where a foreign program runs is its own affair too: `make "$target"`.
  const matters = (meaning: Meaning): boolean => acts(meaning) && !(meaning === "chdir" && role === "foreign");
  if (parsed.hidesSubcommand || meanings.some(matters)) return "effects";
  // A foreign program is its own affair.
  if (![mode, ...overrides.map((override) => override.mode)].some(({ is }) => is && is !== "foreign")) return undefined;
  if (startsCommand(mode) || byOption.some(({ slots }) => slots?.some(({ meaning }) => acts(meaning))))
    return "effects";
  const changesRole =
    meanings.some((meaning) => meaning === "foreign" || meaning === "project") ||
    byOption.some(({ is }) => (is ?? mode.is) !== mode.is);
  if (open && !changesRole) return undefined;
  // A recogniser may give any option an effect, as sed's does to -i and cp's to -t.
  if (parsed.specs.at(-1)?.recognise && (mode.is ?? "foreign") !== "foreign") return "effects";
  return changesRole || mode.is !== "writer" ? "role" : undefined;
}
