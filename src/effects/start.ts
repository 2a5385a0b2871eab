import { commandName, type RunEffect } from "../model/effect";
import { isSystemProgram, resolvePath } from "../model/path";
import { flatten, hole, literal, showWord, textOf, type Word } from "../model/word";
import { invoke, readingOf } from "../programs/invoke";
import type { Action, Invocation, Surroundings } from "../programs/spec/invocation";
import { dialectOf } from "../shell/dialects";
import { denyOnly, either, type Frame, inputOf, type Shell, type Stream, take, through } from "../shell/frame";
import { under } from "../shell/run/folders";
import { inSubshell, walkText } from "../shell/run/lists";
import { childState, type State, UNKNOWN_FOLDER, union } from "../shell/state";
import { checkEnvironment } from "./environment";
import { argumentHints, codeHints } from "./hints";
import { outputOf } from "./output";
import { locate } from "./paths";
import type { Recorder } from "./recorder";
import { follow, runFile } from "./scripts";

type Inner = Extract<Action, { kind: "command" | "shell" | "script" }>;

/** One program, started in one folder. */
interface Started {
  readonly run: RunEffect;
  readonly input: Stream | undefined;
  readonly frame: Frame;
  /** The program's own folder and environment, which its actions change as they go. */
  state: State;
}

/** Gives the effects of starting a program, and of all that it starts. Returns what it prints, if that is known. */
export function startProgram(recorder: Recorder, argv: readonly Word[], shell: Shell): Stream | undefined {
  const { state, frame } = shell;
  recorder.hasSeveralFolders ||= state.folders.length > 1;
  const input = take(frame.input);
  const outputs = state.folders.map((folder) => {
    recorder.budget.step();
    return startIn(recorder, argv, input, { state: { ...state, folders: [folder] }, frame });
  });
  checkEnvironment(shell);
  const first = outputs[0];
  const key = (output: Stream | undefined): string => JSON.stringify(output);
  return outputs.every((output) => key(output) === key(first)) ? first : undefined;
}

function startIn(
  recorder: Recorder,
  argv: readonly Word[],
  input: Stream | undefined,
  shell: Shell,
): Stream | undefined {
  const { state, frame } = shell;
  const program = argv[0] ?? [];
  const name = textOf(program);
  const surroundings = surroundingsOf(recorder, input, shell);
  const described = invoke(argv, surroundings, recorder.teamSpecs);
  const isLocal = name === undefined || (name.includes("/") && !isSystemProgram(name));
  const invocation: Invocation = isLocal ? { ...described, role: "foreign", prints: undefined } : described;
  const code = invocation.actions.flatMap((action) => (action.kind === "code" ? [flatten(action.text)] : []));
  const run = recorder.addRun(
    {
      argv,
      role: invocation.role,
      reading: invocation.reading,
      equivalents: (invocation.equivalents ?? []).map((words) => readingOf(words, recorder.teamSpecs)),
      canonical: invocation.canonical,
      hints: hintsOf(argv, invocation, code),
      code: code.length > 0 ? code : undefined,
    },
    shell,
  );
  if (name === undefined) recorder.addUnknown(`the program \`${showWord(program)}\` is only known at run time`, frame);
  const started: Started = { run, input, frame, state };
  for (const action of invocation.actions) perform(recorder, action, started);
  if (invocation.role === "foreign") recorder.diskMayDiffer = true;
  if (isLocal && name !== undefined) startLocalFile(recorder, name, started);
  return outputOf(invocation, surroundings);
}

/** A program given by its path may be a script, or a link: `ln -s /usr/bin/git g; ./g push`. */
function startLocalFile(recorder: Recorder, name: string, { run, input, frame: outer, state }: Started): void {
  const [program = [], ...args] = run.argv;
  const wrapped = through(outer, { name, run, word: program, follows: true });
  const frame: Frame = { ...denyOnly(wrapped), input: inputOf(input), dialect: "bash", call: undefined };
  const [target] = locate(program, state, recorder.files);
  if (target !== undefined && isSystemProgram(target))
    startProgram(recorder, [literal(target), ...args], { state, frame });
  else runFile(recorder, program, args, { state: childState(state), frame }, true);
}

