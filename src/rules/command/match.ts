import type { CommandState, Effect, Reading, RunEffect, UnknownEffect } from "../../model/effect";
import { baseName, isSystemProgram, withHome } from "../../model/path";
import { matchesWildcard } from "../../model/wildcard";
import { flatten, literal, mayBeMany, textOf, type Word } from "../../model/word";
import { invoke, readingOf } from "../../programs/invoke";
import { NOWHERE } from "../../programs/spec/nowhere";
import { gradeValue } from "../glob";
import { type Grade, type MatchContext, remembered, surer, weaker } from "../grade";
import { hintedCommand, startsCommand } from "./hints";
import { type CommandPattern, foldProgram, matchesStem } from "./pattern";
import { gradeReading, gradeWord } from "./reading";

type HandedVariable = NonNullable<UnknownEffect["variable"]>;

/** Deny is wide: by base name, past global options, with options as a set, and wherever the native rule would fire. */
export function gradeCommand(pattern: CommandPattern, run: RunEffect, context: MatchContext): Grade {
  if (matchesStem(pattern, run.origin.clause)) return "always";
  const grade = gradeWords(pattern, run, context);
  return grade === "never" || pattern.variables.size === 0 ? grade : gradeVariables(pattern, run, grade);
}

/** `Bash(AWS_PROFILE=prod aws:*)` also fires after an `export`. */
function gradeVariables(pattern: CommandPattern, run: RunEffect, grade: Grade): Grade {
  const gradeState = (state: CommandState): Grade =>
    [...pattern.variables].reduce<Grade>((all, [name, glob]) => {
      const value = state.variable(name);
      return weaker(all, value ? gradeValue(glob, value) : "never");
    }, grade);
  return (run.origin.states ?? []).map(gradeState).reduce(surer, "never");
}

/** By what the command does, whatever its text and its variables. */
export function gradeWords(pattern: CommandPattern, run: RunEffect, context: MatchContext): Grade {
  const program = textOf(run.reading.program);
  const mayBeSame = program === undefined || namesProgram(pattern, program);
  let grade = mayBeSame ? gradeDirect(pattern, run, context) : "never";
  for (const reading of run.equivalents) grade = surer(grade, gradeNamed(pattern, reading, context));
  if (grade === "always") return grade;
  for (const words of run.hints) grade = surer(grade, gradeHint(pattern, words, context));
  return grade;
}

function namesProgram({ foldedProgram }: CommandPattern, name: string): boolean {
  return foldedProgram === undefined || foldedProgram === foldProgram(name);
}

/** The rule read as a command line, by its program's spec. */
export function ruleReading(pattern: CommandPattern, context: MatchContext): Reading {
  return remembered(context, pattern, readRule);
}

function readRule({ words }: CommandPattern, { machine, programs }: MatchContext): Reading {
  const atHome = (word: string): string => withHome(word.replace(/^\$HOME(?=\/|$)/, "~"), machine.home);
  return readingOf(words.map(atHome).map(literal), programs);
}

/** Its words in the form that the program's spec gives to commands: `gh api repos/*` is `gh api GET repos/*`. */
function canonicalWords({ words }: CommandPattern, context: MatchContext): readonly string[] {
  const canonical = (): readonly Word[] | undefined => invoke(words.map(literal), NOWHERE, context.programs).canonical;
  return remembered(context, words, () => canonical()?.map((word) => word.join("")) ?? words);
}

function isOpenEnded(pattern: CommandPattern): boolean {
  return pattern.isPrefix || pattern.stem.endsWith("*");
}

function gradeDirect(pattern: CommandPattern, run: RunEffect, context: MatchContext): Grade {
  const { argv, reading } = run;
  if (
    pattern.stem.includes("*") &&
    pattern.variables.size === 0 &&
    matchesStem(pattern, [reading.program, ...argv.slice(1)].map(flatten).join(" "))
  ) {
    return "always";
  }
  if (textOf(reading.program) !== undefined) return gradeNamed(pattern, reading, context, argv);
  if (pattern.program === undefined || pattern.hasOperators) return "possible";
  if (gradeWord(pattern.program, reading.program, "possible") === "never") return "never";
  // `$(which git) push`: read the command as if the hole were the rule's program.
  const supposed = readingOf([literal(pattern.program), ...argv.slice(1)], context.programs);
  const grade = gradeReading(ruleReading(pattern, context), isOpenEnded(pattern), supposed, argv);
  const hasEvidence = pattern.words.length > 1 && grade === "always";
  return hasEvidence ? "likely" : grade === "never" && !mayBeMany(reading.program) ? "never" : "possible";
}

