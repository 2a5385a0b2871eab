// Several hosts keep hooks as `"hooks": { EVENT: [{ "matcher": …, "hooks": [HANDLER] }] }` in a JSON file.
import { type Fields, fieldsOf } from "../../model/json";
import { type HookGroup, handlersIn, type PlacedHandler } from "./hooks-shape";
import { findNode, removeValue, setValue, valueIn } from "./json-edit";
import { SetupError } from "./setup";

/** Whether stagefence wrote a handler. What a person wrote is theirs to change. */
type IsOurs = (handler: Fields) => boolean;

function ownHandlers(text: string, isOurs: IsOurs): PlacedHandler[] {
  return handlersIn(valueIn(text)).filter(({ handler }) => isOurs(handler));
}

function pathOf({ event, group, index }: PlacedHandler): (string | number)[] {
  return ["hooks", event, group, "hooks", index];
}

/** Takes out the handler, and with it the group, the event and `hooks` itself if nothing else is in them. */
function remove(text: string, placed: PlacedHandler): string {
  const path = pathOf(placed);
  const isOnlyEntry = (depth: number): boolean => findNode(text, path.slice(0, depth))?.children?.length === 1;
  const depth = !isOnlyEntry(4) ? 5 : !isOnlyEntry(2) ? 3 : !isOnlyEntry(1) ? 2 : 1;
  return removeValue(text, path.slice(0, depth));
}

/** Last first, so that the places of the others hold. */
function removeAll(text: string, handlers: readonly PlacedHandler[]): string {
  return handlers.reduceRight(remove, text);
}

/** A person may have raised the timeout, and that stays. */
function isCurrent(present: Fields, wanted: Fields): boolean {
  return JSON.stringify({ ...present, timeout: 0 }) === JSON.stringify({ ...wanted, timeout: 0 });
}

function withGroup(text: string, event: string, group: HookGroup, isOurs: IsOurs): string {
  const groups = findNode(text, ["hooks", event]);
  if (groups && groups.type !== "array") {
    throw new SetupError(`"hooks.${event}" in the settings file is not a list.`, "Make it one, then run init again.");
  }
  const present = ownHandlers(text, isOurs).filter((placed) => placed.event === event);
  const kept = present.find(({ matcher }) => (matcher || "*") === (group.matcher ?? "*"));
  const others = present.filter((placed) => placed !== kept);
  if (!kept) return removeAll(setValue(text, ["hooks", event, groups?.children?.length ?? 0], group), others);
  const handler = fieldsOf(group.hooks[0]);
  return removeAll(isCurrent(kept.handler, handler) ? text : setValue(text, pathOf(kept), handler), others);
}

/** The file's text with exactly these hooks of ours: one group of one handler for each event. All else stays as it is. */
export function withHooks(text: string, hooks: Readonly<Record<string, readonly HookGroup[]>>, isOurs: IsOurs): string {
  const added = Object.entries(hooks).reduce(
    (edited, [event, [group]]) => (group ? withGroup(edited, event, group, isOurs) : edited),
    text,
  );
  const unwanted = ownHandlers(added, isOurs).filter(({ event }) => !Object.hasOwn(hooks, event));
  return removeAll(added, unwanted);
}

export function withoutHooks(text: string, isOurs: IsOurs): string {
  return withHooks(text, {}, isOurs);
}
