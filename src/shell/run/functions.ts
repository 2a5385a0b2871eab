import { literal, type Word } from "../../model/word";
import { checkNotDash } from "../dialects";
import { dropLocals } from "../expand/variables";
import { denyOnly, either, type Frame, isInScript, type Outcome, type Shell, settled, through } from "../frame";
import { type Definition, joinStates, type State } from "../state";
import { someOutputs } from "./outputs";

const SPECIAL_BUILTINS =
  /^([.:]|break|continue|eval|exec|exit|export|readonly|return|set|shift|source|times|trap|unset)$/;

/** The shell calls these by itself. */
const HOOK_FUNCTIONS = /^(command_not_found_handler?|chpwd|zshexit|TRAP[A-Z]+)$/;

export function defineFunction(definition: Definition, state: State, frame: Frame): Outcome {
  const name = definition.node.name.value;
  if (HOOK_FUNCTIONS.test(name)) frame.process.traps.push({ text: literal(`${name} "$_"`), frame, onExit: false });
  if (frame.source.text.startsWith("function", definition.node.pos)) checkNotDash("`function`", frame);
  // bash refuses a quoted name, and in POSIX mode finds its special builtins first.
  const mayFail = !/^[\w:.@+-]+$/.test(definition.node.name.text) || SPECIAL_BUILTINS.test(name);
  const meanings = mayFail ? [definition, ...(state.functions.get(name) ?? [undefined])] : [definition];
  return settled({ ...state, functions: state.functions.with(name, meanings) }, mayFail ? undefined : true);
}

export function callFunction({ node, source }: Definition, argv: readonly Word[], shell: Shell): Outcome {
  const { state } = shell;
  const name = `${node.name.value}()`;
  const isFromScript = source.place !== undefined;
  if ((isFromScript || isInScript(shell.frame)) && shell.frame.active.includes(name)) return either(state);
  // A sourced file is followed for deny rules only, so calling one of its functions needs a grant.
  const run = shell.frame.analysis.addCommand(argv, isFromScript ? "foreign" : "plumbing", shell);
  const outer = through(shell.frame, { name, run, word: argv[0], follows: isFromScript });
  const scope = { depth: outer.depth, locals: new Set<string>() };
  const returns: State[] = [];
  const frame = {
    ...(isFromScript ? denyOnly(outer) : outer),
    source,
    call: scope,
    returns,
    active: [...outer.active, name],
  };
  const outcome = frame.interpreter.walk(node.body, { ...state, positional: argv.slice(1) }, frame);
  const leave = (end: State): State => {
    const returned = returns.reduce(joinStates, end);
    return { ...dropLocals(returned, scope.locals, scope.depth), positional: state.positional };
  };
  return {
    ok: leave(outcome.ok),
    failed: leave(outcome.failed),
    output: returns.length === 0 ? outcome.output : someOutputs([outcome.output, undefined]),
  };
}