function gradeNamed(pattern: CommandPattern, reading: Reading, context: MatchContext, argv?: readonly Word[]): Grade {
  const program = flatten(reading.program);
  if (!namesProgram(pattern, program) || pattern.stem.startsWith("*") || pattern.hasOperators) return "never";
  const wanted = ruleReading(pattern, context);
  if (!matchesWildcard(foldProgram(flatten(wanted.program)), foldProgram(program))) return "never";
  return gradeReading(wanted, isOpenEnded(pattern), reading, argv);
}

/** The one heuristic: the rule's words stand together among a foreign program's arguments, or in inline code. */
function gradeHint(pattern: CommandPattern, words: readonly string[], context: MatchContext): Grade {
  const { program } = pattern;
  for (const [index, word] of program === undefined ? [] : words.entries()) {
    if (!word.endsWith(program ?? "") || baseName(word) !== program) continue;
    if (pattern.words.length === 1 && !startsCommand(words, index)) continue;
    const argv = hintedCommand(words, index);
    if (gradeNamed(pattern, readingOf(argv, context.programs), context) === "always") return "likely";
  }
  return "never";
}

/** Allow is narrow: the native prefix and wildcard meaning, word for word, and `./git` is not `git`. */
export function grantsCommand(pattern: CommandPattern, run: RunEffect, context: MatchContext): boolean {
  const [program = [], ...args] = run.argv;
  const path = textOf(program);
  if (path === undefined) return false;
  const name = isSystemProgram(path) ? baseName(path) : path;
  if ((pattern.program !== undefined && pattern.program !== baseName(path)) || pattern.hasOperators) return false;
  const stem = lineOf(run.canonical ? canonicalWords(pattern, context) : pattern.words);
  const matches = (argv: readonly Word[]): boolean =>
    matchesStem({ stem, isPrefix: pattern.isPrefix }, lineOf(argv.map(flatten)));
  if (run.canonical) return name === flatten(run.reading.program) && matches(run.canonical);
  if (matches(run.argv) || (name !== path && matches([literal(name), ...args]))) return true;
  // A reader's global options are all understood, so `git -C sub log` is as harmless as `git log`.
  const subcommand = run.role === "reader" || textOf(run.access) === "read" ? firstSubcommand(run) : -1;
  return subcommand > 1 && matches([literal(name), ...run.argv.slice(subcommand)]);
}

function firstSubcommand({ argv, reading }: RunEffect): number {
  const [first] = reading.positionals;
  const isValue = (word: Word): boolean => reading.options.some(({ value }) => value === word);
  return first?.place === "subcommand"
    ? argv.findIndex((word) => !isValue(word) && textOf(word) === textOf(first.word))
    : -1;
}

/** Spaces inside a word are masked, so that `git "diff x"` is not `git diff x`. */
function lineOf(words: readonly string[]): string {
  return words.map((word) => word.replaceAll(" ", "\x01")).join(" ");
}

/** Whether a rule grants a wrapper and spells out its words as far as one of these: `Bash(uv run pytest:*)`. */
function reaches(
  pattern: CommandPattern,
  wrapper: RunEffect,
  words: readonly (Word | undefined)[],
  context: MatchContext,
): boolean {
  if (!grantsCommand(pattern, wrapper, context)) return false;
  const spelled = pattern.words;
  const wild = spelled.findIndex((word) => word.includes("*"));
  return wrapper.argv.slice(0, wild < 0 ? spelled.length : wild).some((word) => words.includes(word));
}

/** Whether a rule that grants one of a command's wrappers reaches the command too. */
export function grantsThroughWrapper(pattern: CommandPattern, run: RunEffect, context: MatchContext): boolean {
  const { via } = run.origin;
  return via.some(({ run: wrapper }, index) => {
    const starts = [run.argv[0], ...via.slice(index).map(({ word }) => word)];
    return wrapper !== undefined && reaches(pattern, wrapper, starts, context);
  });
}

/** Whether a rule names exactly a script that the effect was found in. */
export function vouchesFor(pattern: CommandPattern, { origin }: Effect, context: MatchContext): boolean {
  return origin.via.some(({ run, word, follows }) => {
    // A bare `make` has no word for its goal, so only the exact command names it.
    const named = word ?? (pattern.isPrefix && run?.argv.length !== 1 ? undefined : run?.argv.at(-1));
    return follows === true && run !== undefined && reaches(pattern, run, [named], context);
  });
}

/** Whether a rule vouches for a variable that the call hands to a program: `Bash(PYTHONPATH=* pytest:*)`. */
export function grantsVariable(
  pattern: CommandPattern,
  { name, value, run }: HandedVariable,
  context: MatchContext,
): boolean {
  const glob = pattern.variables.get(name);
  if (glob === undefined || gradeValue(glob, value) !== "always") return false;
  // In `X=1 timeout 9 pytest`, timeout only hands it on, and pytest is judged next.
  return run.role === "plumbing" || grantsCommand(pattern, run, context) || grantsThroughWrapper(pattern, run, context);
}
