import { formats, given, unless } from "../formatters/rewrites";
import { inTurn } from "../spec/amend";
import { CHANGE, publisher, query } from "../spec/common";
import type { BuiltInSpec, BuiltInSpecs } from "../spec/invocation";
import { ifItMentions } from "../spec/project-files";
import {
  appliesGoFixes,
  needsLockfile,
  printsGoFolder,
  RUST_TOOLCHAIN_FILES,
  runsGoWrapper,
  withoutToolchain,
} from "./recognisers";
import { TASK_BUILDERS } from "./tasks";

const GO_WRAPPERS = "-exec|--exec= -toolexec|--toolexec= -vettool|--vettool|-fixtool|--fixtool= -mod|--mod=";

/** Even `go vet` runs the C compiler and fills the build cache. */
const GO_BUILD: BuiltInSpec = { ignore: `${GO_WRAPPERS} -run= -tags=`, recognise: runsGoWrapper };

const GO_ANALYSIS: BuiltInSpec = {
  ignore: `${GO_BUILD.ignore} -fix|--fix -diff|--diff`,
  recognise: inTurn(runsGoWrapper, formats(appliesGoFixes, false)),
};

const CARGO_QUERY = `-p|--package= -F|--features= --all-features --no-default-features --workspace
  --format-version= --no-deps --filter-platform= --depth= -d|--duplicates -i|--invert=? -e|--edges= --prefix=
  -f|--format= --target= --prune= --no-dedupe --charset= --exclude=`;

const SHOWS_VERSION: BuiltInSpec = {
  ignore: "--version",
  options: { "--help": "help" },
  when: { "0 --version": { is: "reader" } },
};

export const TOOLCHAINS: BuiltInSpecs = {
  go: {
    optionsFirst: true,
    options: { "-C=": "chdir" },
    subcommands: {
      env: { ...query("-json -changed"), options: { "-w -u": "foreign" }, recognise: printsGoFolder },
      list: {
        ...query(`${GO_WRAPPERS} -m -u -e -f= -json=? -deps -test -find -versions -retracted -tags=`),
        options: { "-C=": "chdir" },
        recognise: runsGoWrapper,
      },
      version: query("-m -v -json"),
      doc: query("-all -c -cmd -short -src -u"),
      help: query(),
      mod: { subcommands: { graph: query(), why: query("-m -vendor"), verify: query() } },
      fmt: { ...CHANGE, ignore: "-n -x", recognise: formats(unless("-n"), false) },
      build: GO_BUILD,
      test: GO_BUILD,
      install: GO_BUILD,
      vet: GO_ANALYSIS,
      fix: GO_ANALYSIS,
      run: { ...GO_BUILD, optionsFirst: true },
    },
  },
  cargo: {
    is: "reader",
    ignore: "-V|--version -h|--help --list --explain= -v|--verbose -q|--quiet --color= --locked --frozen --offline",
    grammar: "pflag",
    options: { "-h|--help": "help", "-C=": "chdir", "--manifest-path=": "project", "--config= -Z=": "foreign" },
    // The configuration may name a wrapper for rustc, and aliases.
    loads: [".cargo/config.toml", ".cargo/config", ...RUST_TOOLCHAIN_FILES],
    subcommands: {
      tree: { ...query(CARGO_QUERY), recognise: needsLockfile },
      metadata: { ...query(CARGO_QUERY), recognise: needsLockfile },
      search: query("--limit="),
      pkgid: query("-p|--package="),
      version: query(),
      "locate-project": query("--workspace --message-format="),
      "verify-project": query(),
      "read-manifest": query(),
      // `cargo fmt -- --check` hands the option on as an operand.
      fmt: {
        ...CHANGE,
        ignore: "--check --all -p|--package=",
        recognise: formats(({ argv }) => !argv.some((word) => word[0] === "--check"), false),
      },
      fix: { ...CHANGE, recognise: formats(() => true, false) },
      clippy: { ...CHANGE, recognise: formats(given("--fix"), false) },
      publish: publisher(
        `-p|--package= --token= --registry= --index= --no-verify --allow-dirty --workspace --exclude= -F|--features=
          --all-features --no-default-features -j|--jobs= --keep-going --target= --target-dir=`,
        "-n|--dry-run",
      ),
      // The words after its first operand are the built program's.
      "run|r": { optionsFirst: true },
      "build|b": {},
      "check|c": {},
      "test|t": {},
      "doc|d": {},
      bench: {},
      clean: {},
      add: {},
      "remove|rm": {},
      update: {},
      install: {},
      package: {},
      "new": {},
      init: {},
      yank: publisher("--version|--vers= --undo --token= --registry="),
      owner: { ...CHANGE, ignore: "-a|--add= -r|--remove= -l|--list", when: { "-a|-r": { publishes: true } } },
      // These are dry runs until they are told to execute.
      "release|smart-release": { ...CHANGE, ignore: "-x|-e|--execute", when: { "--execute": { publishes: true } } },
      "workspaces|ws": { subcommands: { publish: publisher("-y|--yes --from-git", "--dry-run") } },
    },
    respell: withoutToolchain,
  },
  rustup: {
    is: "reader",
    ignore: "-V|--version",
    loads: RUST_TOOLCHAIN_FILES,
    subcommands: { which: query(), run: { operands: "text command" }, toolchain: { subcommands: { list: query() } } },
  },
  "java|javac": { ignore: "-version|--version", when: { "0 --version": { is: "reader" } } },
  "gcc|g++|cc|c++|clang|clang++|cpp": {
    ...SHOWS_VERSION,
    ignore: "--version -x= -I= -L= -D= -U= -l= -o=",
    options: { "--help": "help", "-include= -imacros=": "may-read" },
    operands: "may-read...",
  },
  "tsc|cmake|ninja|elixir|golangci-lint|mypy": SHOWS_VERSION,
  "rustc|rustdoc": { ...SHOWS_VERSION, ignore: "-V|--version -v|--verbose", loads: RUST_TOOLCHAIN_FILES },
  swift: {
    ...SHOWS_VERSION,
    loads: [".swift-version"],
    subcommands: { "package-registry": { subcommands: { publish: publisher("", "--dry-run") } } },
  },
  // `dotnet publish` only builds into a folder.
  dotnet: {
    ...SHOWS_VERSION,
    loads: [ifItMentions("global.json", /"paths"/i)],
    subcommands: { nuget: { subcommands: { "push|delete": publisher() } } },
  },
  shellcheck: {
    is: "reader",
    ignore: `-a|--check-sourced -C|--color=? -i|--include= -e|--exclude= -f|--format= --list-optional --norc -o|--enable=
      -P|--source-path= -s|--shell= -S|--severity= -W|--wiki-link-count= -x|--external-sources -V|--version --help`,
    options: { "--rcfile=": "read" },
    operands: "read...",
  },
  ...TASK_BUILDERS,
};
