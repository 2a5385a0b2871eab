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
} from "../../model/word";
import { joinCheckouts } from "../checkouts";
import { evaluate } from "../expand/arithmetic";
import { assignNamed, onlyFolder } from "../expand/variables";
import { afterwards, denyOnly, either, type Outcome, type Shell, SILENCE, settled, through } from "../frame";
import { deadEnd, joinStates, type State, union } from "../state";
import { testArguments } from "./conditions";
import { declareAll, isDeclaration } from "./declarations";
import { changeFolder } from "./folders";
import { walkText } from "./lists";
import { echoed, printed } from "./printing";
import { mapfile, read } from "./reading";
import { getopts, set, shift, unset } from "./setters";

type Builtin = (args: readonly Word[], shell: Shell, name: string) => Outcome;

const succeed: Builtin = (_, { state }) => settled(state, true);
const query: Builtin = (_, { state }) => either(state);
const test: Builtin = (args, shell, name) => {
  const truth = testArguments(name === "[" ? args.slice(0, -1) : args, shell);
  return settled(shell.state, truth);
};
const goTo: Builtin = (args, shell, name) => changeFolder(name, args, shell);

const BUILTINS: Readonly<Record<string, Builtin>> = {
  ":": succeed,
  true: succeed,
  false: (_, { state }) => settled(state, false),
  test,
  "[": test,
  echo: (args, { state, frame }) => either(state, frame.isHeard ? { text: echoed(args) } : undefined),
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
  ulimit: (args, { state, frame }) => {
    frame.analysis.mayBeStarved ||= args.some((word) => !/^-[a-zA-Z]+$/.test(textOf(word) ?? ""));
    return either(state);
  },
  disown: query,
  unalias: query,
  jobs: (args, shell) =>
    args.every((word) => /^(-[lnprs]+|%\w*)$/.test(textOf(word) ?? ""))
      ? either(shell.state)
      : unknown("jobs -x runs a command", shell),
  wait: (args, shell) =>
    args.some((word) => /^-\w*p/.test(prefixOf(word)))
      ? unknown("wait -p sets a variable", shell)
      : either(shell.state, SILENCE),
  let: (args, shell) => {
    for (const expression of args) evaluate(expression, shell);
    return either(shell.state, SILENCE);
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
    if (!state.dead) process.exits = joinCheckouts(process.exits, state.checkouts);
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

function isBuiltin(name: string): boolean {
  return Object.hasOwn(BUILTINS, name) || Object.hasOwn(WRAPPERS, name) || isDeclaration(name);
}

/** Runs a builtin or a program, as `command` does. */
export function runBuiltinOrProgram(argv: readonly Word[], shell: Shell): Outcome {
  const builtin = runBuiltin(argv, shell);
  if (builtin) return builtin;
  const name = argv[0] ?? [];
  const args = argv.slice(1);
  // To zsh, `=git` is the path of git.
  const program =
    shell.frame.dialect === "zsh" && /^=\w/.test(textOf(name) ?? "") ? literal((textOf(name) ?? "").slice(1)) : name;
  const outcome = shell.frame.programs.start([program, ...args], shell);
  // `$SUDO git push` with an empty variable.
  if (name.length === 1 && mayBeMany(name) && args.length > 0) {
    runBuiltinOrProgram(args, { state: shell.state, frame: denyOnly(shell.frame) });
  }
  return outcome;
}

/** Gives nothing if the command is not a builtin that we know. Others, such as `kill`, count as programs. */
function runBuiltin(argv: readonly Word[], shell: Shell): Outcome | undefined {
  const name = textOf(argv[0]);
  if (name === undefined || !isBuiltin(name)) return undefined;
  const args = argv.slice(1);
  const follows = WRAPPERS[name] === source;
  const run = shell.frame.analysis.addCommand(argv, follows ? "foreign" : "plumbing", shell);
  const wrapper = WRAPPERS[name];
  if (!wrapper) return BUILTINS[name]?.(args, shell, name) ?? declareAll(name, args, shell);
  const word = follows ? args[0] : name === "eval" ? args.at(-1) : undefined;
  const frame = through(shell.frame, { name: follows ? "source" : name, run, word, follows });
  return wrapper(args, { state: shell.state, frame }, name);
}

function unknown(reason: string, { state, frame }: Shell): Outcome {
  frame.analysis.addUnknown(reason, frame);
  return either(state);
}

function jump(targets: State[], state: State, isSure: boolean): Outcome {
  targets.push(state);
  return either(isSure ? deadEnd(state) : state, SILENCE);
}

function printf(args: readonly Word[], shell: Shell): Outcome {
  const [first = [], second = []] = args;
  const print = (words: readonly Word[]): Word =>
    printed(withoutDashes(words), (length) => shell.frame.analysis.budget.spendText(length));
  if (mayHideOption(first)) return unknown(`\`${showWord(first)}\` may be printf's -v, which can run commands`, shell);
  if (!prefixOf(first).startsWith("-v")) return either(shell.state, { text: print(args) });
  const isApart = textOf(first) === "-v";
  assignNamed(isApart ? second : dropPrefix(first, 2), [print(args.slice(isApart ? 2 : 1))], shell);
  return either(shell.state, SILENCE);
}

function evalText(args: readonly Word[], { state, frame }: Shell): Outcome {
  return walkText(joinAll(withoutDashes(args), " "), state, frame);
}

function command(args: readonly Word[], shell: Shell): Outcome {
  const count = args.findIndex((word) => !/^-(-|[pvV]+)$/.test(textOf(word) ?? ""));
  if (count < 0) return either(shell.state, SILENCE);
  const onlyLooks = args.slice(0, count).some((word) => /v/i.test(prefixOf(word)));
  return onlyLooks
    ? either(shell.state, { text: join(hole("", "operand"), "\n") })
    : runBuiltinOrProgram(args.slice(count), shell);
}

function exec(args: readonly Word[], shell: Shell): Outcome {
  let start = 0;
  while (/^-(-|[cla]+)$/.test(textOf(args[start]) ?? "")) start += prefixOf(args[start] ?? []).endsWith("a") ? 2 : 1;
  if (start < args.length) return runBuiltinOrProgram(args.slice(start), shell);
  return either(shell.state);
}

function source(args: readonly Word[], shell: Shell): Outcome {
  const { state, frame } = shell;
  const [path, ...given] = withoutDashes(args);
  if (!path) return either(state);
  frame.analysis.read(path, shell);
  const returns: State[] = [];
  const inside = { ...state, positional: given.length > 0 ? given : state.positional, dead: false };
  const outcome = frame.programs.include(path, { state: inside, frame: { ...denyOnly(frame), returns } });
  if (!outcome) return either(state);
  const after = returns.reduce(joinStates, afterwards(outcome));
  return either({ ...after, positional: given.length > 0 ? state.positional : after.positional, dead: state.dead });
}

function alias(args: readonly Word[], shell: Shell): Outcome {
  let { aliases } = shell.state;
  for (const word of args) {
    const equals = prefixOf(word).indexOf("=");
    // A global alias of zsh rewrites arguments too.
    if (textOf(word) === undefined ? equals < 0 : /^-\w*[gs]/.test(prefixOf(word)))
      return unknown("an alias may rewrite any word", shell);
    const name = prefixOf(word).slice(0, equals);
    if (equals > 0) aliases = aliases.with(name, union(aliases.get(name) ?? [], [dropPrefix(word, equals + 1)]));
  }
  return either({ ...shell.state, aliases });
}

function trap(args: readonly Word[], { state, frame }: Shell): Outcome {
  const [text = literal("-"), ...signals] = withoutDashes(args);
  const onExit = signals.every((signal) => /^(EXIT|0|(SIG)?(INT|TERM|HUP))$/i.test(textOf(signal) ?? ""));
  if (!/^-[lp]*$/.test(textOf(text) ?? "x")) frame.process.traps.push({ text, frame, onExit });
  return either(state);
}
