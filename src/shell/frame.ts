import type { AndOr, CompoundList, ParsedScript, PipelineNode } from "unbash";
import type { Origin, RunEffect, Wrapper } from "../model/effect";
import type { Environment, Files } from "../model/files";
import type { Word } from "../model/word";
import type { Budget } from "./budget";
import type { Checkout } from "./checkouts";
import { deadEnd, joinStates, type State } from "./state";
import type { Source, WordSyntax } from "./words/parse";
import type { Segment } from "./words/segment";

/** What flows through a pipe, where that is known. */
export type Stream = { readonly text: Word } | { readonly file: Word };

export const SILENCE: Stream = { text: [] };

/** What a command leaves behind: the state if it succeeds, the state if it fails, and what it prints. */
export interface Outcome {
  readonly ok: State;
  readonly failed: State;
  readonly output: Stream | undefined;
}

/** A standard input. Once one command may have read from it, nobody knows what is left. */
export interface Input {
  readonly stream: Stream | undefined;
  /** It is a pipe, a heredoc or a file, so a search reads it in place of the current folder. */
  readonly isPiped: boolean;
  taken: boolean;
}

/** One shell process, which runs its traps when it ends. */
export interface Process {
  readonly traps: { readonly text: Word; readonly frame: Frame; readonly onExit: boolean }[];
  /** Every state since the first trap was set, joined: a trap may fire in any of them. */
  seen?: State;
  /** The states in which an error, such as `$((1/0))`, may have made bash skip the rest of this line. */
  aborted?: State;
  /** What may be checked out where it calls `exit`. */
  exits: readonly Checkout[];
}

/** The analysis of one call: what the shell may know of the machine, and where it reports what happens. */
export interface Analysis {
  readonly files: Files;
  readonly env: Environment;
  readonly home: string;
  readonly budget: Budget;
  /** An earlier clause may have made files that the disk does not show. */
  readonly diskMayDiffer: boolean;
  /** An earlier clause has lowered a limit of the process, so that even mktemp may fail. */
  mayBeStarved: boolean;
  /** Records a command that the shell runs itself. */
  addCommand(argv: readonly Word[], role: "plumbing" | "foreign", shell: Shell): RunEffect;
  read(path: Word, shell: Shell): void;
  write(path: Word, shell: Shell, content?: { readonly stream: Stream | undefined; readonly append: boolean }): void;
  /** Gives the path of a process substitution. */
  pipe(stream: Stream | undefined): Word;
  /** Records an `unknown` effect. */
  addUnknown(reason: string, frame: Frame): void;
  /** Records that the shell itself connects to a host. */
  addConnection(host: Word, shell: Shell): void;
  /** Records a pipeline's text, for rules that are written against text. */
  addText(text: string, frame: Frame): void;
}

/** The shell knows nothing of programs or script files, so it hands them over. */
export interface Programs {
  start(argv: readonly Word[], shell: Shell): Outcome;
  /** Walks a script file in the current shell. Gives nothing if it cannot be followed. */
  include(path: Word, shell: Shell): Outcome | undefined;
}

export type Node = PipelineNode | AndOr | CompoundList;

/** The four places where the shell's language nests. Inner steps call back through these, so imports run one way. */
export interface Interpreter {
  /** Walks the body of a list, a loop, a branch or a function. */
  walk(node: Node, state: State, frame: Frame): Outcome;
  /** Walks `$(…)` or `<(…)` in a subshell. */
  substitute(script: ParsedScript, state: State, frame: Frame): Outcome;
  /** Expands a word inside another expansion: `${x:-$y}`. */
  expand(word: WordSyntax, shell: Shell, inQuotes?: boolean): Segment[];
  /** Evaluates arithmetic that an assignment sets off: `declare -i n; n=x+1`. */
  evaluate(expression: Word, shell: Shell): void;
}

