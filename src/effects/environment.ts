import { textOf } from "../model/word";
import { denyOnly, type Site, through } from "../shell/frame";
import { childState } from "../shell/state";
import { inSubshell, walkText } from "../shell/walk";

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

/** Variables that hold a command line. A pager is judged as that command; the others are passed arguments too. */
const PAGERS = /^(|GIT_|GH_|MAN|BAT_|AWS_|SYSTEMD_)PAGER$/;
const COMMANDS =
  /^((GIT_|GIT_SEQUENCE_|GH_)?EDITOR|VISUAL|BROWSER|GIT_(SSH|SSH_COMMAND|ASKPASS|EXTERNAL_DIFF|PROXY_COMMAND))$/;

/** Accounts for the variables that the call exports to a program that it starts. */
export function checkEnvironment({ state, frame }: Site): void {
  for (const name of state.exported) {
    const [value] = state.variables.get(name)?.values ?? [];
    // Taking a variable away leaves the program as it comes, unless it is how programs are found.
    if (name === "*" || (value === undefined && state.variables.get(name) && name !== "PATH") || HARMLESS.test(name))
      continue;
    const isPager = PAGERS.test(name);
    if (/^(|cat|true|:)$/.test(textOf(value) ?? "?") && (isPager || name.endsWith("EDITOR"))) continue;
    if (value && (isPager || COMMANDS.test(name))) {
      const inner = through(isPager ? frame : denyOnly(frame), { name: `$${name}` });
      inSubshell(inner, (child) => walkText(value, childState({ ...state, exported: [] }), child));
    }
    if (!isPager || !value) frame.outside.lose(`the exported variable ${name} may change what the program runs`, frame);
  }
}
