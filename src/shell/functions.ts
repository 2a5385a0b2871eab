import { literal, type Word } from "../model/word";
import { checkNotDash } from "./dialects";
import { denyOnly, either, type Frame, isFollowing, type Outcome, type Site, settled, through } from "./frame";
import { type Definition, joinStates, type State } from "./state";
import { dropLocals } from "./variables";
import { walk } from "./walk";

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

export function callFunction({ node, source }: Definition, argv: readonly Word[], site: Site): Outcome {
  const { state } = site;
  const name = `${node.name.value}()`;
  const isFromScript = source.place !== undefined;
  if ((isFromScript || isFollowing(site.frame)) && site.frame.active.includes(name)) return either(state);
  // A sourced file is followed for deny rules only, so its functions need a grant as its programs would.
  const run = site.frame.outside.note(argv, isFromScript ? "foreign" : "plumbing", site);
  const outer = through(site.frame, { name, run, word: argv[0], follows: isFromScript });
  const scope = { depth: outer.depth, locals: new Set<string>() };
  const returns: State[] = [];
  const frame = {
    ...(isFromScript ? denyOnly(outer) : outer),
    source,
    call: scope,
    returns,
    active: [...outer.active, name],
  };
  const outcome = walk(node.body, { ...state, positional: argv.slice(1) }, frame);
  const leave = (end: State): State => {
    const returned = returns.reduce(joinStates, end);
    return { ...dropLocals(returned, scope.locals, scope.depth), positional: state.positional };
  };
  return {
    ok: leave(outcome.ok),
    failed: leave(outcome.failed),
    output: returns.length === 0 ? outcome.output : undefined,
  };
}
