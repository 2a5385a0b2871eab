// Programs that start a command in some irregular way.
import { flatten, literal, prefixOf, textOf, type Word } from "../../model/word";
import { inputAsScript } from "../interpreters/shells";
import { extended, unknown } from "../spec/actions";
import { hasOption, type Parsed, valuesOf } from "../spec/argv";
import type { Invocation, RunContext } from "../spec/invocation";
import { kindOf } from "../spec/paths";
import { splitAtBlanks } from "../spec/split";

/** A lone `-` is the old spelling of -i. */
export function respellEnv(argv: readonly Word[]): readonly Word[] {
  const end = argv.findIndex((word, at) => at > 0 && !/^-./.test(prefixOf(word)));
  const isValue = /^-([a-zA-Z]*[uCSPa]|-[a-z0-9-]+)$/.test(textOf(argv[end - 1]) ?? "");
  return textOf(argv[end]) === "-" && !isValue ? argv.with(end, literal("-i")) : argv;
}

/** `env -S 'A=1 git' push` goes on as `env A=1 git push`. */
export function recogniseEnv(base: Invocation, parsed: Parsed): Invocation {
  const [text] = valuesOf(parsed, "-S");
  if (!text) return base;
  const argv = [literal("env"), ...splitAtBlanks(text), ...parsed.rest];
  const expands = /[\0$\\#\v\f\r]/.test(flatten(text));
  return extended(base, [
    { kind: "command", argv, word: text, via: "env -S" },
    ...(expands ? [unknown("`env -S` expands its text at run time")] : []),
  ]);
}

/** BSD's `script -t 0` takes its seconds as a word of their own. */
export function respellScript(argv: readonly Word[]): readonly Word[] {
  const end = argv.findIndex((word, at) => at > 0 && !prefixOf(word).startsWith("-"));
  const isTime = /^-[a-zA-Z]*t$/.test(textOf(argv[end - 1]) ?? "") && /^\d+$/.test(textOf(argv[end]) ?? "");
  return isTime ? argv.toSpliced(end, 1) : argv;
}

/** A lock file that exists is only opened. */
export function recogniseFlock(base: Invocation, _parsed: Parsed, runContext: RunContext): Invocation {
  const exists = (path: Word): boolean => /^(file|folder)$/.test(kindOf(path, runContext));
  return { ...base, actions: base.actions.filter((action) => action.kind !== "write" || !exists(action.path)) };
}

/** Given no command, the program starts a shell, which runs what is piped in: `echo 'git push' | sudo -s`. */
export function recogniseLogin(base: Invocation, _parsed: Parsed, runContext: RunContext): Invocation {
  return startsCommand(base) || !runContext.input ? base : extended(base, inputAsScript(runContext));
}

export function startsCommand({ actions }: Invocation): boolean {
  return actions.some(({ kind }) => kind === "command" || kind === "shell");
}

/** `sudo -S true` reads a password, and `sudo -l` nothing. */
export function recogniseSudo(base: Invocation, parsed: Parsed, runContext: RunContext): Invocation {
  return hasOption(parsed, "-s", "-i") ? recogniseLogin(base, parsed, runContext) : base;
}

/** Each operand is a line of shell of its own. */
export function recogniseEach(base: Invocation, { operands }: Parsed): Invocation {
  return extended(
    base,
    operands.map((text) => ({ kind: "shell", text, word: text, keepsInput: false })),
  );
}