/** Where the walk stands. Unlike the state, it is handed down and never back. */
export interface Frame {
  readonly analysis: Analysis;
  readonly programs: Programs;
  readonly interpreter: Interpreter;
  readonly origin: Origin;
  readonly source: Source;
  readonly input: Input;
  readonly process: Process;
  /** Which shell it may be, if not bash. Claude Code runs commands in `$SHELL`, so a call starts as `zsh`. */
  readonly dialect: "bash" | "zsh" | "sh";
  /** The same program again, with its words as zsh reads them. It needs no second grant, but its other effects do. */
  readonly isSecondReading: boolean;
  /** What is printed goes to a pipe, a file or a substitution, so it is worth working out. */
  readonly isHeard: boolean;
  /** On another machine or in a container, where paths are not ours. */
  readonly remote: boolean;
  readonly depth: number;
  /** How many more times loops may be unrolled here. Nested loops share it out. */
  readonly unrolling: number;
  /** The states at each `break` and `continue` of the innermost function or process, and at each `return`. */
  readonly breaks: State[];
  readonly returns: State[];
  /** The functions, aliases and script files being walked, outermost first. */
  readonly active: readonly string[];
  readonly call: { readonly depth: number; readonly locals: Set<string> } | undefined;
}

/** The shell at one point of the walk. Expansions such as `${x:=1}` replace its state as they go. */
export interface Shell {
  readonly frame: Frame;
  state: State;
}

export function inputOf(stream: Stream | undefined, isPiped = stream !== undefined): Input {
  return { stream, isPiped, taken: false };
}

export function take(input: Input): Stream | undefined {
  const stream = input.taken ? undefined : input.stream;
  input.taken = true;
  return stream;
}

/** Remembers that an error here would make bash skip the rest of the line. */
export function mayAbortLine({ state, frame }: Shell): void {
  const { process } = frame;
  if (!isInScript(frame)) process.aborted = joinStates(process.aborted ?? state, state);
}

/** Each command makes several of these, and to spread so many fields is slow. */
export function withOrigin(frame: Frame, origin: Origin): Frame {
  const { analysis, programs, interpreter, source, input, process, dialect, isSecondReading } = frame;
  const { isHeard, remote, depth, unrolling, breaks, returns, active, call } = frame;
  return {
    analysis,
    programs,
    interpreter,
    origin,
    source,
    input,
    process,
    dialect,
    isSecondReading,
    isHeard,
    remote,
    depth,
    unrolling,
    breaks,
    returns,
    active,
    call,
  };
}

/** The frame for what a wrapper runs. */
export function through(frame: Frame, wrapper: Wrapper): Frame {
  const origin = { ...frame.origin, via: [...frame.origin.via, wrapper] };
  return { ...frame, origin, isSecondReading: false, depth: frame.analysis.budget.nest(frame.depth) };
}

export function denyOnly(frame: Frame): Frame {
  return frame.origin.denyOnly ? frame : withOrigin(frame, { ...frame.origin, denyOnly: true });
}

/** Inside a script of the repository, where the likeliest reading will do: only deny rules are at stake. */
export function isInScript(frame: Frame): boolean {
  return frame.origin.script !== undefined;
}

/** The outcome of a command that may succeed or fail. */
export function either(state: State, output?: Stream): Outcome {
  return { ok: state, failed: state, output };
}

/** The outcome of a command whose status may be known. */
export function settled(state: State, succeeds: boolean | undefined, output: Stream | undefined = SILENCE): Outcome {
  return { ok: succeeds === false ? deadEnd(state) : state, failed: succeeds ? deadEnd(state) : state, output };
}

export function afterwards({ ok, failed }: Outcome): State {
  return joinStates(ok, failed);
}

export function joinOutcomes(ours: Outcome, theirs: Outcome): Outcome {
  const isDead = ({ ok, failed }: Outcome): boolean => ok.dead && failed.dead;
  const common = ours.output === theirs.output ? ours.output : undefined;
  return {
    ok: joinStates(ours.ok, theirs.ok),
    failed: joinStates(ours.failed, theirs.failed),
    output: isDead(ours) === isDead(theirs) ? common : undefined,
  };
}
