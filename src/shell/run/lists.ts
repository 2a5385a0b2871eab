import type { ParsedScript, Statement } from "unbash";
import { holesOf, type Word } from "../../model/word";
import { joinCheckouts } from "../checkouts";
import {
  afterwards,
  either,
  type Frame,
  isInScript,
  type Node,
  type Outcome,
  type Process,
  type Shell,
  type Stream,
  settled,
  through,
  withOrigin,
} from "../frame";
import { covers, joinStates, type State, withCheckouts } from "../state";
import { checkSyntax, excerpt, parseSource, placeAt, type Source, sourceOf } from "../words/parse";
import { concatenate, someOutputs } from "./outputs";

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

/** Calls `run` as a process of its own, and then the traps that it set. Only switches of branch outlive it. */
export function inSubshell({ state: outer, frame }: Shell, run: (frame: Frame) => Outcome): Outcome {
  const process: Process = { traps: [], exits: [] };
  const { ok, failed, output } = run({ ...frame, process, breaks: [], returns: [] });
  const last = joinStates(ok, failed);
  // A trap may set another, which this loop then reaches too.
  for (const { text, frame: setIn, onExit } of process.traps) {
    const states = new Set([last, joinStates(process.seen ?? last, last)]);
    for (const state of states) {
      const alive = { ...state, dead: false };
      const after = afterwards(walkText(text, alive, through(setIn, { name: "trap" })));
      if (after.checkouts !== alive.checkouts) process.exits = joinCheckouts(process.exits, after.checkouts);
      if (!onExit && !covers(alive, after)) frame.analysis.addUnknown("a trap changes the shell's state", setIn);
    }
  }
  const leave = (end: State): State =>
    withCheckouts(outer, joinCheckouts((end.dead ? last : end).checkouts, process.exits));
  const isWhole = process.traps.length === 0 && !last.dead && !process.aborted;
  return { ok: leave(ok), failed: leave(failed), output: isWhole ? output : someOutputs([output, undefined]) };
}

/** The frame for one clause, which effects will cite. */
export function atClause(
  frame: Frame,
  node: { readonly type?: string; readonly pos: number; readonly end: number },
): Frame {
  const { source, origin } = frame;
  const script = placeAt(source, node.pos) ?? origin.script;
  const { via, denyOnly } = origin;
  // With no wrapper around it, the clause is in the call's own text.
  const span = via.length > 0 ? origin.span : node.type === "Command" ? { start: node.pos, end: node.end } : undefined;
  return withOrigin(frame, { clause: excerpt(source, node), via, script, denyOnly, span, states: undefined });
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
    outcome = background ? walkInBackground(command, { state, frame }) : frame.interpreter.walk(command, state, frame);
    outputs.push(state.dead && !start.dead ? undefined : outcome.output);
  }
  return { ...outcome, output: concatenate(outputs) };
}

/** Later commands may run before the job or after it. */
export function walkInBackground(node: Node, shell: Shell): Outcome {
  const job = inSubshell(shell, (frame) => frame.interpreter.walk(node, shell.state, frame));
  return either(joinStates(shell.state, afterwards(job)));
}
