import { quote } from "shell-quote";
import type { Effect } from "../../model/effect";

const LAST_COMMAND = "stagefence-ends-here";

/** Where the command behind an effect starts in the call's text. A wrong place does no harm: the result is judged. */
function startOf({ origin }: Effect, command: string): number {
  const { clause } = origin.via[0]?.run?.origin ?? origin;
  const from = origin.span?.start ?? 0;
  const found = command.indexOf(clause, from);
  return found >= 0 && found < (origin.span?.end ?? command.length) ? found : from;
}

/** Puts `start` before each command that causes one of the effects. The shell around it stays as it is. */
export function confineParts(command: string, effects: readonly Effect[], start: string): string {
  const places = [...new Set(effects.map((effect) => startOf(effect, command)))].sort((left, right) => right - left);
  return places.reduce((text, at) => `${text.slice(0, at)}${start} -- ${text.slice(at)}`, command);
}

/** The command, followed by one whose folder tells where the shell ends up when all goes well. */
export function withLastCommand(command: string): string {
  return `{\n${command}\n} && ${LAST_COMMAND}`;
}

export function isLastCommand({ origin }: Effect): boolean {
  return origin.clause === LAST_COMMAND;
}

/** A host keeps the folder of its own shell, which the `cd` inside a sandbox does not reach. */
export function thenChangeFolder(line: string, folder: string | undefined): string {
  return folder === undefined ? line : `${line} && ${quote(["cd", folder])}`;
}
