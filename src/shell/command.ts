import type { Command, Word as WordNode } from "unbash";
import { join, literal, mayBeMany, sameWord, textOf, type Word } from "../model/word";
import { applyAssignment, assignmentAsWord, withTemporary } from "./assignments";
import { runBuiltin } from "./builtins";
import { declare, isDeclaration } from "./declarations";
import { checkNotDash, hasWordsAfterBothStreams } from "./dialects";
import { expandWords, type Fields } from "./fields";
import {
  afterwards,
  denyOnly,
  either,
  type Frame,
  inputOf,
  joinOutcomes,
  type Outcome,
  SILENCE,
  type Site,
  settled,
  take,
  through,
} from "./frame";
import { callFunction } from "./functions";
import { guessesAt } from "./guesses";
import { syntaxFault } from "./parse";
import { withRedirects } from "./redirects";
import type { State } from "./state";
import { walkText } from "./walk";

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
  const fields = expandWords([name, ...words], site);
  const argv = fields.words;
  // `exec <file` changes what every later command reads.
  if (argv.length === 1 && textOf(argv[0]) === "exec") take(frame.input);
  return withRedirects(node.redirects, site, (inner) =>
    withTemporary(assignments, { state: site.state, frame: inner }, argv.length === 0, (ready) =>
      runEachReading(fields, ready),
    ),
  );
}

function runEachReading({ words: argv, inZsh }: Fields, { state, frame }: Site): Outcome {
  const input = { ...frame.input };
  const outcome = dispatch(argv, { state, frame });
  for (const guess of frame.origin.denyOnly ? [] : guessesAt(argv)) {
    dispatch(guess, { state, frame: { ...denyOnly(frame), input: inputOf(undefined), breaks: [], returns: [] } });
  }
  if (!inZsh) return outcome;
  const isSecondReading = sameWord(argv[0] ?? [], inZsh[0] ?? []);
  const other = dispatch(inZsh, { state, frame: { ...frame, input, isSecondReading } });
  return { ...joinOutcomes(outcome, other), output: textOf(argv[0]) === "echo" ? outcome.output : undefined };
}

/** Runs each thing that the command's name may mean: an alias, a function, a builtin or a program. */
function dispatch(argv: readonly Word[], site: Site): Outcome {
  const { state, frame } = site;
  if (argv.length === 0) return either(state, SILENCE);
  const name = textOf(argv[0]) ?? "";
  const meanings = state.functions.get(name);
  if (!meanings && !state.aliases.get(name)) return runPlain(argv, { state, frame });
  const outcomes = (meanings ?? [undefined]).map((definition) =>
    definition ? callFunction(definition, argv, site) : runPlain(argv, { ...site }),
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
  const builtin = runBuiltin(argv, site);
  if (builtin) return builtin;
  const name = argv[0] ?? [];
  const args = argv.slice(1);
  // To zsh, `=git` is the path of git.
  const program =
    site.frame.dialect === "zsh" && /^=\w/.test(textOf(name) ?? "") ? literal((textOf(name) ?? "").slice(1)) : name;
  const output = site.frame.outside.start(program === name ? argv : [program, ...args], site);
  // `$SUDO git push` with an empty variable.
  if (name.length === 1 && mayBeMany(name) && args.length > 0) {
    runPlain(args, { state: site.state, frame: denyOnly(site.frame) });
  }
  return either(site.state, output);
}
