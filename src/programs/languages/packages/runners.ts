import { joinAll, literal, textOf } from "../../../model/word";
import { extended } from "../../actions";
import { hasOption } from "../../argv";
import type { Action, Recogniser } from "../../invocation";
import { amountsTo } from "../amend";

/** `@scope/tool@2` and `tool[extra]==2` both start `tool`. */
const PACKAGE = /^(?:npm:)?(?:@[\w.-]+\/)?(\w[\w.-]*)(?:[@[=<>~].*)?$/;

/** The inner command's first word names a package, whose program has the same name. */
export const runsPackage: Recogniser = (base, parsed) => {
  const actions = base.actions.map((action): Action => {
    if (action.kind !== "command") return action;
    const [word = [], ...args] = action.argv;
    if (hasOption(parsed, "--shell-mode")) return { kind: "shell", text: joinAll(action.argv, " "), word };
    const name = PACKAGE.exec(textOf(word) ?? "")?.[1];
    return name && name !== textOf(word) ? { ...action, argv: [literal(name), ...args], word } : action;
  });
  return { ...base, actions };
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
