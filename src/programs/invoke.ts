import type { Reading, Role } from "../model/effect";
import { baseName } from "../model/path";
import { join, literal, mayBeMany, showWord, textOf, type Word } from "../model/word";
import { GUARDED_PROGRAMS } from "./agents/specs";
import { builtInSpec } from "./catalogue";
import { INTERPRETERS } from "./interpreters/specs";
import { actionsOf, CURRENT_FOLDER, operandActions, unknown } from "./spec/actions";
import { hasOption, type Parsed, readArgv } from "./spec/argv";
import type { Override, Specs } from "./spec/format";
import type { Action, BuiltInSpec, Invocation, Surroundings } from "./spec/invocation";
import { findByAlias, optionTable } from "./spec/option-table";

const NO_SPEC: BuiltInSpec = {};

/** What one command line does, by its program's spec. `teamSpecs` are the policy's `programs`. */
export function invoke(argv: readonly Word[], surroundings: Surroundings, teamSpecs: Specs = {}): Invocation {
  const parsed = readArgv(argv, specFor(argv[0] ?? [], teamSpecs) ?? NO_SPEC);
  let invocation = interpret(parsed, surroundings);
  for (const { recognise } of parsed.specs.toReversed()) {
    if (recognise) invocation = recognise(invocation, parsed, surroundings);
  }
  // A writer is trusted only as far as its writes are judged.
  const isUnaccounted = invocation.role === "writer" && !invocation.actions.some(({ kind }) => kind === "write");
  return isUnaccounted ? { ...invocation, role: "foreign" } : invocation;
}

/** The command without its spelling, by the spec's data alone. */
export function readingOf(argv: readonly Word[], teamSpecs: Specs = {}): Reading {
  return readingFrom(readArgv(argv, specFor(argv[0] ?? [], teamSpecs) ?? NO_SPEC));
}

/** `--` counts as an option, so that a deny of `git checkout --` is not a deny of every checkout. */
function readingFrom({ argv, options, positionals, beforeDashes }: Parsed): Reading {
  const all = beforeDashes === undefined ? options : [...options, { names: ["--"] }];
  return { program: programName(argv[0] ?? []), options: all, positionals };
}

export function specFor(program: Word, teamSpecs: Specs): BuiltInSpec | undefined {
  const name = textOf(programName(program));
  return name === undefined ? undefined : (builtInSpec(name) ?? findByAlias(teamSpecs, name)?.spec);
}

/** The arguments of a program that can switch the hook off, read by its built-in spec whatever a policy says of it. */
export function guardedReading(program: keyof typeof GUARDED_PROGRAMS, args: readonly Word[]): Reading {
  return readingFrom(readArgv([literal(program), ...args], GUARDED_PROGRAMS[program]));
}

/** The words that may name a package which the command installs, removes or alters. Nothing if it changes none. */
export function changedPackages(argv: readonly Word[]): Word[] | undefined {
  const spec = specFor(argv[0] ?? [], {});
  if (!spec?.packageVerbs) return undefined;
  // A verb that is no listed subcommand has options after it too: `pnpm update x --help`.
  const parsed = readArgv(argv, { ...spec, optionsFirst: false });
  const words = parsed.positionals.map(({ word }) => word);
  // Not only the first word: `yarn global add x`, `yarn workspace app add x`.
  const verb = words.findIndex((word) => spec.packageVerbs?.includes(textOf(word) ?? ""));
  const isQuery = parsed.specs.length > 1 && parsed.specs.at(-1)?.is === "reader";
  return verb < 0 || isQuery || onlyPretends(parsed) ? undefined : words.slice(verb + 1);
}

/** npm takes `--dry-run false` and a later `--no-dry-run` to mean a real run. */
function onlyPretends(parsed: Parsed): boolean {
  const texts = parsed.argv.map((word) => textOf(word) ?? "");
  if (texts.some((text) => /^(?:false|--no-(?:dry|help|usage).*|--(?:dry-run|help)=.*)$/.test(text))) return false;
  return ["--help", "--dry-run"].some((flag) => texts.includes(flag) && hasOption(parsed, flag));
}

/** What a program can be given to run. */
export interface Abilities {
  /** sh and its kin, whose scripts are analysed. */
  readonly isShell: boolean;
  /** It runs code or a script in a language that is never analysed: python, node, bun, pwsh. */
  readonly interpretsCode: boolean;
  /** Its operands are a command: env, sudo, npx, ssh. */
  readonly launchesCommand: boolean;
  /** npm and its kin, which run a package's scripts and programs by name. */
  readonly managesPackages: boolean;
}

/** By the built-in specs. `program` may have a folder and a version: `/usr/bin/python3.15`. */
export function abilitiesOf(program: string): Abilities {
  const name = baseName(program);
  const spec = builtInSpec(name) ?? builtInSpec(name.replace(/[\d.]+$/, "")) ?? NO_SPEC;
  const isShell = spec === builtInSpec("sh");
  const takesCode = Object.values(spec.options ?? {}).includes("code");
  return {
    isShell,
    interpretsCode: takesCode || (!isShell && Object.values(INTERPRETERS).includes(spec)),
    launchesCommand: /command|shell/.test(spec.operands ?? "") || spec.is === "plumbing",
    managesPackages: spec.packageVerbs !== undefined,
  };
}

