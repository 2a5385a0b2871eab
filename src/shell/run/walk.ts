import type { AndOr, Pipeline } from "unbash";
import { LIMITS } from "../../model/limits";
import { hole, textOf } from "../../model/word";
import { checkNotDash } from "../dialects";
import { evaluate, evaluateText } from "../expand/arithmetic";
import { expandValue, segmentsOf } from "../expand/segments";
import { assign } from "../expand/variables";
import type { Interpreter, Node } from "../frame";
import {
  afterwards,
  either,
  type Frame,
  inputOf,
  isInScript,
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
import { atClause, concatenate, inSubshell, walkList, walkScript } from "./lists";
import { walkArithmeticFor, walkFor, walkWhile } from "./loops";
import { withRedirects } from "./redirects";

export const INTERPRETER: Interpreter = {
  walk,
  substitute: (script, state, frame) => inSubshell(frame, (inner) => walkScript(script, state, inner)).output,
  expand: segmentsOf,
  evaluate,
};

function walk(node: Node, state: State, outer: Frame): Outcome {
  const { budget } = outer.analysis;
  if (!isInScript(outer)) budget.scriptSteps = 0;
  // What a script never reaches is no evidence against the call that runs it.
  else if (state.dead) return either(state, SILENCE);
  else if (isTooMuchToFollow(node, ++budget.scriptSteps)) return either(state);
  budget.step();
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
      return either(state, inSubshell(frame, (inner) => walk(node.body, state, inner)).output);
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
      inSubshell({ ...frame, input: inputOf(undefined) }, (inner) => walk(node.body, state, inner));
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
  for (const [index, command] of commands.entries()) {
    const operator = operators[index - 1];
    const [runs, skips] = operator === "||" ? [outcome.failed, outcome.ok] : [outcome.ok, outcome.failed];
    const next = walk(command, runs, frame);
    if (operator === undefined) outcome = next;
    else if (operator === "&&") outcome = { ...next, failed: joinStates(skips, next.failed) };
    else outcome = { ...next, ok: joinStates(skips, next.ok) };
    // Scripts find their own folder by `$(cd "$(dirname "$0")" && pwd)`, which we take to succeed.
    const isSure = operator === undefined || skips.dead || (operator === "&&" && isInScript(frame));
    outputs.push(next.output === SILENCE || (isSure && (index === 0 || !runs.dead)) ? next.output : undefined);
  }
  return { ...outcome, output: concatenate(outputs) };
}

function walkPipeline(node: Pipeline, state: State, frame: Frame): Outcome {
  const { commands, operators, prefixes } = node;
  let outcome = settled(state, true);
  if (commands.length === 1 && commands[0]) outcome = walk(commands[0], state, frame);
  else if (commands.length > 1) {
    frame.analysis.addText(excerpt(frame.source, node), frame);
    for (const [index, command] of commands.entries()) {
      const input = index === 0 ? frame.input : inputOf(operators[index - 1] === "|&" ? undefined : outcome.output);
      outcome = inSubshell({ ...frame, input }, (inner) => walk(command, state, inner));
    }
    // zsh, and bash with `lastpipe`, run the last stage in the shell itself.
    outcome = either(
      frame.dialect === "zsh" || state.oddGlobs ? joinStates(state, afterwards(outcome)) : state,
      outcome.output,
    );
  }
  const isNegated = prefixes.filter(({ type }) => type === "Negation").length % 2 === 1;
  return isNegated ? { ok: outcome.failed, failed: outcome.ok, output: outcome.output } : outcome;
}
