// A program's start, and the actions that its spec gives it, as effects.
import { commandName, type RunEffect } from "../model/effect";
import { isSystemProgram, resolvePath } from "../model/path";
import { literal, showWord, textOf, type Word } from "../model/word";
import { invoke } from "../programs/invoke";
import type { Action, Invocation, RunContext } from "../programs/spec/invocation";
import { joinCheckouts } from "../shell/checkouts";
import { dialectOf } from "../shell/dialects";
import {
  afterwards,
  denyOnly,
  either,
  type Frame,
  inputOf,
  type Outcome,
  type Shell,
  type Stream,
  take,
  through,
} from "../shell/frame";
import { under } from "../shell/run/folders";
import { inSubshell, walkText } from "../shell/run/lists";
import { oneOutput, someOutputs } from "../shell/run/outputs";
import { childState, type State, UNKNOWN_FOLDER, union, withCheckouts } from "../shell/state";
import { guessesAt, hasGuesses } from "../shell/words/guesses";
import { recordLiterals } from "./code/mentions";
import { checkEnvironment } from "./environment";
import { outputOf } from "./output/output";
import { locate } from "./paths";
import type { Recorder } from "./recorder";
import { follow, runFile } from "./scripts";
import { possibleStates, StartingState, switchedTo, withStates } from "./states";

type Inner = Extract<Action, { kind: "command" | "shell" | "script" }>;

/** One program, started in one folder and on one branch. */
interface Started {
  readonly run: RunEffect;
  readonly input: Stream | undefined;
  readonly frame: Frame;
  /** It succeeds only if its one inner command does, as `env` and `bash -c` do. */
  readonly passesStatus: boolean;
  /** The program's own folder, environment and branch, which its actions change as they go. */
  state: State;
  /** What may be checked out if it fails. */
  ifFailed: State["checkouts"];
  /** What its inner commands print. */
  readonly outputs: (Stream | undefined)[];
}

/** Records the effects of starting a program, and of all that it starts. */
export function startProgram(recorder: Recorder, argv: readonly Word[], { state, frame }: Shell): Outcome {
  const input = take(frame.input);
  const states = possibleStates(state);
  if (states[0] === state) return startIn(recorder, argv, input, { state, frame });
  const outcomes = states.map((one) => startIn(recorder, argv, input, { state: one, frame }));
  const after = (end: "ok" | "failed"): State =>
    withCheckouts(state, outcomes.map((outcome) => outcome[end].checkouts).reduce(joinCheckouts));
  return { ok: after("ok"), failed: after("failed"), output: oneOutput(outcomes.map(({ output }) => output)) };
}

function startIn(recorder: Recorder, argv: readonly Word[], input: Stream | undefined, shell: Shell): Outcome {
  const { state } = shell;
  const program = argv[0] ?? [];
  const name = textOf(program);
  const context = contextOf(recorder, input, shell);
  const described = invoke(argv, context, recorder.teamSpecs);
  const isLocal = name === undefined || (name.includes("/") && !isSystemProgram(name));
  const invocation: Invocation = isLocal
    ? { ...described, role: "foreign", prints: undefined, printsText: undefined, onlyActs: false }
    : described;
  const { actions } = invocation;
  // `terraform -chdir=prod apply` runs in prod.
  const moved = actions.reduce((now, action) => (action.kind === "chdir" ? movedTo(action.path, now) : now), state);
  const { frame } = withStates({ state: moved, frame: shell.frame });
  const run = recorder.addRun(argv, invocation, { state, frame });
  if (name === undefined) recorder.addUnknown(`the program \`${showWord(program)}\` is only known at run time`, frame);
  const inner = actions.filter(({ kind }) => kind === "command" || kind === "shell" || kind === "script") as Inner[];
  const passesStatus = inner.length === 1 && inner[0]?.keepsInput !== false;
  const started: Started = { run, input, frame, passesStatus, state, ifFailed: state.checkouts, outputs: [] };
  const output = !frame.isHeard ? undefined : outputOf(invocation, context, { state, frame }, recorder.machine);
  for (const action of actions) perform(recorder, action, started);
  if (invocation.role === "foreign") recorder.diskMayDiffer = true;
  if (isLocal && name !== undefined) afterInner(startLocalFile(recorder, name, started), started, true);
  checkEnvironment(recorder, run, { state, frame });
  return {
    ok: withCheckouts(state, started.state.checkouts),
    failed: withCheckouts(state, started.ifFailed),
    output: output ?? someOutputs([undefined, ...started.outputs]),
  };
}

