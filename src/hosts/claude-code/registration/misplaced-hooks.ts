// Claude Code skips a whole settings file rather than lose a hook that could have blocked a call.
import { isObject, type JsonPath } from "../../../model/json";
import { itemsOf } from "../../setup/hooks-shape";

/** A malformed or misplaced entry of any other event is dropped alone. */
export const BLOCKING_EVENTS = ["PermissionRequest", "PreSkillShellCommand", "PreToolUse"];

/** Their keys are the user's own words. */
const FREE_FORM = ["env", "pluginConfigs"];

function isGroup(value: unknown): boolean {
  return isObject(value) && itemsOf(value.hooks).some((handler) => isObject(handler) && "type" in handler);
}

function isMisplaced(value: unknown, path: JsonPath): boolean {
  const isInPlace = path[0] === "hooks" && path.length >= 2 && typeof (path[2] ?? 0) === "number" && path.length <= 3;
  if (isInPlace) return false;
  const isEmpty = value === null || (Array.isArray(value) && value.length === 0);
  if (BLOCKING_EVENTS.includes(String(path.at(-1)))) return !isEmpty;
  const key = String(path.findLast((step) => typeof step === "string"));
  const isOtherEvent = /^(?:[A-Z][a-z]+){2,}$|^(?:Stop|Setup|Notification|Elicitation)$/.test(key);
  return isGroup(value) && !isOtherEvent;
}

/** Where hooks stand outside `hooks.EVENT`, if they do. */
export function misplacedHooks(value: unknown, path: JsonPath = []): JsonPath | undefined {
  if (path.length === 1 && FREE_FORM.includes(String(path[0]))) return undefined;
  if (path.length > 0 && isMisplaced(value, path)) return path;
  const entries = Array.isArray(value) ? value.entries() : isObject(value) ? Object.entries(value) : [];
  for (const [key, inner] of entries) {
    const found = misplacedHooks(inner, [...path, key]);
    if (found) return found;
  }
  return undefined;
}