function hintsOf(argv: readonly Word[], { role, reading, actions }: Invocation, code: readonly string[]): string[][] {
  const program = flatten(reading.program);
  const inCode = code.flatMap((text) => codeHints(program, text));
  const isUnderstood =
    role !== "foreign" ||
    actions.some((action) => action.kind === "command" || (action.kind === "shell" && !action.place));
  return isUnderstood ? inCode : [...argumentHints(argv, reading), ...inCode];
}

function surroundingsOf(recorder: Recorder, input: Stream | undefined, { state, frame }: Shell): Surroundings {
  const file = input && "file" in input ? textOf(input.file) : undefined;
  return {
    files: recorder.files,
    cwd: frame.remote ? undefined : textOf(state.folders[0]),
    home: recorder.home,
    input: file !== undefined && recorder.pipes.has(file) ? recorder.pipes.get(file) : input,
    variable(name) {
      if (state.exported.includes(name)) return (state.variables.get(name)?.values ?? [hole(`$${name}`)])[0];
      const inherited = state.exported.includes("*") ? undefined : recorder.env[name];
      return inherited === undefined ? undefined : literal(inherited);
    },
    recall: (key) => recorder.notes.get(key),
  };
}

function perform(recorder: Recorder, action: Action, started: Started): void {
  const { state, frame, run } = started;
  const program = textOf(run.reading.program);
  switch (action.kind) {
    case "read":
      recorder.read(action.path, { state, frame: action.unsure ? denyOnly(frame) : frame }, program);
      return;
    case "write":
      recorder.change(action, started.input, { state, frame }, program);
      return;
    case "chdir":
      started.state = movedTo(action.path, state);
      return;
    case "env":
      started.state = withVariable(action.name, [action.value], state);
      return;
    case "unset":
      started.state = action.name === "*" ? { ...state, exported: ["*"] } : withVariable(action.name, [], state);
      return;
    case "note":
      recorder.notes.set(action.key, action.value);
      return;
    case "unknown":
      recorder.addUnknown(action.reason, frame);
      return;
    case "code":
      return;
    case "command":
    case "shell":
    case "script":
      startInner(recorder, action, started);
      return;
  }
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

function startInner(recorder: Recorder, action: Inner, { run, input, frame: outer, state: own }: Started): void {
  const place = action.kind === "shell" ? action.place : undefined;
  const follows = action.kind === "script" || place !== undefined;
  const wrapped = through(outer, { name: action.via ?? commandName(run.reading), run, word: action.word, follows });
  const frame: Frame = {
    // The grant for `ssh` or `docker exec` covers what runs there, so only deny rules see it.
    ...(action.remote ? denyOnly(wrapped) : wrapped),
    input: inputOf(action.keepsInput === false ? undefined : input),
    remote: outer.remote || action.remote === true,
    dialect: dialectOf(textOf(run.reading.program)),
    call: undefined,
  };
  const moved = action.cwd ? movedTo(action.cwd, own) : own;
  const state = childState(action.remote ? { ...moved, folders: [UNKNOWN_FOLDER], exported: [] } : moved);
  if (action.kind === "command") startProgram(recorder, action.argv, { state, frame });
  else if (action.kind === "script") {
    recorder.read(action.path, { state, frame: denyOnly(outer) });
    // `bash deploy.sh` is `./deploy.sh` to a deny rule.
    recorder.addCommand([action.path, ...action.args], "foreign", { state, frame: denyOnly(frame) });
    runFile(recorder, action.path, action.args, { state, frame });
  } else {
    const [zero = state.zero, ...positional] = action.args ?? [];
    const inShell = { ...state, zero, positional };
    if (place) recorder.countScript(place.file);
    inSubshell(frame, (child) =>
      place
        ? (follow(action.text, place, { state: inShell, frame: child }) ?? either(inShell))
        : walkText(action.text, inShell, child),
    );
  }
}
