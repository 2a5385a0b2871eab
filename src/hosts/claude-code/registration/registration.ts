import { parse, quote } from "shell-quote";
import { type Fields, fieldsOf } from "../../../model/json";
import type { Mode } from "../../../model/verdict";

/**
 * Every command that we register starts with this no-op, in this release and in all later ones. It is how a stored
 * registration is recognised, whatever follows it.
 */
const MARK = ": stagefence;";

/** Tells the hook that a settings file started it, so that a change which leaves it in none is a removal. */
export const REGISTERED_VARIABLE = "STAGEFENCE_REGISTERED";

const HOOK_FILE = "stagefence/dist/hook.cjs";

/** What a person may put before the hook in a command of their own: `X=1 npx --no stagefence hook`. */
const LAUNCHER = /^(?:\w+=.*|-.*|(?:.*\/)?(?:exec|env|node|npx|bunx|npm|pnpm|yarn))$/;

/** The hook stops itself long before this; it only bounds a Node that hangs. */
const TIMEOUT_SECONDS = 30;

export const HOOK_EVENTS = ["PreToolUse", "PreSkillShellCommand", "ConfigChange"] as const;

export type HookEvent = (typeof HOOK_EVENTS)[number];

export interface Handler {
  readonly type: "command";
  readonly command: string;
  readonly timeout: number;
  readonly onFailure?: "block";
}

export interface HookGroup {
  readonly matcher?: string;
  readonly hooks: readonly Handler[];
}

/** One handler in a settings object that runs our hook. */
export interface Registration {
  readonly event: string;
  /** Its place: `hooks[event][group].hooks[index]`. */
  readonly group: number;
  readonly index: number;
  readonly command: string;
  /** The handler's object, as it is stored. */
  readonly handler: Fields;
  /** stagefence wrote it. Otherwise a person did, and it is theirs to change. */
  readonly isOurs: boolean;
  /** `audit` when it lets through a call that the hook cannot decide. */
  readonly mode: Mode;
  /** No matcher, `if` or `async` keeps a call from waiting for its answer. */
  readonly seesEveryCall: boolean;
}

/** The first variable costs Node 65 ms, and the second can make it load anything. The hook needs neither. */
const CLEAN_START = "unset NODE_EXTRA_CA_CERTS NODE_OPTIONS;";

/**
 * Runs the nearest install, with shell builtins alone, since every call pays for it. `f` walks up from a folder: it
 * leaves the hook's path in `h`, and in `w` a git worktree that it passed, whose `.git` file names the main checkout.
 */
function runNearestInstall(flags: string): string {
  return [
    'f() { d=$1/; while [ "$d" != "${d%/*}" ]; do d=${d%/*}; h=$d/node_modules/stagefence/dist/hook.cjs;',
    '[ -s "$h" ] && return; [ -f "$d/.git" ] && w=${w:-$d}; done; false; };',
    "w= p=${CLAUDE_PROJECT_DIR:-$PWD};",
    'if f "$p" || { [ "$w" ] && read -r g g <"$w/.git" && case $g in .*) g=$w/$g; esac &&',
    'f "${g%/.git/*}${p#"$w"}"; };',
    `then node "$h"${flags}; else stagefence hook${flags}; fi;`,
  ].join(" ");
}

/** The hook exits 0 or 2. On any other status Claude Code would run the call, so the mode must say what happens. */
function guarded(run: string, mode: Mode, advice: string): string {
  const failure = mode === "enforce" ? "so this call is blocked" : "so this call was not logged";
  const message = quote([`stagefence is missing or did not start, ${failure}. ${advice}`]);
  const status = mode === "enforce" ? 2 : 0;
  return `${MARK} ${CLEAN_START} ${run} case $? in 0) ;; 2) exit 2;; *) echo ${message} >&2; exit ${status}; esac`;
}

/** The command that `init` registers. It holds no path of this machine, so it can be committed. */
export function portableCommand(mode: Mode): string {
  const advice =
    "It needs Node 20 and, from a terminal, npm install here or npm install -g with its tarball or git URL.";
  const run = runNearestInstall(mode === "audit" ? " --fail-open" : "");
  return guarded(`export ${REGISTERED_VARIABLE}=1; ${run}`, mode, advice);
}

/** A command that runs exactly `argv`, such as this Node on this hook with `--stage`, and fails as `mode` requires. */
export function pinnedCommand(argv: readonly string[], mode: Mode): string {
  return guarded(`${quote([...argv])};`, mode, "Install it again, then start Claude Code again.");
}

/** A settings change cannot switch off what only watches, so audit mode leaves ConfigChange out. */
export function eventsFor(mode: Mode): readonly HookEvent[] {
  return HOOK_EVENTS.filter((event) => mode === "enforce" || event !== "ConfigChange");
}

export function groupFor(event: HookEvent, command: string, mode: Mode): HookGroup {
  const handler: Handler = { type: "command", command, timeout: TIMEOUT_SECONDS };
  const hooks = [mode === "enforce" ? { ...handler, onFailure: "block" as const } : handler];
  return event === "PreToolUse" ? { matcher: "*", hooks } : { hooks };
}

/** The value of a settings file's `hooks` key that registers `command`. */
export function hooksFor(command: string, mode: Mode): Record<string, HookGroup[]> {
  return Object.fromEntries(eventsFor(mode).map((event) => [event, [groupFor(event, command, mode)]]));
}

function itemsOf(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : [];
}

function isUnconditional(matcher: unknown, handler: Fields): boolean {
  const matchesAll = matcher === undefined || matcher === "" || matcher === "*" || matcher === ".*";
  return matchesAll && !handler.if && !handler.async && !handler.asyncRewake && !handler.once;
}

/** Whether a command that a person wrote has `stagefence hook`, or the hook's file, as its program. */
function startsHook(command: string): boolean {
  if (!command.includes("stagefence")) return false;
  try {
    const words = parse(command, (name) => `$${name}`);
    return words.some((word, at) => {
      if (typeof word !== "string") return false;
      const isHook = /(?:^|\/)stagefence$/.test(word) ? words[at + 1] === "hook" : word.endsWith(HOOK_FILE);
      const before = words.slice(0, at).findLast((other) => typeof other !== "string" || !LAUNCHER.test(other));
      return isHook && typeof before !== "string";
    });
  } catch {
    return false;
  }
}

/** Every handler in a parsed settings file that runs our hook. Any value is accepted. */
export function registrationsIn(settings: unknown): Registration[] {
  return Object.entries(fieldsOf(fieldsOf(settings).hooks)).flatMap(([event, groups]) =>
    itemsOf(groups).flatMap((entry, group) =>
      itemsOf(fieldsOf(entry).hooks).flatMap((item, index): Registration[] => {
        const handler = fieldsOf(item);
        if (handler.type !== "command" || typeof handler.command !== "string") return [];
        const command = [handler.command, ...itemsOf(handler.args)].join(" ");
        const isOurs = command.startsWith(MARK);
        if (!isOurs && !startsHook(command)) return [];
        const mode = /\s--(?:fail-open|audit)\b/.test(command) ? "audit" : "enforce";
        const seesEveryCall = isUnconditional(fieldsOf(entry).matcher, handler);
        return [{ event, group, index, command, handler, isOurs, mode, seesEveryCall }];
      }),
    ),
  );
}
