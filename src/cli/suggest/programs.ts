// What `suggest` must know of programs beyond their effects: which run whatever they are given, and which run the
// project's own code.

function names(text: string): ReadonlySet<string> {
  return new Set(text.trim().split(/\s+/));
}

/** With no script named, a rule for one of these would allow any code at all. */
const INTERPRETERS = names(`
  sh bash dash zsh ksh fish csh tcsh ash busybox pwsh powershell cmd source . eval osascript expect tclsh
  node nodejs deno bun tsx ts-node python pypy ipython ruby irb perl php lua luajit Rscript R julia java jshell groovy
  scala kotlin elixir iex erl ghci runghc awk gawk mawk nawk`);

/** Programs and subcommands whose next operand says what runs. */
const LAUNCHERS = names(`
  sudo doas su ssh env xargs npx pnpx bunx uvx pipx timeout nohup nice watch parallel
  run run-script exec x dlx tool shell`);

const INLINE_CODE = /^(?:-[a-zA-Z]*[ceEpr]|--(?:eval|print|command|call)(?:=.*)?|-|eval|\/dev\/.*)$/;

/** Build tools, test runners and linters that load the project's code or its configuration, which is code too. */
const PROJECT_RUNNERS = names(`
  make gmake just task rake mix gradle mvn sbt bazel cmake ninja ctest meson tox nox pytest mypy pylint jest vitest mocha
  ava playwright cypress eslint prettier webpack vite rollup next turbo nx gulp grunt rspec rubocop rails phpunit
  pre-commit cargo dotnet swift xcodebuild flutter dart stack cabal lein terraform`);

/** They run the project's code only in these subcommands: its scripts, its build or its hooks. */
const PROJECT_SUBCOMMANDS: readonly (readonly [programs: ReadonlySet<string>, subcommands: ReadonlySet<string>])[] = [
  [
    names("npm"),
    names("run run-script exec x test t start stop restart install i add ci update rebuild pack publish version"),
  ],
  [names("go"), names("run test generate tool")],
  [names("pip uv poetry pdm hatch pipenv bundle composer"), names("run exec install sync add build test update")],
  [names("docker podman docker-compose"), names("run exec build buildx compose up")],
  [names("git"), names("commit merge rebase push pull am")],
];

/** Any word that is not one of their own commands names a script. */
const SCRIPT_RUNNERS = names("yarn pnpm");
const SCRIPT_RUNNER_QUERIES = names("list ls why info view outdated audit licenses");

/** `/usr/bin/python3.12` is `python`. */
function family(word: string): string {
  return word.slice(word.lastIndexOf("/") + 1).replace(/(?<=[a-z])[\d.]+$/, "");
}

export function isInterpreter(word: string): boolean {
  return INTERPRETERS.has(family(word));
}

export function isLauncher(word: string): boolean {
  return isInterpreter(word) || LAUNCHERS.has(family(word));
}

export function isInlineCodeOption(word: string): boolean {
  return INLINE_CODE.test(word);
}

export function isProjectRunner(word: string): boolean {
  return PROJECT_RUNNERS.has(family(word));
}

/** Whether whoever can edit the project can make a command that starts with these words do anything. */
export function runsProjectCode([program = "", ...rest]: readonly string[]): boolean {
  const name = family(program);
  if (rest.length === 1 && ["--version", "--help"].includes(rest[0] ?? "") && !program.includes("/")) return false;
  return (
    (program.includes("/") && !/^\/(?:usr|bin|sbin|opt)\//.test(program)) ||
    isLauncher(program) ||
    isProjectRunner(program) ||
    (SCRIPT_RUNNERS.has(name) && !SCRIPT_RUNNER_QUERIES.has(rest[0] ?? "")) ||
    PROJECT_SUBCOMMANDS.some(([programs, verbs]) => programs.has(name) && rest.some((word) => verbs.has(word)))
  );
}
