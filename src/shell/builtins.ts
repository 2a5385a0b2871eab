import {
  dropPrefix,
  hole,
  join,
  joinAll,
  literal,
  mayBeMany,
  mayHideOption,
  prefixOf,
  showWord,
  textOf,
  type Word,
  withoutDashes,
} from "../model/word";
import { evaluate } from "./arithmetic";
import { runPlain } from "./command";
import { testArguments } from "./conditions";
import { declareAll, isDeclaration } from "./declarations";
import { changeFolder } from "./folders";
import { afterwards, denyOnly, either, type Outcome, SILENCE, type Site, settled, through } from "./frame";
import { echoed, printed } from "./printing";
import { getopts, mapfile, read, set, shift, unset } from "./setters";
import { deadEnd, joinStates, type State, union } from "./state";
import { assignNamed, onlyFolder } from "./variables";
import { walkText } from "./walk";

type Builtin = (args: readonly Word[], site: Site, name: string) => Outcome;

const succeed: Builtin = (_, { state }) => settled(state, true);
const query: Builtin = (_, { state }) => either(state);
const test: Builtin = (args, site, name) => {
  const truth = testArguments(name === "[" ? args.slice(0, -1) : args, site);
  return settled(site.state, truth);
};
const goTo: Builtin = (args, site, name) => changeFolder(name, args, site);

const BUILTINS: Readonly<Record<string, Builtin>> = {
  ":": succeed,
  true: succeed,
  false: (_, { state }) => settled(state, false),
  test,
  "[": test,
  echo: (args, { state }) => either(state, { text: echoed(args) }),
  printf,
  pwd: (args, { state }) =>
    either(state, { text: join(args.length > 0 ? hole("", "operand") : onlyFolder(state), "\n") }),
  cd: goTo,
  pushd: goTo,
  popd: goTo,
  dirs: query,
  type: query,
  times: query,
  help: query,
  umask: query,
  ulimit: query,
  disown: query,
  unalias: query,
  jobs: (args, site) =>
    args.every((word) => /^(-[lnprs]+|%\w*)$/.test(textOf(word) ?? ""))
      ? either(site.state)
      : lost("jobs -x runs a command", site),
  wait: (args, site) =>
    args.some((word) => /^-\w*p/.test(prefixOf(word)))
      ? lost("wait -p sets a variable", site)
      : either(site.state, SILENCE),
  let: (args, site) => {
    for (const expression of args) evaluate(expression, site);
    return either(site.state, SILENCE);
  },
  set,
  shopt: (args, { state }) => either({ ...state, oddGlobs: state.oddGlobs || args.length > 1 }),
  shift,
  unset,
  read,
  mapfile,
  readarray: mapfile,
  getopts,
  alias,
  trap,
  exit: (args, { state, frame }) => {
    const { process } = frame;
    if (process.traps.length > 0) process.seen = joinStates(process.seen ?? state, state);
    // With two arguments it only complains.
    return either(args.length > 1 || args.some(mayBeMany) ? state : deadEnd(state), SILENCE);
  },
  // Outside a loop or a function these fail and the script goes on.
  return: (_, { state, frame }) => jump(frame.returns, state, frame.call !== undefined),
  break: (_, { state, frame }) => jump(frame.breaks, state, false),
  continue: (_, { state, frame }) => jump(frame.breaks, state, false),
};

/** These run other commands, which then cite them. */
const WRAPPERS: Readonly<Record<string, Builtin>> = {
  eval: evalText,
  command,
  builtin: command,
  exec,
  source,
  ".": source,
};

export function isBuiltin(name: string): boolean {
  return Object.hasOwn(BUILTINS, name) || Object.hasOwn(WRAPPERS, name) || isDeclaration(name);
}

