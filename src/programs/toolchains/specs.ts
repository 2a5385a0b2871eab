import { formats, given, unless } from "../formatters/rewrites";
import { inTurn } from "../spec/amend";
import { CHANGE, query } from "../spec/common";
import type { BuiltInSpec, BuiltInSpecs } from "../spec/invocation";
import { appliesGoFixes, needsLockfile, printsGoFolder, runsGoWrapper, withoutToolchain } from "./recognisers";

const GO_WRAPPERS = "-exec|--exec= -toolexec|--toolexec= -vettool|--vettool|-fixtool|--fixtool= -mod|--mod=";

/** Even `go vet` runs the C compiler and fills the build cache. */
const GO_BUILD: BuiltInSpec = { ignore: `${GO_WRAPPERS} -run= -tags=`, recognise: runsGoWrapper };

const GO_ANALYSIS: BuiltInSpec = {
  ignore: `${GO_BUILD.ignore} -fix|--fix -diff|--diff`,
  recognise: inTurn(runsGoWrapper, formats(appliesGoFixes, false)),
};

const CARGO_QUERY = `-p|--package= -F|--features= --all-features --no-default-features --workspace --manifest-path=
  --format-version= --no-deps --filter-platform= --depth= -d|--duplicates -i|--invert=? -e|--edges= --prefix=
  -f|--format= --target= --prune= --no-dedupe --charset= --exclude=`;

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
    options: { "-C=": "chdir", "--config= -Z=": "foreign" },
    subcommands: {
      tree: { ...query(CARGO_QUERY), recognise: needsLockfile },
      metadata: { ...query(CARGO_QUERY), recognise: needsLockfile },
      search: query("--limit="),
      pkgid: query("-p|--package= --manifest-path="),
      version: query(),
      "locate-project": query("--workspace --message-format= --manifest-path="),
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
      publish: { ...CHANGE, ignore: "-n|--dry-run -p|--package= --token= --registry=" },
    },
    respell: withoutToolchain,
  },
  rustup: {
    is: "reader",
    ignore: "-V|--version",
    subcommands: { which: query(), run: { operands: "text command" }, toolchain: { subcommands: { list: query() } } },
  },
  "java|javac": { ignore: "-version|--version", when: { "0 --version": { is: "reader" } } },
  "tsc|rustc|gcc|g++|cc|clang|cmake|ninja|mvn|dotnet|swift|elixir|mix|golangci-lint|shellcheck|mypy": {
    ignore: "--version",
    when: { "0 --version": { is: "reader" } },
  },
};
