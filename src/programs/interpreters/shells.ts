// A shell's command line, which the argv reader cannot read: `+e` is an option, and `-c` takes no value of its own.
import { literal, mayHideOption, prefixOf, showWord, textOf, type Word } from "../../model/word";
import { codeActions, extended, unknown } from "../spec/actions";
import type { Parsed } from "../spec/argv";
import type { Action, Invocation, RunContext } from "../spec/invocation";
import { isStdin } from "../spec/paths";
import { splitLines, substitute } from "../spec/split";

/** These change neither how a script is read nor what its words become. */
const PLAIN_LETTERS = /^[cenuxvlsifhbmptrCET]$/;
const PLAIN_NAMES =
  /^(err(exit|trace)|no(unset|clobber|exec|glob)|pipe_?fail|xtrace|verbose|functrace|posix|inherit_errexit|extglob)$/;
const PLAIN_LONG = /^--(login|noprofile|norc|no-rcs|posix|restricted|verbose|noediting)$/;

interface ShellLine {
  readonly letters: Set<string>;
  /** What the options themselves do. */
  readonly actions: Action[];
  readonly operands: readonly Word[];
}

export function recogniseShell(base: Invocation, { argv }: Parsed, runContext: RunContext): Invocation {
  if (argv.length === 2 && /^--(version|help)$/.test(textOf(argv[1]) ?? "")) {
    return { ...base, role: "reader", actions: [] };
  }
  const { letters, actions, operands } = readShellLine(argv);
  const [first, ...args] = operands;
  // An interactive shell ignores -n.
  if (letters.has("n") && !letters.has("i") && actions.length === 0) {
    return { ...base, role: "reader", actions: first && !letters.has("c") ? [{ kind: "read", path: first }] : [] };
  }
  const name = argv[0] ?? [];
  const add = (more: readonly Action[]): Invocation => {
    const all = [...actions, ...more];
    // Reading its commands from stdin, an interactive shell also expands `!` and writes its history.
    const isForeign = all.some(({ kind }) => kind === "script") || (letters.has("i") && !letters.has("c"));
    return { ...base, role: isForeign ? "foreign" : "plumbing", actions: all };
  };
  if (letters.has("c")) {
    const via = `${showWord(base.reading.program)} -c`;
    return add(first ? [{ kind: "shell", text: first, word: first, args: args.length > 0 ? args : [name], via }] : []);
  }
  if (letters.has("s") || !first) return add(inputAsScript(runContext, [name, ...operands]));
  if (isStdin(first)) return add(inputAsScript(runContext, operands));
  return add([{ kind: "script", path: first, args, word: first }]);
}

function readShellLine(argv: readonly Word[]): ShellLine {
  const letters = new Set<string>();
  const actions: Action[] = [];
  const doubt = (word: Word): number => actions.push(unknown(`\`${showWord(word)}\` may change how the shell reads`));
  let at = 1;
  for (let word = argv[at]; word && /^[-+]/.test(prefixOf(word)); word = argv[at]) {
    const text = textOf(word);
    at++;
    if (text === "-" || text === "--") return { letters, actions, operands: argv.slice(at) };
    if (text === "--rcfile" || text === "--init-file")
      actions.push({ kind: "script", path: argv[at++] ?? [], args: [] });
    else if (text === undefined || text.startsWith("--")) {
      if (!PLAIN_LONG.test(text ?? "")) doubt(word);
    } else {
      // In `-oc`, bash takes the next word for the name, and zsh the `c`.
      if (/o./.test(text)) doubt(word);
      for (const letter of text.slice(1)) {
        if (letter === "o" || letter === "O") {
          const option = argv[at++] ?? [];
          if (!PLAIN_NAMES.test(textOf(option) ?? "")) doubt(option);
          if (textOf(option) === "noexec") letters.delete("n");
        } else if (!PLAIN_LETTERS.test(letter)) doubt(word);
        else if (letter === "n" && text.startsWith("+")) letters.delete(letter);
        else letters.add(letter);
      }
    }
  }
  const operands = argv.slice(at);
  // With -c, a hole in the script is found when that is parsed.
  if (operands[0] && mayHideOption(operands[0]) && (letters.has("n") || !letters.has("c"))) {
    actions.push(unknown(`\`${showWord(operands[0])}\` may be an option that runs something`));
  }
  return { letters, actions, operands };
}

/** What a shell does that reads its commands from stdin. `args` start with `$0`. */
export function inputAsScript({ input }: RunContext, args: readonly Word[] = [], remote = false): Action[] {
  if (!input) return [unknown("the shell runs its input, which is only known at run time")];
  return "text" in input
    ? [{ kind: "shell", text: input.text, args, remote, keepsInput: false }]
    : [{ kind: "script", path: input.file, args: args.slice(1), remote, keepsInput: false }];
}

/** fish, csh and PowerShell are never parsed. Deny rules still see each plain command of their text. */
export function recogniseOtherShell(base: Invocation, { argv }: Parsed, runContext: RunContext): Invocation {
  const flag = argv.findIndex((word) => /^(-[a-z]{0,2}c|--?command|\/c)$/i.test(textOf(word) ?? ""));
  const inline = flag < 0 ? [] : argv.slice(flag + 1).filter((word) => !isStdin(word));
  const piped = codeActions(undefined, runContext).flatMap((action) => (action.kind === "code" ? [action.text] : []));
  const texts = inline.length > 0 ? inline : piped;
  if (texts.length === 0) return base;
  const text = texts.flatMap((word) => [...substitute(word, /[;|&(){}]/, literal("\n")), " "]);
  return {
    ...extended(base, [unknown(`${showWord(base.reading.program)} has a language of its own`)]),
    equivalents: splitLines(text, " \t\n", true),
  };
}
