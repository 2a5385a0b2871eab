import { flatten, joinAll, literal, textOf } from "../../model/word";
import { extended } from "../spec/actions";
import { amountsTo, shellWith } from "../spec/amend";
import { hasOption } from "../spec/argv";
import type { Action, Recogniser } from "../spec/invocation";

/** `@scope/tool@2` and `tool[extra]==2` both start `tool`. */
const PACKAGE = /^(?:npm:)?(?:@[\w.-]+\/)?(\w[\w.-]*)(?:[@[=<>~].*)?$/;

/** The inner command's first word names a package, whose program has the same name. */
export const runsPackage: Recogniser = (base, parsed) => {
  const actions = base.actions.map((action): Action => {
    if (action.kind !== "command") return action;
    const [word = [], ...args] = action.argv;
    if (hasOption(parsed, "--shell-mode")) return { kind: "shell", text: joinAll(action.argv, " "), word };
    // From version 2 on, yarn reads the first word as a line of shell.
    if (flatten(base.reading.program).startsWith("yarn") && /[\s;&|>]/.test(flatten(word)))
      return shellWith(word, args);
    const name = PACKAGE.exec(textOf(word) ?? "")?.[1];
    return name && name !== textOf(word) ? { ...action, argv: [literal(name), ...args], word } : action;
  });
  return { ...base, actions };
};

/** The subcommand may follow a flag's `true` or `false`, or pnpm's `recursive`, which stands for -r. */
export const skipsWord: Recogniser = (base, { specs, operands: [first, ...rest] }) => {
  const match = specs.length === 1 && /^(?:true|false|(recursive|multi|m))$/.exec(textOf(first) ?? "");
  if (!match) return base;
  return extended(base, [
    { kind: "command", argv: [base.reading.program, ...(match[1] ? [literal("-r")] : []), ...rest] },
  ]);
};

/** `mise exec node@20 -- COMMAND`: what stands before `--` names tools. */
export const runsAfterDashes: Recogniser = (base, { operands, beforeDashes }) => {
  const argv = beforeDashes === undefined ? [] : operands.slice(beforeDashes);
  return extended(base, argv.length > 0 ? [{ kind: "command", argv }] : []);
};

/** For a tool whose whole job is what another command does. A dry run is not that command. */
export function does(...commands: readonly string[]): Recogniser {
  return (base, parsed) =>
    hasOption(parsed, "--dry-run", "--help", "--version")
      ? base
      : commands.reduce((invocation, command) => amountsTo(invocation, command), base);
}