/** `"$dir/git"` is still git. */
function programName(word: Word): Word {
  const last = word.at(-1);
  if (typeof last !== "string" || !last.includes("/")) return word;
  return literal(baseName(last));
}

function interpret(parsed: Parsed, surroundings: Surroundings): Invocation {
  const { options, operands, unlisted, doubtful, strangeSubcommand } = parsed;
  const spec = withOverrides(parsed);
  const actions: Action[] = [];
  let role: Role = strangeSubcommand || unlisted.length > 0 ? "foreign" : (spec.is ?? "foreign");
  for (const { meaning, names, value, second } of options) {
    // A helper program gets arguments and input that we do not see: `rg --pre tee` empties every file.
    if (meaning === "foreign" || meaning === "command") role = "foreign";
    const subject = meaning === "unknown" ? join(names[0] ?? "") : (second ?? value ?? CURRENT_FOLDER);
    if (meaning) actions.push(...actionsOf(meaning, subject, surroundings));
  }
  const fromOperands = strangeSubcommand ? undefined : operandActions(spec.operands ?? "", operands, surroundings);
  if (fromOperands === undefined || (operands.length > 0 && spec.operands?.includes("foreign"))) role = "foreign";
  const all = actions.concat(fromOperands ?? []);
  if (unlisted[0] !== undefined && /command|shell/.test(spec.operands ?? "")) {
    all.push(unknown(`the option ${unlisted[0]} hides where the inner command starts`));
  }
  const stake = doubtful[0] && stakeOfHiddenOption(parsed, role);
  if (stake === "role") role = "foreign";
  if (stake === "effects") {
    all.push(unknown(`\`${showWord(doubtful[0] ?? [])}\` may be an option that writes or runs something`));
  }
  // Folders and variables come first: `tar -xf a.tar -C docs` unpacks into docs.
  const isSetting = ({ kind }: Action): boolean => kind === "chdir" || kind === "env" || kind === "unset";
  const printsOtherText = role === "foreign" || doubtful.length > 0 || hasOption(parsed, "--help", "--version");
  return {
    role,
    reading: readingFrom(parsed),
    actions: all.some(isSetting) ? [...all.filter(isSetting), ...all.filter((action) => !isSetting(action))] : all,
    prints: printsOtherText ? undefined : spec.prints,
  };
}

function withOverrides(parsed: Parsed): Override {
  const spec = parsed.specs.at(-1) ?? NO_SPEC;
  if (!spec.when) return spec;
  let result: Override = spec;
  for (const key of Object.keys(spec.when)) {
    if (key.split(" ").every((condition) => holds(condition, parsed))) result = { ...result, ...spec.when[key] };
  }
  return result;
}

function holds(condition: string, parsed: Parsed): boolean {
  if (condition.startsWith("-")) return hasOption(parsed, ...condition.split("|"));
  const count = Number.parseInt(condition, 10);
  // A word that may split leaves the count open upwards: `git config $x` may set a value.
  const isOpen = parsed.operands.some(mayBeMany);
  if (condition.endsWith("+")) return isOpen || parsed.operands.length >= count;
  return !isOpen && parsed.operands.length === count;
}

const ACTS = /write|output|remove|chdir|env|unset|command|shell|script|unknown/;

/** What an option hidden in a hole could change: what the command writes and runs, only its role, or nothing. */
function stakeOfHiddenOption({ specs, hidesSubcommand }: Parsed, role: Role): "effects" | "role" | undefined {
  const spec = specs.at(-1) ?? NO_SPEC;
  const overrides = Object.entries(spec.when ?? {});
  const byOption = overrides.filter(([key]) => key.includes("-")).map(([, override]) => override);
  const { byName, open } = optionTable(spec);
  const meanings = [...byName.values()].map(({ meaning }) => meaning);
  // Where a foreign program runs is its own affair too: `make "$target"`.
  const acts = (meaning: string): boolean => ACTS.test(meaning) && !(meaning === "chdir" && role === "foreign");
  if (hidesSubcommand || meanings.some(acts)) return "effects";
  // A foreign program is its own affair.
  if (![spec, ...overrides.map(([, override]) => override)].some(({ is }) => is && is !== "foreign")) return undefined;
  if (byOption.some(({ operands }) => ACTS.test(operands ?? "")) || /command|shell/.test(spec.operands ?? "")) {
    return "effects";
  }
  const changesRole = meanings.includes("foreign") || byOption.some(({ is }) => (is ?? spec.is) !== spec.is);
  if (open && !changesRole) return undefined;
  // A recogniser may give any option an effect, as sed's does to -i and cp's to -t.
  if (spec.recognise && (spec.is ?? "foreign") !== "foreign") return "effects";
  return changesRole || spec.is !== "writer" ? "role" : undefined;
}
