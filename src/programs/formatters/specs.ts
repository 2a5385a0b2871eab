import type { BuiltInSpec, BuiltInSpecs } from "../spec/invocation";
import { RUST_TOOLCHAIN_FILES } from "../toolchains/recognisers";
import { formats, given, unless } from "./rewrites";

const VERSION = { "0 --version": { is: "reader" } } as const;

/** Most load the project's own code or keep a cache, so even their checking modes are foreign. */
function formatter(ignore: string, recognise: BuiltInSpec["recognise"]): BuiltInSpec {
  return {
    ignore: `--version --config= ${ignore}`,
    options: { "--help": "help" },
    operands: "text...",
    when: VERSION,
    recognise,
  };
}

const RUFF = "--select= --ignore= --extend-select= --exclude= --line-length= --target-version= --output-format= --diff";
const BIOME = formatter("--write|--fix|--apply|--apply-unsafe --config-path= --reporter=", formats(given("--write")));

export const FORMATTERS: BuiltInSpecs = {
  "gofmt|gofumpt|goimports": {
    is: "reader",
    optionsFirst: true,
    ignore: "-l -d -s -e -w|--w -r= -local= -extra -h|--help",
    operands: "read...",
    recognise: formats(given("-w")),
  },
  shfmt: {
    is: "reader",
    optionsFirst: true,
    ignore: `-l|--list -d|--diff -s|--simplify -w|--write|--w|-write -i|--indent= -ci|--case-indent -bn|--binary-next-line
      -sr|--space-redirects -kp|--keep-padding -fn|--func-next-line -mn|--minify -ln|--language-dialect= -p|--posix
      -f|--find --filename|-filename= --apply-ignore --to-json --from-json --version|-version -h|--help`,
    operands: "read...",
    recognise: formats(given("-w")),
  },
  prettier: formatter(
    "-w|--write -c|--check --ignore-path= --parser= --plugin= --log-level= --print-width= --tab-width= --trailing-comma=",
    formats(given("--write")),
  ),
  "eslint|stylelint|oxlint": formatter(
    "--fix --fix-dry-run --fix-type= -c= --ext= -f|--format= --rule= --max-warnings= --ignore-pattern= --ignore-path=",
    formats(given("--fix")),
  ),
  biome: { ignore: "--version", when: VERSION, subcommands: { check: BIOME, format: BIOME, lint: BIOME } },
  black: formatter(
    "--check --diff -c|--code= -l|--line-length= -t|--target-version= --exclude= --extend-exclude= --include=",
    formats(unless("--check", "--diff", "--code")),
  ),
  isort: formatter(
    "-c|--check|--check-only --diff|--df -d|--stdout --profile= -l|--line-length= -s|--skip=",
    formats(unless("--check", "--diff", "--stdout")),
  ),
  ruff: {
    ignore: "-V|--version",
    when: VERSION,
    subcommands: {
      check: formatter(`${RUFF} --fix --fix-only --add-noqa`, formats(given("--fix", "--fix-only", "--add-noqa"))),
      format: formatter(`${RUFF} --check`, formats(unless("--check", "--diff"))),
    },
  },
  rustfmt: {
    ...formatter("--check --edition= --emit= --config-path=", formats(unless("--check", "--emit"))),
    loads: RUST_TOOLCHAIN_FILES,
  },
  "clang-format|autopep8|yapf": formatter("-i|--in-place --style|-style=", formats(given("-i"))),
  rubocop: {
    ...formatter("-a|--autocorrect -A|--autocorrect-all --only= --except=", formats(given("-a", "-A"))),
    loads: [".rubocop", ".rubocop.yml"],
  },
};