/** Gives nothing if the command is not a builtin that we know. Others, such as `kill`, count as programs. */
export function runBuiltin(argv: readonly Word[], site: Site): Outcome | undefined {
  const name = textOf(argv[0]);
  if (name === undefined || !isBuiltin(name)) return undefined;
  const args = argv.slice(1);
  const follows = WRAPPERS[name] === source;
  const run = site.frame.outside.note(argv, follows ? "foreign" : "plumbing", site);
  const wrapper = WRAPPERS[name];
  if (!wrapper) return BUILTINS[name]?.(args, site, name) ?? declareAll(name, args, site);
  const word = follows ? args[0] : name === "eval" ? args.at(-1) : undefined;
  const frame = through(site.frame, { name: follows ? "source" : name, run, word, follows });
  return wrapper(args, { state: site.state, frame }, name);
}

function lost(reason: string, { state, frame }: Site): Outcome {
  frame.outside.lose(reason, frame);
  return either(state);
}

function jump(targets: State[], state: State, isSure: boolean): Outcome {
  targets.push(state);
  return either(isSure ? deadEnd(state) : state, SILENCE);
}

function printf(args: readonly Word[], site: Site): Outcome {
  const [first = [], second = []] = args;
  const print = (words: readonly Word[]): Word =>
    printed(withoutDashes(words), (length) => site.frame.outside.budget.spendText(length));
  if (mayHideOption(first)) return lost(`\`${showWord(first)}\` may be printf's -v, which can run commands`, site);
  if (!prefixOf(first).startsWith("-v")) return either(site.state, { text: print(args) });
  const isApart = textOf(first) === "-v";
  assignNamed(isApart ? second : dropPrefix(first, 2), [print(args.slice(isApart ? 2 : 1))], site);
  return either(site.state, SILENCE);
}

function evalText(args: readonly Word[], { state, frame }: Site): Outcome {
  return walkText(joinAll(withoutDashes(args), " "), state, frame);
}

function command(args: readonly Word[], site: Site): Outcome {
  const count = args.findIndex((word) => !/^-(-|[pvV]+)$/.test(textOf(word) ?? ""));
  if (count < 0) return either(site.state, SILENCE);
  const onlyLooks = args.slice(0, count).some((word) => /v/i.test(prefixOf(word)));
  return onlyLooks ? either(site.state, { text: join(hole("", "operand"), "\n") }) : runPlain(args.slice(count), site);
}

function exec(args: readonly Word[], site: Site): Outcome {
  let start = 0;
  while (/^-(-|[cla]+)$/.test(textOf(args[start]) ?? "")) start += prefixOf(args[start] ?? []).endsWith("a") ? 2 : 1;
  if (start < args.length) return runPlain(args.slice(start), site);
  return either(site.state);
}

function source(args: readonly Word[], site: Site): Outcome {
  const { state, frame } = site;
  const [path, ...given] = withoutDashes(args);
  if (!path) return either(state);
  frame.outside.read(path, site);
  const returns: State[] = [];
  const inside = { ...state, positional: given.length > 0 ? given : state.positional, dead: false };
  const outcome = frame.outside.include(path, { state: inside, frame: { ...denyOnly(frame), returns } });
  if (!outcome) return either(state);
  const after = returns.reduce(joinStates, afterwards(outcome));
  return either({ ...after, positional: given.length > 0 ? state.positional : after.positional, dead: state.dead });
}

function alias(args: readonly Word[], site: Site): Outcome {
  let { aliases } = site.state;
  for (const word of args) {
    const equals = prefixOf(word).indexOf("=");
    // A global alias of zsh rewrites arguments too.
    if (textOf(word) === undefined ? equals < 0 : /^-\w*[gs]/.test(prefixOf(word)))
      return lost("an alias may rewrite any word", site);
    const name = prefixOf(word).slice(0, equals);
    if (equals > 0) aliases = aliases.with(name, union(aliases.get(name) ?? [], [dropPrefix(word, equals + 1)]));
  }
  return either({ ...site.state, aliases });
}

function trap(args: readonly Word[], { state, frame }: Site): Outcome {
  const [text = literal("-"), ...signals] = withoutDashes(args);
  const onExit = signals.every((signal) => /^(EXIT|0|(SIG)?(INT|TERM|HUP))$/i.test(textOf(signal) ?? ""));
  if (!/^-[lp]*$/.test(textOf(text) ?? "x")) frame.process.traps.push({ text, frame, onExit });
  return either(state);
}
