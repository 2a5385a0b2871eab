import { parse } from "shell-quote";
import type { Fields } from "../../../model/json";
import type { Mode } from "../../../model/verdict";
import { type HookGroup, handlersIn, isMarked, itemsOf, type PlacedHandler } from "../../setup/hooks-shape";
import { neverBlocking, SCRIPT_NAME } from "./commands";
import { residentHandler, SERVER, TOOLS } from "./resident";

export { pinnedCommand, portableCommand } from "./commands";

const HOOK_FILE = "stagefence/dist/hook.cjs";

/** What a person may put before the hook in a command of their own: `X=1 npx --no stagefence hook`. */
const LAUNCHER = /^(?:\w+=.*|-.*|(?:.*\/)?(?:exec|env|sh|node|npx|bunx|npm|pnpm|yarn))$/;

/** The hook stops itself long before this; it only bounds a Node that hangs. */
const TIMEOUT_SECONDS = 30;

interface HookEvent {
  readonly name: string;
  readonly matcher?: string;
  /** A `call` and a `change` can be refused, so a hook that fails there must block. */
  readonly role: "call" | "change" | "notice";
}

const EVENTS: readonly HookEvent[] = [
  { name: "PreToolUse", matcher: "*", role: "call" },
  { name: "PreSkillShellCommand", role: "call" },
  { name: "ConfigChange", role: "change" },
  { name: "SessionStart", role: "notice" },
  { name: "SubagentStart", role: "notice" },
  { name: "UserPromptSubmit", role: "notice" },
  { name: "UserPromptExpansion", role: "notice" },
];

/** One handler in a settings object that runs our hook. */
export interface Registration extends PlacedHandler {
  /** Empty for the resident server. */
  readonly command: string;
  readonly isResident: boolean;
  /** stagefence wrote it. Otherwise a person did, and it is theirs to change. */
  readonly isOurs: boolean;
  /** `audit` when it lets through a call that the hook cannot decide. */
  readonly mode: Mode;
  /** No matcher, `if` or `async` keeps a call from waiting for its answer. */
  readonly seesEveryCall: boolean;
}

/** A settings change cannot switch off what only watches, so audit mode leaves ConfigChange out. */
function eventsFor(mode: Mode): HookEvent[] {
  return EVENTS.filter(({ role }) => mode === "enforce" || role !== "change");
}

export function isNotice(event: string): boolean {
  return EVENTS.some(({ name, role }) => name === event && role === "notice");
}

/** The events without which a call could pass unjudged. */
export function guardingEvents(mode: Mode): string[] {
  return eventsFor(mode).flatMap(({ name, role }) => (role === "notice" ? [] : name));
}

/** The value of a settings file's `hooks` key that registers `command`. With `server`, that MCP server judges the calls. */
export function hooksFor(command: string, mode: Mode, server?: string): Record<string, HookGroup[]> {
  const handlerFor = ({ role }: HookEvent): Fields => ({
    ...(server !== undefined && role === "call"
      ? residentHandler(server, mode)
      : { type: "command", command: role === "notice" ? neverBlocking(command) : command }),
    timeout: TIMEOUT_SECONDS,
    ...(mode === "enforce" && role !== "notice" && { onFailure: "block" }),
  });
  return Object.fromEntries(
    eventsFor(mode).map((event) => [
      event.name,
      [{ ...(event.matcher && { matcher: event.matcher }), hooks: [handlerFor(event)] }],
    ]),
  );
}

function isUnconditional({ matcher, handler }: PlacedHandler): boolean {
  const matchesAll = matcher === undefined || matcher === "" || matcher === "*" || matcher === ".*";
  return matchesAll && !handler.if && !handler.async && !handler.asyncRewake && !handler.once;
}

/** Whether a command that a person wrote has `stagefence hook`, its script or the hook's file as its program. */
function startsHook(command: string): boolean {
  if (!command.includes("stagefence")) return false;
  try {
    const words = parse(command, (name) => `$${name}`);
    return words.some((word, at) => {
      if (typeof word !== "string") return false;
      const isCli = ["stagefence", SCRIPT_NAME].includes(word.slice(word.lastIndexOf("/") + 1));
      const isHook = isCli ? words[at + 1] === "hook" : word.endsWith(HOOK_FILE);
      const before = words.slice(0, at).findLast((other) => typeof other !== "string" || !LAUNCHER.test(other));
      return isHook && typeof before !== "string";
    });
  } catch {
    return false;
  }
}

function isResident({ type, server }: Fields): boolean {
  return type === "mcp_tool" && server === SERVER;
}

export function isOurHandler(handler: Fields): boolean {
  return isMarked(handler) || isResident(handler);
}

/** Every handler in a parsed settings file that runs our hook. Any value is accepted. */
export function registrationsIn(settings: unknown): Registration[] {
  return handlersIn(settings).flatMap((placed): Registration[] => {
    const { handler } = placed;
    const seesEveryCall = isUnconditional(placed);
    if (isResident(handler)) {
      const mode = handler.tool === TOOLS.enforce ? "enforce" : "audit";
      return [{ ...placed, command: "", isResident: true, isOurs: true, mode, seesEveryCall }];
    }
    if (handler.type !== "command" || typeof handler.command !== "string") return [];
    const command = [handler.command, ...itemsOf(handler.args)].join(" ");
    const isOurs = isMarked(handler);
    if (!isOurs && !startsHook(command)) return [];
    const mode = /\s--(?:fail-open|audit)\b/.test(command) ? "audit" : "enforce";
    return [{ ...placed, command, isResident: false, isOurs, mode, seesEveryCall }];
  });
}