/** A program given by its path may be a script, or a link: `ln -s /usr/bin/git g; ./g push`. */
function startLocalFile(recorder: Recorder, name: string, { run, input, frame: outer, state }: Started): Outcome {
  const [program = [], ...args] = run.argv;
  const wrapped = through(outer, { name, run, word: program, follows: true });
  const frame: Frame = {
    ...denyOnly(wrapped),
    input: inputOf(input, outer.input.isPiped),
    dialect: "bash",
    call: undefined,
  };
  const [target] = locate(program, state, recorder.files);
  return target !== undefined && isSystemProgram(target)
    ? startProgram(recorder, [literal(target), ...args], { state, frame })
    : runFile(recorder, program, args, { state: childState(state), frame }, true);
}

function contextOf(recorder: Recorder, input: Stream | undefined, shell: Shell): RunContext {
  const file = input && "file" in input ? textOf(input.file) : undefined;
  // rg searches the current folder if its input is /dev/null.
  const isFile = (path: string): boolean => recorder.files.kind(path) === "file";
  const isDevice =
    input &&
    "file" in input &&
    !recorder.pipes.has(file ?? "") &&
    !locate(input.file, shell.state, recorder.files).some(isFile);
  const starting = new StartingState(shell);
  return {
    files: recorder.files,
    cwd: shell.frame.remote ? undefined : textOf(starting.cwd),
    home: recorder.home,
    input: file !== undefined && recorder.pipes.has(file) ? recorder.pipes.get(file) : input,
    isPiped: shell.frame.input.isPiped && !isDevice,
    variable: (name) => starting.variable(name),
    branch: (folder) => starting.branch(folder),
    recall: (key) => recorder.notes.get(key),
  };
}

function perform(recorder: Recorder, action: Action, started: Started): void {
  const { state, frame, run } = started;
  const program = textOf(run.reading.program);
  switch (action.kind) {
    case "read": {
      const { path, sweep, unsure } = action;
      recorder.access("read", { path, sweep, mentioned: unsure, program }, { state, frame });
      return;
    }
    case "write":
      recorder.change({ ...action, path: writtenPath(action.path, run), program }, started.input, { state, frame });
      return;
    case "switch": {
      const [folder = UNKNOWN_FOLDER] = (action.folder ? movedTo(action.folder, state) : state).folders;
      const after = (frame.remote ? [] : state.checkouts).map((before) =>
        switchedTo(action.branch, folder, action.folder !== undefined, before, recorder.files),
      );
      if (after.length === 0) return;
      started.state = withCheckouts(state, after);
      if (action.isSure && !recorder.diskMayDiffer) started.ifFailed = after;
      return;
    }
    case "chdir":
      started.state = movedTo(action.path, state);
      return;
    case "env":
      started.state = withVariable(action.name, [action.value], state);
      return;
    case "unset":
      started.state =
        action.name === "*" ? { ...state, exported: ["*"], sourced: [] } : withVariable(action.name, [], state);
      return;
    case "note":
      recorder.notes.set(action.key, action.value);
      return;
    case "unknown":
      recorder.addUnknown(action.reason, frame);
      return;
    case "code":
      recordLiterals(recorder, action.text, run, { state, frame });
      return;
    case "push":
    case "network":
      return;
    case "command":
    case "shell":
    case "script":
      afterInner(startInner(recorder, action, started), started, started.passesStatus);
      return;
  }
}

