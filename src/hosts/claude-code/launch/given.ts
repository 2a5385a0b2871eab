// What the client was given on its command line, where no hook can see it. `run` repeats it in a variable.
import type { Environment } from "../../../model/files";
import { type Fields, fieldsOf, parseJson } from "../../../model/json";
import type { Project } from "../../../model/project";
import { splitRules } from "../../../rules/parse";
import type { Rule } from "../../../rules/rule";
import { itemsOf } from "../../setup/hooks-shape";
import { parseNativeRules, permissionRules, readManagedSettings, readSettings } from "../native/settings";
import type { ClientCommand } from "./command";

export const GIVEN_VARIABLE = "STAGEFENCE_GIVEN";

export interface Given {
  /** What each hook runs that could rewrite a command. */
  readonly hooks: readonly string[];
  readonly deny: readonly string[];
  readonly ask: readonly string[];
}

export function givenIn(env: Environment): Given {
  const { hooks, deny, ask } = fieldsOf(parseJson(env[GIVEN_VARIABLE] ?? ""));
  return { hooks: itemsOf(hooks).map(String), deny: itemsOf(deny).map(String), ask: itemsOf(ask).map(String) };
}

export function givenRules({ given }: ClientCommand, settings: Fields): Omit<Given, "hooks"> {
  const { deny, ask } = fieldsOf(settings.permissions);
  return {
    deny: [...given.disallowedTools.flatMap(splitRules), ...itemsOf(deny).map(String)],
    ask: itemsOf(ask).map(String),
  };
}

/** The client's own rules on commands and files. It applies them to the changed text, in which they match nothing. */
export function rulesOnCommands({ machine, root, start }: Project, list: "deny" | "ask"): Rule[] {
  const files = [...readManagedSettings(machine, root), ...readSettings(machine, root)];
  const source = { file: "the command line", shared: true, anchor: start };
  return [...files.map((file) => permissionRules(file, list)), parseNativeRules(givenIn(machine.env)[list], source)]
    .flatMap(({ rules }) => rules)
    .filter(({ kind }) => kind === "command" || kind === "path");
}
