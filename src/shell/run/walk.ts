import type { AndOr, Pipeline } from "unbash";
import { LIMITS } from "../../model/limits";
import { hole, textOf } from "../../model/word";
import { checkNotDash } from "../dialects";
import { evaluate, evaluateText } from "../expand/arithmetic";
import { expandValue, segmentsOf } from "../expand/segments";
import { assign } from "../expand/variables";
import {
  afterwards,
  either,
  type Frame,
  type Interpreter,
  inputOf,
  isInScript,
  type Node,
  type Outcome,
  SILENCE,
  type Stream,
  settled,
} from "../frame";
import { joinStates, type State } from "../state";
import { excerpt } from "../words/parse";
import { walkCase, walkIf } from "./branches";
import { walkCommand } from "./command";
import { testExpression } from "./conditions";
import { defineFunction } from "./functions";
import { atClause, inSubshell, walkInBackground, walkList, walkScript } from "./lists";
import { walkArithmeticFor, walkFor, walkWhile } from "./loops";
import { concatenate, someOutputs } from "./outputs";
import { withRedirects } from "./redirects";

export const INTERPRETER: Interpreter = {
  walk,
  substitute: (script, state, frame) => inSubshell({ state, frame }, (inner) => walkScript(script, state, inner)),
  expand: segmentsOf,
  evaluate,
};

/** The nodes that count as a command. Every other one holds some of these. */
const COUNTED: ReadonlySet<Node["type"]> = new Set(["Command", "TestCommand", "ArithmeticCommand", "Function", "Case"]);

function walk(node: Node, state: State, outer: Frame): Outcome {
  const { budget } = outer.analysis;
  if (!isInScript(outer)) budget.scriptSteps = 0;
  // What a script never reaches is no evidence against the call that runs it.
  else if (state.dead) return either(state, SILENCE);
  else if (isTooMuchToFollow(node, ++budget.scriptSteps)) return either(state);
  if (COUNTED.has(node.type)) budget.step();
  if (node.type === "Command") return walkCommand(node, state, atClause(outer, node));
  if (node.type === "CompoundList") return walkList(node.commands, state, outer);
  const frame = { ...outer, depth: budget.nest(outer.depth) };
  switch (node.type) {
    case "AndOr":
      return walkAndOr(node, state, frame);
    case "Pipeline":
      return walkPipeline(node, state, frame);
    case "BraceGroup":
      return walk(node.body, state, frame);
    case "Subshell":
      return inSubshell({ state, frame }, (inner) => walk(node.body, state, inner));
    case "If":
      return walkIf(node, state, frame);
    case "Case":
      return walkCase(node, { state, frame: atClause(frame, node.word) });
    case "For":
    case "Select":
      return walkFor(node, state, frame);
    case "While":
      return walkWhile(node, state, frame);
    case "ArithmeticFor":
      return walkArithmeticFor(node, state, frame);
    case "Redirected": {
      const shell = { state, frame: atClause(frame, node) };
      frame.analysis.addText(shell.frame.origin.clause, frame);
      return withRedirects(node.redirects, shell, (inner) => walk(node.command, shell.state, inner));
    }
    case "Function":
      return defineFunction({ node, source: frame.source }, state, frame);
    case "TestCommand": {
      const shell = { state, frame: atClause(frame, node) };
      if (/>|<|&&|\|\||\n/.test(shell.frame.origin.clause)) checkNotDash("`[[`", shell.frame);
      const truth = testExpression(node.expression, shell);
      return settled(shell.state, truth);
    }
    case "ArithmeticCommand": {
      const shell = { state, frame: atClause(frame, node) };
      checkNotDash("`((`", shell.frame);
      evaluateText(node.body, shell);
      return either(shell.state, SILENCE);
    }
    case "Coproc": {
      const shell = { state, frame: atClause(frame, node) };
      shell.state = walkInBackground(node.body, { state, frame: { ...frame, input: inputOf(undefined) } }).ok;
      assign(textOf(node.name && expandValue(node.name, shell)) ?? "COPROC", [hole("coproc", "number", true)], shell);
      return either(shell.state, SILENCE);
    }
  }
}

/** A huge script, such as a generated `./configure`, is followed only part way, so that no limit refuses it. */
function isTooMuchToFollow({ type }: Node, steps: number): boolean {
  return steps > LIMITS.scriptSteps * (type === "Command" || type === "AndOr" || type === "Pipeline" ? 3 : 1);
}

function walkAndOr({ commands, operators }: AndOr, state: State, frame: Frame): Outcome {
  let outcome = either(state);
  const outputs: (Stream | undefined)[] = [];
  let isCertain = true;
  for (const [index, command] of commands.entries()) {
    const operator = operators[index - 1];
    const [runs, skips] = operator === "||" ? [outcome.failed, outcome.ok] : [outcome.ok, outcome.failed];
    const next = walk(command, runs, frame);
    if (operator === undefined) outcome = next;
    else if (operator === "&&") outcome = { ...next, failed: joinStates(skips, next.failed) };
    else outcome = { ...next, ok: joinStates(skips, next.ok) };
    // Scripts find their own folder by `$(cd "$(dirname "$0")" && pwd)`, which we take to succeed.
    const isSure = operator === undefined || skips.dead || (operator === "&&" && isInScript(frame));
    if (next.output === SILENCE) continue;
    outputs.push(index > 0 && runs.dead ? undefined : next.output);
    isCertain &&= isSure;
  }
  return { ...outcome, output: isCertain ? concatenate(outputs) : someOutputs(outputs) };
}

function walkPipeline(node: Pipeline, state: State, frame: Frame): Outcome {
  const { commands, prefixes } = node;
  const [first] = commands;
  const outcome =
    commands.length > 1 ? walkStages(node, state, frame) : first ? walk(first, state, frame) : settled(state, true);
  const isNegated = prefixes.filter(({ type }) => type === "Negation").length % 2 === 1;
  return isNegated ? { ok: outcome.failed, failed: outcome.ok, output: outcome.output } : outcome;
}

function walkStages(node: Pipeline, start: State, frame: Frame): Outcome {
  frame.analysis.addText(excerpt(frame.source, node), frame);
  let state = start;
  let output: Stream | undefined;
  let inLastStage = start;
  for (const [index, command] of node.commands.entries()) {
    const input = index === 0 ? frame.input : inputOf(node.operators[index - 1] === "|&" ? undefined : output, true);
    const stage = inSubshell(
      { state, frame: { ...frame, input, isHeard: frame.isHeard || index < node.commands.length - 1 } },
      (inner) => {
        const outcome = walk(command, state, inner);
        inLastStage = afterwards(outcome);
        return outcome;
      },
    );
    state = joinStates(state, afterwards(stage));
    output = stage.output;
  }
  // zsh, and bash with `lastpipe`, run the last stage in the shell itself.
  return either(frame.dialect === "zsh" || state.oddGlobs ? joinStates(state, inLastStage) : state, output);
}
