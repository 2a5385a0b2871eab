import type { ArithmeticFor, CompoundList, For, Select, While } from "unbash";
import { hole, literal, mayBeMany, textOf, type Word } from "../../model/word";
import { evaluateText } from "../expand/arithmetic";
import { expandWords } from "../expand/fields";
import { assign } from "../expand/variables";
import { afterwards, denyOnly, either, type Frame, inputOf, type Outcome, type Shell } from "../frame";
import { joinStates, type State } from "../state";
import { anyOf, oneOf } from "../words/values";
import { atClause } from "./lists";

export function walkFor(node: For | Select, state: State, outer: Frame): Outcome {
  const name = node.name.value;
  const shell: Shell = {
    state,
    frame: atClause(outer, { pos: node.pos, end: (node.wordlist?.at(-1) ?? node.name).end }),
  };
  const { words, inZsh } = node.wordlist
    ? expandWords(node.wordlist, shell)
    : { words: state.positional, inZsh: undefined };
  const fits = words.length <= outer.unrolling;
  const items = fits ? words : [anyOf(words, `$${name}`)];
  const frame = { ...repeating(shell.frame), unrolling: Math.floor(outer.unrolling / Math.max(items.length, 1)) };
  const firstBreak = frame.breaks.length;
  const pass = (item: Word, before: State, passFrame = frame): State => {
    const entry: Shell = { state: before, frame: passFrame };
    assign(name, [oneOf(item, `$${name}`)], entry);
    return walkBody(node.body, entry.state, passFrame, firstBreak);
  };
  for (const item of inZsh?.slice(0, outer.unrolling) ?? []) pass(item, shell.state, denyOnly(frame));
  // A glob that matches nothing today gives no items, but the body is still what the call asks for.
  if (items.length === 0) return either(joinStates(shell.state, pass(hole(`$${name}`, "operand"), shell.state)));
  if (fits && node.type === "For" && !items.some(mayBeMany)) {
    return either(items.reduce((before, item) => pass(item, before), shell.state));
  }
  return either(
    untilSettled(shell.state, (before) => items.reduce((all, item) => joinStates(all, pass(item, before)), before)),
  );
}

export function walkWhile({ kind, clause, body }: While, state: State, outer: Frame): Outcome {
  walkKnownLines(clause, body, state, outer);
  const frame = repeating(outer);
  const firstBreak = frame.breaks.length;
  let left: State | undefined;
  untilSettled(state, (before) => {
    const { ok, failed } = frame.interpreter.walk(clause, before, frame);
    const [stays, leaves] = kind === "while" ? [ok, failed] : [failed, ok];
    left = joinStates(left ?? leaves, leaves);
    return walkBody(body, stays, frame, firstBreak);
  });
  return either(frame.breaks.slice(firstBreak).reduce(joinStates, left ?? state));
}

/** In a loop, `read` gives holes. If the input is known, the body is also walked for each line, for deny rules. */
function walkKnownLines(clause: CompoundList, body: CompoundList, state: State, outer: Frame): void {
  const { stream, taken } = outer.input;
  const lines = (!taken && stream && "text" in stream && textOf(stream.text)?.split("\n", outer.unrolling)) || [];
  for (const line of lines.filter(Boolean)) {
    const frame = {
      ...denyOnly(outer),
      input: inputOf({ text: literal(line) }),
      unrolling: 0,
      breaks: [],
      returns: [],
    };
    frame.interpreter.walk(body, frame.interpreter.walk(clause, state, frame).ok, frame);
  }
}

export function walkArithmeticFor(node: ArithmeticFor, state: State, outer: Frame): Outcome {
  const { text } = outer.source;
  const header = { pos: text.indexOf("((", node.pos) + 2, end: text.lastIndexOf("))", node.body.pos) };
  const [start = "", ...rest] = text.slice(header.pos, header.end).split(";");
  const frame = repeating(atClause(outer, header));
  const firstBreak = frame.breaks.length;
  const evaluated = (expression: string, before: State): State => {
    const shell = { state: before, frame };
    evaluateText(expression, shell);
    return shell.state;
  };
  const pass = (before: State): State => walkBody(node.body, evaluated(rest.join(";"), before), frame, firstBreak);
  return either(untilSettled(evaluated(start, state), pass));
}

/** No pass of a loop knows how much input the earlier ones left. */
function repeating(frame: Frame): Frame {
  frame.input.taken = true;
  return frame;
}

function walkBody(body: CompoundList, state: State, frame: Frame, firstBreak: number): State {
  const end = afterwards(frame.interpreter.walk(body, state, frame));
  // `break 2` leaves this loop too, so the states stay listed for the loops outside, folded into one.
  const broken = frame.breaks.splice(firstBreak);
  if (broken.length === 0) return end;
  frame.breaks.push(broken.reduce(joinStates));
  return broken.reduce(joinStates, end);
}

/** Repeats a pass until the state stops changing. Each join turns changed values into holes, so few passes do. */
function untilSettled(start: State, pass: (state: State) => State): State {
  for (let state = start; ; ) {
    const next = joinStates(state, pass(state));
    if (next === state) return state;
    state = next;
  }
}
