import type { Case, If } from "unbash";
import { textOf } from "../model/word";
import { expandValue, segmentsOf } from "./expand";
import { afterwards, type Frame, joinOutcomes, type Outcome, type Site, settled } from "./frame";
import { patternOf, surelyMatches } from "./pattern";
import { deadEnd, joinStates, type State } from "./state";
import { walk } from "./walk";

export function walkIf(node: If, state: State, frame: Frame): Outcome {
  const branches: Outcome[] = [];
  let rest = state;
  for (const { clause, then } of [node, ...node.elif]) {
    const condition = walk(clause, rest, frame);
    branches.push(walk(then, condition.ok, frame));
    rest = condition.failed;
  }
  branches.push(node.else ? walk(node.else, rest, frame) : settled(rest, true));
  return { ...branches.reduce(joinOutcomes), output: undefined };
}

export function walkCase({ word, items }: Case, site: Site): Outcome {
  const subject = textOf(expandValue(word, site));
  const branches: Outcome[] = [];
  let fallenThrough: State | undefined;
  let isDecided = false;
  const testsOn = items.some(({ terminator }) => terminator === ";;&");
  for (const { pattern, body, terminator } of items) {
    const matches = pattern.map((node) => {
      const text = patternOf(segmentsOf(node, site));
      if (text === "*") return true;
      return site.state.oddGlobs ? undefined : surelyMatches(text, subject);
    });
    const mayMatch = !isDecided && matches.some((match) => match !== false);
    const entry: State | undefined = mayMatch ? joinStates(site.state, fallenThrough ?? site.state) : fallenThrough;
    const outcome: Outcome | undefined = entry && walk(body, entry, site.frame);
    if (outcome) branches.push(outcome);
    fallenThrough = terminator === ";&" && outcome ? afterwards(outcome) : undefined;
    if (terminator === ";;&" && outcome) site.state = joinStates(site.state, afterwards(outcome));
    isDecided ||= matches.includes(true) && !testsOn;
  }
  branches.push(settled(isDecided ? deadEnd(site.state) : site.state, true));
  return { ...branches.reduce(joinOutcomes), output: undefined };
}
