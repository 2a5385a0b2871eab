import type { ParsedScript, Statement } from "unbash";
import { hole, holesOf, joinAll, type Word } from "../../model/word";
import {
  afterwards,
  either,
  type Frame,
  isInScript,
  type Outcome,
  type Process,
  SILENCE,
  type Stream,
  settled,
  through,
} from "../frame";
import { joinStates, type State } from "../state";
import { checkSyntax, excerpt, parseSource, placeAt, type Source, sourceOf } from "../words/parse";

/** Walks shell text in the current shell. A hole in it may hold any code, so it adds an `unknown` effect. */
export function walkText(text: Word, state: State, frame: Frame, place?: Source["place"]): Outcome {
  const source = sourceOf(text, place);
  frame.analysis.budget.spendText(source.text.length);
  const doubtful = holesOf(text).find(({ shape }) => shape !== "number");
  if (doubtful)
    frame.analysis.addUnknown(
      `\`${doubtful.source || "…"}\` is run as shell code, and is only known at run time`,
      frame,
    );
  if (doubtful?.file) frame.programs.include(doubtful.file, { state, frame });
  const script = parseSource(source);
  const isUnreadable = script.errors?.[0] && (doubtful || frame.origin.denyOnly);
  if (isUnreadable || (doubtful && text.length === 1)) return either(state);
  return walkScript(script, state, { ...frame, source });
}

export function walkScript(script: ParsedScript, state: State, frame: Frame): Outcome {
  if (!frame.origin.denyOnly) checkSyntax(script, frame.source);
  return walkList(script.commands, state, frame, true);
}

/** Calls `run` as a process of its own, and then the traps that it set. */
export function inSubshell(frame: Frame, run: (frame: Frame) => Outcome): Outcome {
  const process: Process = { traps: [] };
  const outcome = run({ ...frame, process, breaks: [], returns: [] });
  const last = afterwards(outcome);
  // A trap may set another, which this loop then reaches too.
  for (const { text, frame: setIn, onExit } of process.traps) {
    const states = new Set([last, joinStates(process.seen ?? last, last)]);
    for (const state of states) {
      const alive = { ...state, dead: false };
      const after = afterwards(walkText(text, alive, through(setIn, { name: "trap" })));
      if (!onExit && joinStates(alive, after) !== alive)
        frame.analysis.addUnknown("a trap changes the shell's state", setIn);
    }
  }
  return process.traps.length === 0 && !last.dead ? outcome : { ...outcome, output: undefined };
}

/** The frame for one clause, which effects will cite. */
export function atClause(frame: Frame, node: { readonly pos: number; readonly end: number }): Frame {
  const { source, origin } = frame;
  const script = placeAt(source, node.pos) ?? origin.script;
  return { ...frame, origin: { clause: excerpt(source, node), via: origin.via, script, denyOnly: origin.denyOnly } };
}

/** After an error bash goes on at the next line. Variables that are new since the error keep their later values. */
function afterSkippedLine(state: State, process: Process): State {
  const { aborted } = process;
  process.aborted = undefined;
  if (!aborted) return state;
  return joinStates(state, {
    ...aborted,
    variables: aborted.variables.merge(state.variables, (old, set) => old ?? set),
  });
}

export function walkList(statements: readonly Statement[], start: State, frame: Frame, isWholeScript = false): Outcome {
  let outcome = settled(start, true);
  const outputs: (Stream | undefined)[] = [];
  const { process, source } = frame;
  let previousEnd: number | undefined;
  for (const { command, background, pos, end } of statements) {
    const startsLine = isWholeScript && process.aborted && source.text.slice(previousEnd ?? pos, pos).includes("\n");
    const state = startsLine ? afterSkippedLine(afterwards(outcome), process) : afterwards(outcome);
    previousEnd = end;
    if (process.traps.length > 0 && !isInScript(frame)) process.seen = joinStates(process.seen ?? state, state);
    if (background) inSubshell(frame, (inner) => frame.interpreter.walk(command, state, inner));
    outcome = background ? either(state) : frame.interpreter.walk(command, state, frame);
    outputs.push(state.dead && !start.dead ? undefined : outcome.output);
  }
  return { ...outcome, output: concatenate(outputs) };
}

export function concatenate(outputs: readonly (Stream | undefined)[]): Stream | undefined {
  const audible = outputs.filter((output) => output !== SILENCE);
  if (audible.length <= 1) return audible.length === 0 ? SILENCE : audible[0];
  return { text: joinAll(audible.map((output) => (output && "text" in output ? output.text : hole("")))) };
}
