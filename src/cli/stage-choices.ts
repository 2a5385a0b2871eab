import { savedChoices } from "../fence/stage";
import { readSettings } from "../hosts/claude-code/native/settings";
import { pinnedStage } from "../hosts/claude-code/registration/config-change";
import { registrationsIn } from "../hosts/claude-code/registration/registration";
import type { Machine } from "../model/files";
import { fieldsOf } from "../model/json";
import { STAGE_VARIABLE } from "../model/variables";
import type { Policy } from "../policy/policy";
import type { ChosenStage } from "../state/stage";

/** One way in which a stage is chosen. */
export interface Choice extends ChosenStage {
  /** The file that makes the choice, where one does. */
  readonly file?: string;
}

/** Every choice that the hook would meet, the one that wins first. Settings reach its flags and its environment. */
export function choicesOf(machine: Machine, policy: Policy, conversation?: string): Choice[] {
  const settings = readSettings(machine, policy.root);
  const choice = (name: unknown, by: Choice["by"], file?: string): Choice[] =>
    typeof name === "string" && name !== "" ? [{ name, by, file }] : [];
  return [
    ...settings.flatMap(({ value, path }) =>
      registrationsIn(value)
        .filter(({ event }) => event === "PreToolUse")
        .flatMap((found) => choice(pinnedStage(found), "flag", path)),
    ),
    ...settings.flatMap(({ value, path }) => choice(fieldsOf(value?.env)[STAGE_VARIABLE], "environment", path)),
    ...choice(machine.env[STAGE_VARIABLE], "environment"),
    ...[...savedChoices({ caller: { conversation }, time: Date.now() }, machine, policy)].map((chosen) =>
      chosen.by === "policy" ? { ...chosen, file: policy.file } : chosen,
    ),
  ];
}
