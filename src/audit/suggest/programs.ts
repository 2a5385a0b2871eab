// What `suggest` must know of programs beyond their effects: which run whatever they are given, and which run the
// project's own code.

import { abilitiesOf } from "../../programs/invoke";

function names(text: string): ReadonlySet<string> {
  return new Set(text.trim().split(/\s+/));
}

/** They run any code that they are given, and no spec says so. */
const OTHER_INTERPRETERS = names(`
  busybox cmd source . eval expect tclsh ipython irb R java jshell groovy scala kotlin elixir iex erl ghci runghc
  awk gawk mawk nawk`);

/** Their operand names a machine or a user, and what follows it is a shell command. */
const REMOTE_SHELLS = names("ssh mosh su runuser");

/** Subcommands whose next operand says what runs, in nearly any program that has them. */
const LAUNCHING_WORDS = names("run run-script exec x dlx tool shell pipx");

const INLINE_CODE = /^(?:-[a-zA-Z]*[ceEpr]|--(?:eval|print|command|call)(?:=.*)?|-|eval|\/dev\/.*)$/;

/** Test runners and linters. They do one job whatever they are given, but load the project's code or configuration. */
const CHECKERS = names(`
  pytest mypy pylint jest vitest mocha ava eslint prettier rspec rubocop phpunit ctest`);

const BUILD_TOOLS = names(`
  make gmake just task rake mix gradle mvn sbt bazel cmake ninja meson tox nox playwright cypress webpack vite rollup
  next turbo nx gulp grunt rails pre-commit cargo dotnet swift xcodebuild flutter dart stack cabal lein terraform`);

/** Subcommands that run the project's scripts, build or hooks, in nearly any program that has them. */
const RUNNING_SUBCOMMANDS = names("run run-script exec x test build install generate start");

/** The same, in one program. */
const OWN_SUBCOMMANDS: ReadonlyMap<string, ReadonlySet<string>> = new Map([
  ["npm", names("t stop restart i add ci update rebuild pack publish version")],
  ["uv", names("sync add")],
  ["poetry", names("add update")],
  ["docker", names("buildx compose")],
  ["git", names("commit merge rebase push pull am")],
]);

/** Any word that is not one of their own commands names a script. */
const SCRIPT_RUNNERS = names("yarn pnpm");
const SCRIPT_RUNNER_QUERIES = names("list ls why info view outdated audit licenses");

/** `/usr/bin/python3.12` is `python`. */
function family(word: string): string {
  return word.slice(word.lastIndexOf("/") + 1).replace(/(?<=[a-z])[\d.]+$/, "");
}

/** With no script named, a rule for one of these would allow any code at all. */
export function isInterpreter(word: string): boolean {
  const { isShell, interpretsCode } = abilitiesOf(word);
  return isShell || interpretsCode || OTHER_INTERPRETERS.has(family(word));
}

export function isLauncher(word: string): boolean {
  // The `test` of `npm test` is not the shell's.
  const launches = abilitiesOf(word).launchesCommand && !RUNNING_SUBCOMMANDS.has(word);
  return launches || isInterpreter(word) || LAUNCHING_WORDS.has(family(word));
}

export function isRemoteShell(word: string): boolean {
  return REMOTE_SHELLS.has(family(word));
}

export function isInlineCodeOption(word: string): boolean {
  return INLINE_CODE.test(word);
}

export function isChecker(word: string): boolean {
  return CHECKERS.has(family(word));
}

/** Whether whoever can edit the project can make a command that starts with these words do anything. */
export function runsProjectCode([program = "", ...rest]: readonly string[]): boolean {
  const name = family(program);
  const operands = rest.filter((word) => !word.startsWith("-")).slice(0, 2);
  const isRunning = (word: string): boolean => RUNNING_SUBCOMMANDS.has(word) || !!OWN_SUBCOMMANDS.get(name)?.has(word);
  return (
    (program.includes("/") && !/^\/(?:usr|bin|sbin|opt)\//.test(program)) ||
    isLauncher(program) ||
    isChecker(program) ||
    BUILD_TOOLS.has(name) ||
    (SCRIPT_RUNNERS.has(name) && !SCRIPT_RUNNER_QUERIES.has(rest[0] ?? "")) ||
    // `gh run` names CI runs.
    (name !== "gh" && operands.some(isRunning))
  );
}
