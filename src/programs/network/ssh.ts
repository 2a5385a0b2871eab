import { dropPrefix, prefixOf } from "../../model/word";
import { inputAsScript } from "../interpreters/shells";
import { extended } from "../spec/actions";
import { type Parsed, valuesOf } from "../spec/argv";
import type { Action, Invocation, Surroundings } from "../spec/invocation";
import { startsCommand } from "../wrappers/launchers";

export function recogniseSsh(base: Invocation, parsed: Parsed, surroundings: Surroundings): Invocation {
  const fromSettings = valuesOf(parsed, "-o").flatMap((setting): Action[] => {
    const match = /^\s*(proxy|local|knownhosts|remote)command[\s=]+/i.exec(prefixOf(setting));
    if (!match) return [];
    const remote = match[1]?.toLowerCase() === "remote";
    return [{ kind: "shell", text: dropPrefix(setting, match[0].length), word: setting, remote, keepsInput: false }];
  });
  const runsInput = !startsCommand(base) && surroundings.input && "text" in surroundings.input;
  return extended(base, [...fromSettings, ...(runsInput ? inputAsScript(surroundings, [], true) : [])]);
}