/** A switch of branch in an inner command outlives it, and what it prints is a guess at what its wrapper does. */
function afterInner(inner: Outcome, started: Started, passesStatus: boolean): void {
  started.outputs.push(inner.output);
  const all = joinCheckouts(started.state.checkouts, afterwards(inner).checkouts);
  started.state = withCheckouts(started.state, passesStatus ? inner.ok.checkouts : all);
  started.ifFailed = joinCheckouts(started.ifFailed, all);
}

/** An option whose value expands to nothing takes the next word: `sort -o $none README.md` may write any file. */
function writtenPath(path: Word, { reading }: RunEffect): Word {
  const [only] = path;
  const mayVanish = path.length === 1 && typeof only === "object" && only.many;
  const isValue = mayVanish && reading.options.some(({ value }) => value === path);
  return isValue ? [{ source: only.source, shape: "any", many: true, guesses: only.guesses }] : path;
}

function movedTo(path: Word, state: State): State {
  const folder = under(state.folders[0] ?? UNKNOWN_FOLDER, path);
  const text = textOf(folder);
  // Unlike `cd`, a program's chdir takes `..` through symlinks, so it is left for the disk to resolve.
  return { ...state, folders: [text === undefined || text.includes("..") ? folder : literal(resolvePath("/", text))] };
}

function withVariable(name: string, values: readonly Word[], state: State): State {
  return { ...state, variables: state.variables.with(name, { values }), exported: union(state.exported, [name]) };
}

function startInner(recorder: Recorder, action: Inner, { run, input, frame: outer, state: own }: Started): Outcome {
  const place = action.kind === "shell" ? action.place : undefined;
  const follows = action.kind === "script" || place !== undefined;
  const wrapped = through(outer, { name: action.via ?? commandName(run.reading), run, word: action.word, follows });
  const frame: Frame = {
    // The grant for `ssh` or `docker exec` covers what runs there, so only deny rules see it.
    ...(action.remote ? denyOnly(wrapped) : wrapped),
    input: action.keepsInput === false ? inputOf(undefined) : inputOf(input, outer.input.isPiped),
    remote: outer.remote || action.remote === true,
    dialect: dialectOf(textOf(run.reading.program)),
    call: undefined,
  };
  const moved = action.cwd ? movedTo(action.cwd, own) : own;
  const state = childState(action.remote ? { ...moved, folders: [UNKNOWN_FOLDER], exported: [], sourced: [] } : moved);
  if (action.kind === "command") return startCommand(recorder, action.argv, run, { state, frame });
  if (action.kind === "script") {
    recorder.read(action.path, { state, frame: denyOnly(outer) });
    // `bash deploy.sh` is `./deploy.sh` to a deny rule.
    recorder.addCommand([action.path, ...action.args], "foreign", { state, frame: denyOnly(frame) });
    return runFile(recorder, action.path, action.args, { state, frame });
  }
  const [zero = state.zero, ...positional] = action.args ?? [];
  const inShell = { ...state, zero, positional };
  if (place) recorder.countScript(place.file);
  return inSubshell({ state, frame }, (child) =>
    place
      ? (follow(action.text, place, { state: inShell, frame: child }) ?? either(inShell))
      : walkText(action.text, inShell, child),
  );
}

function startCommand(recorder: Recorder, argv: readonly Word[], wrapper: RunEffect, shell: Shell): Outcome {
  recorder.budget.step();
  const outcome = startProgram(recorder, argv, shell);
  // The shell has tried the guesses in the wrapper's own words. These came from its input: `seq 9 | xargs k`.
  const guesses = wrapper.argv.some(hasGuesses) ? [] : guessesAt(argv, recorder.budget.triesLeft);
  for (const guess of guesses.filter(({ length }) => length > 0))
    recorder.budget.guessing(() => startProgram(recorder, guess, { state: shell.state, frame: denyOnly(shell.frame) }));
  return outcome;
}
