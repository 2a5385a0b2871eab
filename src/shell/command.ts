import type { Assignment, Command, Word as WordNode } from "unbash";
import { hole, join, literal, mayBeMany, textOf, type Word } from "../model/word";
import { evaluateText } from "./arithmetic";
import { runBuiltin } from "./builtins";
import { declare, isDeclaration } from "./declarations";
import { checkNotDash, hasWordsAfterBothStreams } from "./dialects";
import { expandValue } from "./expand";
import { expandWords } from "./fields";
import {
  afterwards,
  denyOnly,
  either,
  type Frame,
  inputOf,
  isFollowing,
  joinOutcomes,
  type Outcome,
  SILENCE,
  type Site,
  settled,
  take,
  through,
} from "./frame";
import { guessesAt } from "./guesses";
import { syntaxFault } from "./parse";
import { withRedirects } from "./redirects";
import { type Definition, joinStates, type State } from "./state";
import { append, assign, dropLocals, lookUp, markExported } from "./variables";
import { walk, walkText } from "./walk";

/** Walks a simple command: its expansions, redirections and assignments, and then whatever its name means. */
export function walkCommand(node: Command, state: State, frame: Frame): Outcome {
  const site: Site = { state, frame };
  const assignments = node.prefix.filter((item) => item.type === "Assignment");
  if (!node.name) {
    const { steps } = frame.outside.budget;
    for (const assignment of assignments) applyAssignment(assignment, site);
    // An assignment fails only if a command in it does.
    const succeeds = frame.outside.budget.steps === steps || undefined;
    return withRedirects(node.redirects, site, (inner) => ({
      ...settled(site.state, succeeds),
      // `$(<file)` is the file's text.
      output: inner.input === frame.input ? SILENCE : take(inner.input),
    }));
  }
  const { name, args } = node;
  // The parser takes `echo (` for the start of a function, and then forgets the bracket.
  if (/^[ \t]*\(/.test(frame.source.text.slice(name.end, name.end + 16)) && !frame.origin.denyOnly) {
    throw syntaxFault(`unexpected \`(\` after \`${name.text.slice(0, 40)}\``);
  }
  if (isDeclaration(name.text) && !state.functions.get(name.text)) {
    return withRedirects(node.redirects, site, (inner) =>
      withTemporary(assignments, { state: site.state, frame: inner }, false, (ready) =>
        declare(name.text, args, ready),
      ),
    );
  }
  if (frame.dialect === "sh" && hasWordsAfterBothStreams(node)) checkNotDash("`&>`", frame);
  const words = args.map((arg): WordNode => (arg.type === "Word" ? arg : assignmentAsWord(arg, site)));
  const { words: argv, inZsh } = expandWords([name, ...words], site);
  // `exec <file` changes what every later command reads.
  if (argv.length === 1 && textOf(argv[0]) === "exec") take(frame.input);
  return withRedirects(node.redirects, site, (inner) =>
    withTemporary(assignments, { state: site.state, frame: inner }, argv.length === 0, (ready) => {
      const { taken } = inner.input;
      const outcome = dispatch(argv, { ...ready });
      for (const guess of inner.origin.denyOnly ? [] : guessesAt(argv)) {
        dispatch(guess, {
          state: ready.state,
          frame: { ...denyOnly(inner), input: inputOf(undefined), breaks: [], returns: [] },
        });
      }
      if (!inZsh) return outcome;
      // zsh's reading of `cmd='git status'; $cmd` finds no such program, so only what it then does needs a grant.
      const input = { stream: inner.input.stream, taken };
      const other = dispatch(inZsh, { state: ready.state, frame: { ...inner, input, isSecondReading: true } });
      return { ...joinOutcomes(outcome, other), output: textOf(argv[0]) === "echo" ? outcome.output : undefined };
    }),
  );
}

function assignmentAsWord(assignment: Assignment, site: Site): WordNode {
  const { text, pos, end, value, name } = assignment;
  if (value.type === "ArrayValue" || assignment.index) {
    applyAssignment(assignment, { ...site });
    return { type: "Word", text: name, value: name, pos, end };
  }
  const head = `${name}${assignment.append ? "+" : ""}=`;
  const plain = { type: "Literal", pos, end, text: value.text, value: value.value } as const;
  const parts = [{ ...plain, text: head, value: head }, ...(value.parts ?? [plain])];
  return { type: "Word", text, value: head + value.value, pos, end, parts };
}

/** Expands an assignment's value, and gives the step that stores it. */
export function prepareAssignment(
  { name, value, index, append: adds }: Assignment,
  site: Site,
  isArgument = false,
): () => void {
  const unknownElements = [hole(`$${name}`, "any", true)];
  if (index) evaluateText(index.text, site);
  if (value.type === "Word") {
    const word = expandValue(value, site);
    // As an argument, `x={a,b}` is two assignments.
    const hasBraces = isArgument && value.parts?.some(({ type }) => type === "BraceExpansion");
    if (index || hasBraces) return () => assign(name, unknownElements, site);
    return () => (adds ? append(name, word, site) : assign(name, [word, ...lookUp(name, site).slice(1)], site));
  }
  const keys = value.elements.map(({ text }) => /^\[(.*)\]\+?=/s.exec(text)?.[1]).filter((key) => key !== undefined);
  for (const key of keys) evaluateText(key, site);
  const { words } = expandWords(value.elements, site);
  return () => assign(name, keys.length > 0 ? unknownElements : [...(adds ? lookUp(name, site) : []), ...words], site);
}

function applyAssignment(assignment: Assignment, site: Site): void {
  prepareAssignment(assignment, site)();
}

/** `X=1 cmd` exports X to that command alone. If the command expands to nothing, X stays. */
function withTemporary(
  assignments: readonly Assignment[],
  site: Site,
  stays: boolean,
  run: (site: Site) => Outcome,
): Outcome {
  if (assignments.length === 0) return run(site);
  const before = site.state;
  for (const assignment of assignments) {
    applyAssignment(assignment, site);
    if (!stays) markExported(assignment.name, site);
  }
  const during = site.state;
  const outcome = run(site);
  if (stays) return outcome;
  const restore = (state: State): State => {
    if (state === during) return before;
    let { variables, exported } = state;
    for (const { name } of assignments) {
      if (variables.get(name) !== during.variables.get(name)) continue;
      variables = variables.with(name, before.variables.get(name));
      if (!before.exported.includes(name)) exported = exported.filter((other) => other !== name);
    }
    return { ...state, variables, exported };
  };
  return { ok: restore(outcome.ok), failed: restore(outcome.failed), output: outcome.output };
}

/** Runs each thing that the command's name may mean: an alias, a function, a builtin or a program. */
function dispatch(argv: readonly Word[], site: Site): Outcome {
  const { state, frame } = site;
  if (argv.length === 0) return either(state, SILENCE);
  const name = textOf(argv[0]) ?? "";
  const meanings = state.functions.get(name) ?? [undefined];
  const outcomes = meanings.map((definition) =>
    definition ? call(definition, argv, site) : runPlain(argv, { ...site }),
  );
  const aliases = frame.active.includes(`alias ${name}`) ? [] : (state.aliases.get(name) ?? []);
  for (const text of aliases) {
    const inner = { ...through(frame, { name: `alias ${name}` }), active: [...frame.active, `alias ${name}`] };
    const after = afterwards(walkText(join(text, ' "$@"'), { ...state, positional: argv.slice(1) }, inner));
    outcomes.push(either({ ...after, positional: state.positional }));
  }
  return outcomes.reduce(joinOutcomes);
}

/** Runs a builtin or a program, as `command` does. */
export function runPlain(argv: readonly Word[], site: Site): Outcome {
  const [name = [], ...args] = argv;
  const builtin = runBuiltin(argv, site);
  if (builtin) return builtin;
  // To zsh, `=git` is the path of git.
  const program =
    site.frame.dialect === "zsh" && /^=\w/.test(textOf(name) ?? "") ? literal((textOf(name) ?? "").slice(1)) : name;
  const output = site.frame.outside.start(program === name ? argv : [program, ...args], site);
  // `$SUDO git push` with an empty variable.
  if (name.length === 1 && mayBeMany(name) && args.length > 0 && !site.frame.isSecondReading) {
    runPlain(args, { state: site.state, frame: { ...denyOnly(site.frame), isSecondReading: true } });
  }
  return either(site.state, output);
}

function call({ node, source }: Definition, argv: readonly Word[], site: Site): Outcome {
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
