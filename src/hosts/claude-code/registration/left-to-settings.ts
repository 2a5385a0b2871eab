import type { Machine } from "../../../model/files";
import { loadSettings, registrationsOf } from "./settings-files";

/** Whether a settings file registers the hook for an event that only informs, so that the plugin need not answer too. */
export function isLeftToSettings(event: string, start: string, machine: Machine): boolean {
  return registrationsOf(loadSettings(machine, start), event).length > 0;
}
