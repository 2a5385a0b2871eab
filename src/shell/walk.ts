import type { AndOr, CompoundList, ParsedScript, Pipeline, PipelineNode, Statement } from "unbash";
import { LIMITS } from "../model/limits";
import { hole, holesOf, joinAll, textOf, type Word } from "../model/word";
import { evaluateText } from "./arithmetic";
import { walkCase, walkIf } from "./branches";
import { walkCommand } from "./command";
import { testExpression } from "./conditions";
import { checkNotDash } from "./dialects";
import { expandValue } from "./expand";
import {
  afterwards,
  either,
  type Frame,
  inputOf,
  isFollowing,
  type Outcome,
  type Process,
  SILENCE,
  type Stream,
  settled,
  through,
} from "./frame";
import { defineFunction } from "./functions";
import { walkArithmeticFor, walkFor, walkWhile } from "./loops";
import { checkSyntax, excerpt, lineAt, parseSource, type Source, sourceOf } from "./parse";
import { withRedirects } from "./redirects";
import { joinStates, type State } from "./state";
import { assign } from "./variables";

type Node = PipelineNode | AndOr | CompoundList;

/** Walks shell text in the current shell. A hole in it may hold anything, so its known parts are only evidence. */
export function walkText(text: Word, state: State, frame: Frame, place?: Source["place"]): Outcome {
  const source = sourceOf(text, place);
  frame.outside.budget.spendText(source.text.length);
  const doubtful = holesOf(text).find(({ shape }) => shape !== "number");
  if (doubtful)
    frame.outside.lose(`\`${doubtful.source || "…"}\` is run as shell code, and is only known at run time`, frame);
  if (doubtful?.file) frame.outside.include(doubtful.file, { state, frame });
  const script = parseSource(source);
  const isUnreadable = script.errors?.[0] && (doubtful || frame.origin.denyOnly);
  if (isUnreadable || (doubtful && text.length === 1)) return either(state);
  return walkScript(script, state, { ...frame, source });
}

export function walkScript(script: ParsedScript, state: State, frame: Frame): Outcome {
  if (!frame.origin.denyOnly) checkSyntax(script, frame.source);
  return walkList(script.commands, state, frame, true);
}

/** Runs `walk` as a process of its own, and then the traps that it set. */
export function inSubshell(frame: Frame, walk: (frame: Frame) => Outcome): Outcome {
  const process: Process = { traps: [] };
  const outcome = walk({ ...frame, process, breaks: [], returns: [] });
  const last = afterwards(outcome);
  // A trap may set another, which this loop then reaches too.
  for (const { text, frame: setIn, onExit } of process.traps) {
    const states = new Set([last, joinStates(process.seen ?? last, last)]);
    for (const state of states) {
      const alive = { ...state, dead: false };
      const after = afterwards(walkText(text, alive, through(setIn, { name: "trap" })));
      if (!onExit && joinStates(alive, after) !== alive) frame.outside.lose("a trap changes the shell's state", setIn);
    }
  }
  return process.traps.length === 0 && !last.dead ? outcome : { ...outcome, output: undefined };
}

/** The frame for one clause, which effects will cite. */
export function atClause(frame: Frame, node: { readonly pos: number; readonly end: number }): Frame {
  const { source, origin } = frame;
  const script = source.place
    ? { file: source.place.file, line: source.place.line + lineAt(source, node.pos) }
    : origin.script;
  return { ...frame, origin: { clause: excerpt(source, node), via: origin.via, script, denyOnly: origin.denyOnly } };
}

export function walk(node: Node, state: State, outer: Frame): Outcome {
  const { budget } = outer.outside;
  if (!isFollowing(outer)) budget.scriptSteps = 0;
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
      const site = { state, frame: atClause(frame, node) };
      frame.outside.mention(site.frame.origin.clause, frame);
      return withRedirects(node.redirects, site, (inner) => walk(node.command, site.state, inner));
    }
    case "Function":
      return defineFunction({ node, source: frame.source }, state, frame);
    case "TestCommand": {
      const site = { state, frame: atClause(frame, node) };
      if (/>|<|&&|\|\||\n/.test(site.frame.origin.clause)) checkNotDash("`[[`", site.frame);
      const truth = testExpression(node.expression, site);
      return settled(site.state, truth);
    }
    case "ArithmeticCommand": {
      const site = { state, frame: atClause(frame, node) };
      checkNotDash("`((`", site.frame);
      evaluateText(node.body, site);
      return either(site.state, SILENCE);
    }
    case "Coproc": {
      const site = { state, frame: atClause(frame, node) };
      inSubshell({ ...frame, input: inputOf(undefined) }, (inner) => walk(node.body, state, inner));
      assign(textOf(node.name && expandValue(node.name, site)) ?? "COPROC", [hole("coproc", "number", true)], site);
      return either(site.state, SILENCE);
    }
  }
}

/** A generated `./configure` is honest work, so it turns foreign part way rather than pass the time limit. */
function isTooMuchToFollow({ type }: Node, steps: number): boolean {
  return steps > LIMITS.scriptSteps * (type === "Command" || type === "AndOr" || type === "Pipeline" ? 3 : 1);
}

/** bash goes on at the next line. A variable that the skipped part would first have set stays inherited, as PATH is. */
function afterSkippedLine(state: State, process: Process): State {
  const { aborted } = process;
  process.aborted = undefined;
  if (!aborted) return state;
  return joinStates(state, {
    ...aborted,
    variables: aborted.variables.merge(state.variables, (old, set) => old ?? set),
  });
}

function walkList(statements: readonly Statement[], start: State, frame: Frame, isWholeScript = false): Outcome {
  let outcome = settled(start, true);
  const outputs: (Stream | undefined)[] = [];
  const { process, source } = frame;
  let previousEnd: number | undefined;
  for (const { command, background, pos, end } of statements) {
    const startsLine = isWholeScript && process.aborted && source.text.slice(previousEnd ?? pos, pos).includes("\n");
    const state = startsLine ? afterSkippedLine(afterwards(outcome), process) : afterwards(outcome);
    previousEnd = end;
    if (process.traps.length > 0 && !isFollowing(frame)) process.seen = joinStates(process.seen ?? state, state);
    if (background) inSubshell(frame, (inner) => walk(command, state, inner));
    outcome = background ? either(state) : walk(command, state, frame);
    outputs.push(state.dead && !start.dead ? undefined : outcome.output);
  }
  return { ...outcome, output: concatenate(outputs) };
}

function concatenate(outputs: readonly (Stream | undefined)[]): Stream | undefined {
  const audible = outputs.filter((output) => output !== SILENCE);
  if (audible.length <= 1) return audible.length === 0 ? SILENCE : audible[0];
  return { text: joinAll(audible.map((output) => (output && "text" in output ? output.text : hole("")))) };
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
    const isSure = operator === undefined || skips.dead || (operator === "&&" && isFollowing(frame));
    outputs.push(next.output === SILENCE || (isSure && (index === 0 || !runs.dead)) ? next.output : undefined);
  }
  return { ...outcome, output: concatenate(outputs) };
}

function walkPipeline(node: Pipeline, state: State, frame: Frame): Outcome {
  const { commands, operators, prefixes } = node;
  let outcome = settled(state, true);
  if (commands.length === 1 && commands[0]) outcome = walk(commands[0], state, frame);
  else if (commands.length > 1) {
    frame.outside.mention(excerpt(frame.source, node), frame);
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
