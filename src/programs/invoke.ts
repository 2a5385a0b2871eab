import type { Reading } from "../model/effect";
import { oncePer } from "../model/once";
import { baseName } from "../model/path";
import { literal, textOf, type Word } from "../model/word";
import { GUARDED_PROGRAMS } from "./agents/specs";
import { builtInSpec } from "./catalogue";
import { INTERPRETERS } from "./interpreters/specs";
import { isReserved } from "./reserved";
import { asForeign } from "./spec/amend";
import { type Parsed, readArgv } from "./spec/argv";
import { compiled, findByAlias, startsCommand } from "./spec/compile";
import type { Specs } from "./spec/format";
import { interpret, onlyAsksForHelp, onlyRehearses } from "./spec/interpret";
import type { BuiltInSpec, Invocation, RunContext } from "./spec/invocation";
import { NOWHERE } from "./spec/nowhere";
import { loadsProjectFile } from "./spec/project-files";
import { sweepsBehind } from "./spec/sweeps";

const NO_SPEC: BuiltInSpec = {};

interface Program {
  /** The base name, as its spec spells it. */
  readonly name: Word;
  readonly spec?: BuiltInSpec;
  /** `Git` and `git.exe` are git on some systems, and anything at all on others. */
  readonly isRespelled?: boolean;
}

/** What one command line does, by its program's spec. `teamSpecs` are the policy's `programs`. */
export function invoke(argv: readonly Word[], runContext: RunContext, teamSpecs?: Specs): Invocation {
  const { name, spec = NO_SPEC, isRespelled } = programOf(argv[0] ?? [], teamSpecs);
  const parsed = readArgv(argv, spec);
  const described = recognised(parsed, readingFrom(name, parsed), runContext);
  // `python -m twine upload` publishes as twine does, and a policy's own spec of gradle does not unsay what gradle does.
  const isRedescribed = spec !== NO_SPEC && spec !== builtInSpec(textOf(name) ?? "");
  const others = [...(described.equivalents ?? []), ...(isRedescribed ? [argv] : [])];
  const invocation = !described.rehearses && others.some(publishes) ? { ...described, publishes: true } : described;
  if (isRespelled) return { ...asForeign(invocation), canonical: undefined, onlyActs: undefined };
  // A writer is trusted only as far as its writes are judged.
  const isUnaccounted = invocation.role === "writer" && !invocation.actions.some(({ kind }) => kind === "write");
  const isTrusted = invocation.role !== "foreign" || invocation.onlyActs;
  return isUnaccounted || (isTrusted && loadsProjectFile(invocation, parsed, runContext))
    ? { ...asForeign(invocation), onlyActs: undefined }
    : invocation;
}

function publishes(argv: readonly Word[]): boolean {
  const { name, spec = NO_SPEC } = programOf(argv[0] ?? []);
  const parsed = readArgv(argv, spec);
  return recognised(parsed, readingFrom(name, parsed), NOWHERE).publishes === true;
}

function recognised(parsed: Parsed, reading: Reading, runContext: RunContext): Invocation {
  if (onlyAsksForHelp(parsed)) return { role: "reader", reading, actions: [], rehearses: true };
  const invocation = parsed.specs.reduceRight(
    (base, { recognise }) => recognise?.(base, parsed, runContext) ?? base,
    interpret(parsed, reading, runContext),
  );
  const sweeps = sweepsBehind(invocation.actions, runContext);
  if (sweeps.length === 0 && !invocation.rehearses) return invocation;
  const actions = [...invocation.actions, ...sweeps];
  // BSD's `rm a --help` removes a.
  const ignoresHelp =
    parsed.options.some(({ meaning, isLate }) => meaning === "help" && isLate) &&
    actions.some(({ kind }) => kind === "write");
  return invocation.rehearses && !ignoresHelp
    ? { ...invocation, publishes: undefined, actions: actions.filter(({ kind }) => kind !== "push") }
    : { ...invocation, rehearses: undefined, actions };
}

/** The command without its spelling, by the spec's data alone. */
export function readingOf(argv: readonly Word[], teamSpecs?: Specs): Reading {
  const { name, spec = NO_SPEC } = programOf(argv[0] ?? [], teamSpecs);
  return readingFrom(name, readArgv(argv, spec));
}

/** `--` counts as an option, so that a deny of `git checkout --` is not a deny of every checkout. */
function readingFrom(program: Word, { options, positionals, beforeDashes }: Parsed): Reading {
  return { program, options: beforeDashes === undefined ? options : [...options, { names: ["--"] }], positionals };
}

export function specFor(program: Word, teamSpecs?: Specs): BuiltInSpec | undefined {
  return programOf(program, teamSpecs).spec;
}

function programOf(word: Word, teamSpecs?: Specs): Program {
  const name = programName(word);
  const text = textOf(name);
  if (text === undefined) return { name };
  const lookUp = (wanted: string): BuiltInSpec | undefined => {
    const own = teamSpecs && findByAlias(teamSpecs, wanted)?.spec;
    return own && !isReserved(wanted) ? own : builtInSpec(wanted);
  };
  const exact = lookUp(text);
  if (exact) return { name, spec: exact };
  const plain = plainName(text);
  const spec = plain === text ? undefined : lookUp(plain);
  return spec ? { name: literal(plain), spec, isRespelled: true } : { name };
}

/** A program's name as macOS and Windows find it: in any letter case, and with or without its extension. */
function plainName(name: string): string {
  return name.toLowerCase().replace(/\.(?:exe|cmd|bat)$/, "");
}

/** The arguments of a program that can switch the hook off, read by its built-in spec whatever a policy says of it. */
export function guardedReading(program: keyof typeof GUARDED_PROGRAMS, args: readonly Word[]): Reading {
  return readingFrom(literal(program), readArgv([literal(program), ...args], GUARDED_PROGRAMS[program]));
}

/** The words that may name a package which the command installs, removes or alters. Nothing if it changes none. */
export function changedPackages(argv: readonly Word[]): Word[] | undefined {
  const spec = specFor(argv[0] ?? []);
  if (!spec?.packageVerbs) return undefined;
  // A verb that is no listed subcommand has options after it too: `pnpm update x --help`.
  const parsed = readArgv(argv, { ...spec, optionsFirst: false });
  const words = parsed.positionals.map(({ word }) => word);
  // Not only the first word: `yarn global add x`, `yarn workspace app add x`.
  const verb = words.findIndex((word) => spec.packageVerbs?.includes(textOf(word) ?? ""));
  const isQuery = parsed.specs.length > 1 && parsed.specs.at(-1)?.is === "reader";
  return verb < 0 || isQuery || onlyRehearses(parsed) ? undefined : words.slice(verb + 1);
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
  return abilitiesBySpec(builtInSpec(name) ?? builtInSpec(plainName(name).replace(/[\d.]+$/, "")) ?? NO_SPEC);
}

const abilitiesBySpec = oncePer((spec: BuiltInSpec): Abilities => {
  const isShell = spec === builtInSpec("sh");
  const takesCode = Object.values(spec.options ?? {}).includes("code");
  return {
    isShell,
    interpretsCode: takesCode || (!isShell && Object.values(INTERPRETERS).includes(spec)),
    launchesCommand: startsCommand(compiled(spec).mode) || spec.is === "plumbing",
    managesPackages: spec.packageVerbs !== undefined,
  };
});

/** `"$dir/git"` is still git. */
function programName(word: Word): Word {
  const last = word.at(-1);
  if (typeof last !== "string" || !last.includes("/")) return word;
  return literal(baseName(last));
}
