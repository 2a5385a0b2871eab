import type { Command, Word as WordNode } from "unbash";
import { join, sameWord, textOf, type Word } from "../../model/word";
import { checkNotDash, hasWordsAfterBothStreams } from "../dialects";
import { expandWords, type Fields } from "../expand/fields";
import {
  afterwards,
  denyOnly,
  either,
  type Frame,
  inputOf,
  joinOutcomes,
  type Outcome,
  type Shell,
  SILENCE,
  type Stream,
  settled,
  take,
  through,
} from "../frame";
import type { State } from "../state";
import { guessesAt, hasGuesses } from "../words/guesses";
import { syntaxFault } from "../words/parse";
import { applyAssignment, assignmentAsWord, withTemporary } from "./assignments";
import { runBuiltinOrProgram } from "./builtins";
import { declare, isDeclaration } from "./declarations";
import { callFunction } from "./functions";
import { walkText } from "./lists";
import { someOutputs, withGuessedLines } from "./outputs";
import { withRedirects } from "./redirects";

/** Walks a simple command: its expansions, redirections and assignments, and then whatever its name means. */
export function walkCommand(node: Command, state: State, frame: Frame): Outcome {
  const shell: Shell = { state, frame };
  const assignments = node.prefix.filter((item) => item.type === "Assignment");
  if (!node.name) {
    const { steps } = frame.analysis.budget;
    for (const assignment of assignments) applyAssignment(assignment, shell);
    // An assignment fails only if a command in it does.
    const succeeds = frame.analysis.budget.steps === steps || undefined;
    return withRedirects(node.redirects, shell, (inner) => ({
      ...settled(shell.state, succeeds),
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
    return withRedirects(node.redirects, shell, (inner) =>
      withTemporary(assignments, { state: shell.state, frame: inner }, false, (ready) =>
        declare(name.text, args, ready),
      ),
    );
  }
  if (frame.dialect === "sh" && hasWordsAfterBothStreams(node)) checkNotDash("`&>`", frame);
  const words: WordNode[] = [name];
  for (const arg of args) words.push(arg.type === "Word" ? arg : assignmentAsWord(arg, shell));
  const fields = expandWords(words, shell);
  const argv = fields.words;
  // `exec <file` changes what every later command reads.
  if (argv.length === 1 && textOf(argv[0]) === "exec") take(frame.input);
  return withRedirects(node.redirects, shell, (inner) =>
    withTemporary(assignments, { state: shell.state, frame: inner }, argv.length === 0, (ready) =>
      runEachReading(fields, ready),
    ),
  );
}

function runEachReading({ words: argv, inZsh }: Fields, { state, frame }: Shell): Outcome {
  const input = { ...frame.input };
  const outcome = withGuesses(dispatch(argv, { state, frame }), argv, { state, frame });
  if (!inZsh) return outcome;
  const isSecondReading = sameWord(argv[0] ?? [], inZsh[0] ?? []);
  const other = dispatch(inZsh, { state, frame: { ...frame, input, isSecondReading } });
  return { ...joinOutcomes(outcome, other), output: textOf(argv[0]) === "echo" ? outcome.output : undefined };
}

/** These do nothing with their arguments that a deny rule could mind, and pass guesses on by themselves. */
const INERT = /^(echo|printf|test|\[|:|true|cd|pushd|set|shift|local|export)$/;

/** Walks the command again for each guess at its holes. What it then prints is a guess at its output. */
function withGuesses(outcome: Outcome, argv: readonly Word[], { state, frame }: Shell): Outcome {
  const { budget } = frame.analysis;
  const name = textOf(argv[0]) ?? "";
  // A function's body gets the holes, guesses and all.
  if (!argv.some(hasGuesses) || INERT.test(name) || state.functions.get(name)) return outcome;
  const outputs: (Stream | undefined)[] = [];
  for (const guess of guessesAt(argv, budget.triesLeft)) {
    const inner = { ...denyOnly(frame), input: inputOf(undefined), breaks: [], returns: [] };
    budget.guessing(() => outputs.push(dispatch(guess, { state, frame: inner }).output));
  }
  const known = outcome.output && "text" in outcome.output ? outcome.output.text : undefined;
  if (!outputs.some(Boolean) || (known && hasGuesses(known))) return outcome;
  return {
    ...outcome,
    output: outcome.output ? withGuessedLines(outcome.output, outputs) : someOutputs([undefined, ...outputs]),
  };
}

/** Runs each thing that the command's name may mean: an alias, a function, a builtin or a program. */
function dispatch(argv: readonly Word[], shell: Shell): Outcome {
  const { state, frame } = shell;
  if (argv.length === 0) return either(state, SILENCE);
  const name = textOf(argv[0]) ?? "";
  const meanings = state.functions.get(name);
  const outcomes = (meanings ?? [undefined]).map((definition) =>
    definition ? callFunction(definition, argv, shell) : runBuiltinOrProgram(argv, { ...shell }),
  );
  const aliases = frame.active.includes(`alias ${name}`) ? [] : (state.aliases.get(name) ?? []);
  for (const text of aliases) {
    const inner = { ...through(frame, { name: `alias ${name}` }), active: [...frame.active, `alias ${name}`] };
    const after = afterwards(walkText(join(text, ' "$@"'), { ...state, positional: argv.slice(1) }, inner));
    outcomes.push(either({ ...after, positional: state.positional }));
  }
  return outcomes.reduce(joinOutcomes);
}
