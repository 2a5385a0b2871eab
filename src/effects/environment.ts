import type { RunEffect } from "../model/effect";
import { hole, textOf, type Word } from "../model/word";
import { denyOnly, type Shell, through } from "../shell/frame";
import { inSubshell, walkText } from "../shell/run/lists";
import { childState } from "../shell/state";
import type { Recorder } from "./recorder";

/** Variables that change only how output looks, where a tool looks for data, or who it says it is. */
const HARMLESS = new RegExp(
  `^(${[
    "LANG|LANGUAGE|LC_[A-Z]+|TZ|TERM|COLORTERM|COLUMNS|LINES|IFS|OLDPWD|TIMEFORMAT|TIME_STYLE|BLOCK_?SIZE|QUOTING_STYLE",
    "NO_COLOR|FORCE_COLOR|CLICOLOR(_FORCE)?|LS_?COLORS|GREP_COLORS?|JQ_COLORS|MANWIDTH|BAT_(THEME|STYLE)",
    "CI|DEBUG|VERBOSE|QUIET|LOG_?LEVEL|PORT|(NODE|APP|RAILS|RACK|MIX|FLASK)_ENV|NODE_NO_WARNINGS|DEBIAN_FRONTEND",
    "PYTHON(UNBUFFERED|DONTWRITEBYTECODE|IOENCODING|UTF8|HASHSEED)|RUST_(LOG|BACKTRACE)|CARGO_TERM_[A-Z]+",
    "GO(OS|ARCH|MAXPROCS|PATH|MODCACHE|WORK)|CGO_ENABLED",
    "GIT_(TERMINAL_PROMPT|OPTIONAL_LOCKS|NO_LAZY_FETCH|LFS_SKIP_SMUDGE|ADVICE|FLUSH|MERGE_AUTOEDIT|CONFIG_NOSYSTEM)",
    "GIT_(AUTHOR|COMMITTER)_(NAME|EMAIL|DATE)|GIT_(LITERAL|GLOB|NOGLOB|ICASE)_PATHSPECS",
    "GH_(REPO|TOKEN|FORCE_TTY|PROMPT_DISABLED|NO_UPDATE_NOTIFIER)|GITHUB_TOKEN|AWS_(PROFILE|REGION|DEFAULT_REGION)",
  ].join("|")})$`,
);

/** Each holds a command line, which is judged as any other. */
const PAGERS: ReadonlySet<string> = new Set(
  "PAGER GIT_PAGER GH_PAGER MANPAGER BAT_PAGER AWS_PAGER SYSTEMD_PAGER".split(" "),
);

/** These hold one too, but it is given arguments that we do not see. */
const HELPERS: ReadonlySet<string> = new Set(
  "EDITOR VISUAL BROWSER GH_EDITOR GIT_EDITOR GIT_SEQUENCE_EDITOR GIT_SSH GIT_SSH_COMMAND GIT_ASKPASS GIT_EXTERNAL_DIFF GIT_PROXY_COMMAND".split(
    " ",
  ),
);

/** An allow rule can vouch for so many. Without a bound, a call that keeps exporting would cost its length squared. */
const MAX_LISTED = 16;

/** Accounts for the variables that the call exports to a program that it starts. */
export function checkEnvironment(recorder: Recorder, run: RunEffect, { state, frame }: Shell): void {
  for (const name of state.exported) {
    const [value] = PAGERS.has(name) || HELPERS.has(name) ? (state.variables.get(name)?.values ?? []) : [];
    if (!value || doesNothing(name, value)) continue;
    const inner = through(PAGERS.has(name) ? frame : denyOnly(frame), { name: `$${name}` });
    inSubshell({ state, frame: inner }, (child) => walkText(value, childState({ ...state, exported: [] }), child));
  }
  // In a script, which needs no grant, one is as good as many.
  const doubtful = state.exported.filter((name) => !isHarmless(name, state.variables.get(name)?.values));
  const listed = doubtful.slice(0, frame.origin.denyOnly ? 1 : MAX_LISTED);
  if (!frame.origin.denyOnly && doubtful.length > listed.length) {
    const reason = `more than ${MAX_LISTED} exported variables may change what the program runs`;
    recorder.effects.push({ kind: "unknown", origin: frame.origin, reason });
  }
  for (const name of listed) {
    const [value = hole(`$${name}`)] = state.variables.get(name)?.values ?? [];
    const reason = `the exported variable ${name} may change what the program runs`;
    recorder.effects.push({ kind: "unknown", origin: frame.origin, reason, variable: { name, value, run } });
  }
}

/** `values` is absent for a variable that the call exports but did not set. */
function isHarmless(name: string, values: readonly Word[] | undefined): boolean {
  if (name === "*" || HARMLESS.test(name)) return true;
  const [value] = values ?? [];
  // Unsetting a variable only restores a default, except for PATH, which decides what program runs.
  return value ? PAGERS.has(name) || doesNothing(name, value) : values !== undefined && name !== "PATH";
}

/** `GIT_PAGER=cat`, `GIT_EDITOR=true` */
function doesNothing(name: string, value: Word): boolean {
  return /(PAGER|EDITOR)$/.test(name) && /^(|cat|true|:)$/.test(textOf(value) ?? "?");
}
