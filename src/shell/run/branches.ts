import type { Case, CompoundList, If } from "unbash";
import { textOf } from "../../model/word";
import { expandValue, segmentsOf } from "../expand/segments";
import {
  afterwards,
  type Frame,
  joinOutcomes,
  type Outcome,
  type Shell,
  SILENCE,
  type Stream,
  settled,
} from "../frame";
import { deadEnd, joinStates, type State } from "../state";
import { patternOf, surelyMatches } from "../words/pattern";
import { someOutputs } from "./outputs";

export function walkIf(node: If, state: State, frame: Frame): Outcome {
  const branches: Outcome[] = [];
  const outputs: (Stream | undefined)[] = [];
  let rest = state;
  for (const { clause, then } of [node, ...node.elif]) {
    const condition = frame.interpreter.walk(clause, rest, frame);
    branches.push(walkBranch(then, condition.ok, frame));
    outputs.push(condition.output);
    rest = condition.failed;
  }
  branches.push(node.else ? walkBranch(node.else, rest, frame) : settled(rest, true));
  return joinBranches(branches, outputs);
}

export function walkCase({ word, items }: Case, shell: Shell): Outcome {
  const subject = textOf(expandValue(word, shell));
  const branches: Outcome[] = [];
  let fallenThrough: State | undefined;
  let isDecided = false;
  const testsOn = items.some(({ terminator }) => terminator === ";;&");
  for (const { pattern, body, terminator } of items) {
    const matches = pattern.map((node) => {
      const text = patternOf(segmentsOf(node, shell));
      if (text === "*") return true;
      return shell.state.oddGlobs ? undefined : surelyMatches(text, subject);
    });
    const mayMatch = !isDecided && matches.some((match) => match !== false);
    const entry: State | undefined = mayMatch ? joinStates(shell.state, fallenThrough ?? shell.state) : fallenThrough;
    const outcome: Outcome | undefined = entry && shell.frame.interpreter.walk(body, entry, shell.frame);
    if (outcome) branches.push(outcome);
    fallenThrough = terminator === ";&" && outcome ? afterwards(outcome) : undefined;
    if (terminator === ";;&" && outcome) shell.state = joinStates(shell.state, afterwards(outcome));
    isDecided ||= matches.includes(true) && !testsOn;
  }
  branches.push(settled(isDecided ? deadEnd(shell.state) : shell.state, true));
  return joinBranches(branches, []);
}

/** What a branch prints is no guess at the output if the branch is never taken. */
function walkBranch(body: CompoundList, state: State, frame: Frame): Outcome {
  const outcome = frame.interpreter.walk(body, state, frame);
  return state.dead && outcome.output !== SILENCE ? { ...outcome, output: undefined } : outcome;
}

function joinBranches(branches: readonly Outcome[], before: readonly (Stream | undefined)[]): Outcome {
  return {
    ...branches.reduce(joinOutcomes),
    output: someOutputs([...before, ...branches.map(({ output }) => output)]),
  };
}
