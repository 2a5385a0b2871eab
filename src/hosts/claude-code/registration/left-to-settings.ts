import type { Machine } from "../../../model/files";
import { REGISTERED } from "../../setup/hooks-shape";
import { isNotice } from "./registration";
import { loadSettings, registrationsOf } from "./settings-files";

/** The plugin's hook keeps out of an event that only informs, where a settings file registers the hook for it too. */
export function isLeftToSettings(event: string, start: string, machine: Machine): boolean {
  if (machine.env[REGISTERED.variable] !== REGISTERED.byPlugin || !isNotice(event)) return false;
  return registrationsOf(loadSettings(machine, start), event).length > 0;
}
