import type { JsonPath } from "../../hosts/claude-code/native/skipped-file";
import {
  eventsFor,
  groupFor,
  type HookEvent,
  portableCommand,
  type Registration,
  registrationsIn,
} from "../../hosts/claude-code/registration/registration";
import { parseJson } from "../../model/json";
import type { Mode } from "../../model/verdict";
import { findNode, removeValue, setValue } from "../json-edit";
import { UsageError } from "../output";

function ownRegistrations(text: string): Registration[] {
  return registrationsIn(parseJson(text)).filter(({ isOurs }) => isOurs);
}

function pathOf({ event, group, index }: Registration): JsonPath {
  return ["hooks", event, group, "hooks", index];
}

/** Takes out the handler, and with it the group, the event and `hooks` itself if nothing else is in them. */
function remove(text: string, registration: Registration): string {
  const path = pathOf(registration);
  const isOnlyEntry = (depth: number): boolean => findNode(text, path.slice(0, depth))?.children?.length === 1;
  const depth = !isOnlyEntry(4) ? 5 : !isOnlyEntry(2) ? 3 : !isOnlyEntry(1) ? 2 : 1;
  return removeValue(text, path.slice(0, depth));
}

/** Last first, so that the places of the others hold. */
function removeAll(text: string, registrations: readonly Registration[]): string {
  return registrations.reduceRight(remove, text);
}

function registerEvent(text: string, event: HookEvent, mode: Mode): string {
  const group = groupFor(event, portableCommand(mode), mode);
  const present = ownRegistrations(text).filter((registration) => registration.event === event);
  const kept = present.find(({ seesEveryCall }) => seesEveryCall);
  const others = present.filter((registration) => registration !== kept);
  const groups = findNode(text, ["hooks", event]);
  if (groups && groups.type !== "array") {
    throw new UsageError(`"hooks.${event}" in the settings file is not a list.`, "Make it one, then run init again.");
  }
  if (!kept) return removeAll(setValue(text, ["hooks", event, groups?.children?.length ?? 0], group), others);
  const [handler] = group.hooks;
  const isCurrent = kept.command === handler?.command && kept.handler.onFailure === handler.onFailure;
  return removeAll(isCurrent ? text : setValue(text, pathOf(kept), handler), others);
}

/** The text of a readable settings file, with exactly one registration of ours for each event that `mode` needs. */
export function withRegistration(text: string, mode: Mode): string {
  const events: readonly string[] = eventsFor(mode);
  const registered = eventsFor(mode).reduce((edited, event) => registerEvent(edited, event, mode), text);
  const unwanted = ownRegistrations(registered).filter(({ event }) => !events.includes(event));
  return removeAll(registered, unwanted);
}

export function withoutRegistration(text: string): string {
  return removeAll(text, ownRegistrations(text));
}
