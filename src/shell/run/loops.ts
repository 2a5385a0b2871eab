import type { ArithmeticFor, CompoundList, For, Select, While } from "unbash";
import { hole, mayBeMany, type Word } from "../../model/word";
import { evaluateText } from "../expand/arithmetic";
import { expandWords } from "../expand/fields";
import { assign } from "../expand/variables";
import { afterwards, denyOnly, either, type Frame, type Outcome, type Shell, type Stream } from "../frame";
import { covers, joinStates, type State } from "../state";
import { anyOf, oneOf } from "../words/values";
import { atClause } from "./lists";
import { someOutputs } from "./outputs";

/** One loop while it is walked. */
class Loop {
  private readonly firstBreak: number;
  readonly outputs: (Stream | undefined)[] = [];

  constructor(
    private readonly body: CompoundList,
    private readonly frame: Frame,
  ) {
    this.firstBreak = frame.breaks.length;
    // No pass knows how much input the earlier ones left.
    frame.input.taken = true;
  }

  /** Walks the body once, and gives the state in which the pass may end. */
  pass(state: State, frame = this.frame): State {
    const outcome = frame.interpreter.walk(this.body, state, frame);
    this.outputs.push(outcome.output);
    // `break 2` leaves this loop too, so the states stay listed for the loops outside, folded into one.
    const broken = frame.breaks.splice(this.firstBreak);
    if (broken.length > 0) frame.breaks.push(broken.reduce(joinStates));
    return broken.reduce(joinStates, afterwards(outcome));
  }

  /** Repeats a pass until the state stops changing. Each join turns changed values into holes, so few passes do. */
  repeat(start: State, pass: (state: State) => State): State {
    for (let state = start; ; ) {
      const after = pass(state);
      const next = joinStates(state, after);
      if (next === state) return next;
      if (covers(state, after)) {
        // Only guesses changed, as they may for ever. One more pass shows what the first left for the second.
        if (state === start) this.frame.analysis.budget.guessing(() => pass(next));
        return next;
      }
      state = next;
    }
  }

  end(state: State): Outcome {
    return either(this.frame.breaks.slice(this.firstBreak).reduce(joinStates, state), someOutputs(this.outputs));
  }
}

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
  const items = (fits ? words : [anyOf(words, `$${name}`)]).map((item) => oneOf(item, `$${name}`));
  const frame = { ...shell.frame, unrolling: Math.floor(outer.unrolling / Math.max(items.length, 1)) };
  const loop = new Loop(node.body, frame);
  const pass = (item: Word, before: State, passFrame = frame): State => {
    const entry: Shell = { state: before, frame: passFrame };
    assign(name, [item], entry);
    return loop.pass(entry.state, passFrame);
  };
  for (const item of inZsh?.slice(0, outer.unrolling) ?? [])
    pass(oneOf(item, `$${name}`), shell.state, denyOnly(frame));
  // A glob that matches nothing today gives no items, but the body is still what the call asks for.
  if (items.length === 0) return loop.end(joinStates(shell.state, pass(hole(`$${name}`, "operand"), shell.state)));
  if (fits && node.type === "For" && !words.some(mayBeMany)) {
    return loop.end(items.reduce((before, item) => pass(item, before), shell.state));
  }
  return loop.end(
    loop.repeat(shell.state, (before) => items.reduce((all, item) => joinStates(all, pass(item, before)), before)),
  );
}

export function walkWhile({ kind, clause, body }: While, state: State, frame: Frame): Outcome {
  const loop = new Loop(body, frame);
  let left: State | undefined;
  loop.repeat(state, (before) => {
    const { ok, failed, output } = frame.interpreter.walk(clause, before, frame);
    const [stays, leaves] = kind === "while" ? [ok, failed] : [failed, ok];
    left = joinStates(left ?? leaves, leaves);
    loop.outputs.push(output);
    return loop.pass(stays);
  });
  return loop.end(left ?? state);
}

const COUNTER = /^\s*(\w+)\s*=\s*(\d+)\s*;\s*\1\s*<(=?)\s*(\d+)\s*;\s*(?:\1\+\+|\+\+\1|\1\s*\+=\s*1)\s*$/;

export function walkArithmeticFor(node: ArithmeticFor, state: State, outer: Frame): Outcome {
  const { text } = outer.source;
  const header = { pos: text.indexOf("((", node.pos) + 2, end: text.lastIndexOf("))", node.body.pos) };
  const [start = "", ...rest] = text.slice(header.pos, header.end).split(";");
  const frame = atClause(outer, header);
  const loop = new Loop(node.body, frame);
  const [, name, from, orEqual, to] = COUNTER.exec(text.slice(header.pos, header.end)) ?? [];
  const length = Number(to) - Number(from) + (orEqual ? 1 : 0);
  const guesses = frame.analysis.budget.sequence(length, (index) => String(Number(from) + index));
  const counter: Word = [{ source: `$${name}`, shape: "number", many: false, guesses }];
  const evaluated = (expression: string, before: State): State => {
    const shell = { state: before, frame };
    evaluateText(expression, shell);
    if (name !== undefined) assign(name, [counter], shell);
    return shell.state;
  };
  return loop.end(loop.repeat(evaluated(start, state), (before) => loop.pass(evaluated(rest.join(";"), before))));
}
