import { runsPackage } from "../node/runners";
import { publisher, query } from "../spec/common";
import type { BuiltInSpec, BuiltInSpecs } from "../spec/invocation";
import { runsRequestedPython, UV_FILES } from "./uv";

const RUN: BuiltInSpec = { operands: "command" };
const VERSION = "-V|--version -h|--help";

const HELP = { "-h|--help": "help" } as const;

const PIP_QUERY = query(`-o|--outdated -u|--uptodate -e|--editable -l|--local --user --all --format= --exclude=
  --not-required --exclude-editable -f|--files --depth= --system --pre --include-editable --path= --strict
  -i|--index-url= --extra-index-url= --no-index --isolated --no-input --no-cache-dir --timeout= --retries= --local
  --require-virtualenv --no-python-version-warning --prune= --package= --invert|--reverse --no-dedupe --json`);

const PIP_QUERIES: BuiltInSpecs = { list: PIP_QUERY, show: PIP_QUERY, freeze: PIP_QUERY, check: PIP_QUERY };

const UV_RUN = `--with|-w= --with-editable= --with-requirements= --from= -p|--python= --extra= --group= --no-group=
  --only-group= --package= --env-file= --index= --index-url= --extra-index-url= --default-index= --all-extras
  --all-groups --all-packages --dev --no-dev --frozen --locked --no-sync --no-project --isolated --active --exact
  --refresh --reinstall -U|--upgrade -m|--module -s|--script --no-extra= --only-dev --no-default-groups --no-editable
  --no-env-file --gui-script --python-platform= -i= -f|--find-links= --no-index --index-strategy= --resolution=
  -P|--upgrade-package= --refresh-package= --reinstall-package= --prerelease= --exclude-newer= --no-sources --link-mode=
  --compile-bytecode -C|--config-setting= --no-build-isolation --no-build --no-binary --managed-python
  --no-managed-python --no-python-downloads`;

const ENV_FILE = { "--env-file=": "may-read" } as const;

const UV_GLOBAL = `${VERSION} -q|--quiet -v|--verbose --offline -n|--no-cache --no-progress --no-config --native-tls
  --color= --project=`;

const UV_TOOL: BuiltInSpec = {
  ignore: `${UV_GLOBAL} ${UV_RUN}`,
  options: ENV_FILE,
  operands: "command",
  recognise: runsPackage,
};

const BREW_QUERY = query("--json=? --formula --cask --versions --installed --tree -1 -v|--verbose");

/** Checked against pip 23 and uv 0.12. */
export const PACKAGE_MANAGERS: BuiltInSpecs = {
  "pip|pip3": {
    is: "reader",
    ignore: `${VERSION} -q|--quiet -v|--verbose --no-color --disable-pip-version-check`,
    options: HELP,
    subcommands: {
      ...PIP_QUERIES,
      help: query(),
      inspect: PIP_QUERY,
      debug: query(),
      hash: { ...query("-a|--algorithm="), operands: "read..." },
      index: { subcommands: { versions: query() } },
      config: { subcommands: { list: query(), get: query() } },
      cache: { subcommands: { dir: query(), info: query(), list: query() } },
      install: {
        ignore: "-e|--editable= -U|--upgrade -i|--index-url=",
        options: { "-r|--requirement=": "may-read" },
        operands: "text...",
      },
    },
  },
  uv: {
    is: "reader",
    ignore: UV_GLOBAL,
    grammar: "pflag",
    options: { ...HELP, "--directory=": "chdir", "--project=": "project" },
    subcommands: {
      run: { ...RUN, ignore: UV_RUN, options: ENV_FILE },
      tool: { subcommands: { run: UV_TOOL, list: { ...query("--show-paths"), loads: UV_FILES } } },
      pip: { loads: UV_FILES, subcommands: { ...PIP_QUERIES, tree: PIP_QUERY } },
      python: {
        loads: UV_FILES,
        subcommands: {
          list: {
            ...query(
              "--only-installed --only-downloads --all-versions --all-platforms --all-arches --show-urls --output-format=",
            ),
            recognise: runsRequestedPython,
          },
          find: { ...query("--system --no-project --show-version"), recognise: runsRequestedPython },
          dir: query("--bin"),
        },
      },
      // Without one of these it may rewrite the lockfile.
      tree: {
        ignore:
          "--frozen --locked -d|--depth= --package= --invert --universal --prune= --no-dedupe --no-dev --only-dev --group= --all-groups",
        loads: UV_FILES,
        when: { "--frozen|--locked": { is: "reader" } },
      },
      publish: publisher("--index= -u|--username= -p|--password= -t|--token= --publish-url= --check-url=", "--dry-run"),
    },
  },
  uvx: UV_TOOL,
  pipx: { is: "reader", ignore: VERSION, subcommands: { run: { ...UV_TOOL, ignore: "--spec= --python= --no-cache" } } },
  "poetry|pdm|hatch|pipenv|rye|flit": {
    is: "reader",
    ignore: `${VERSION} -q|--quiet -v|--verbose -n|--no-interaction --no-ansi`,
    options: { "-C|--directory=": "chdir", "-P|--project=": "project" },
    // A project may bring plugins, which are loaded before the command line is read.
    loads: [".poetry", ".pdm-plugins", "poetry.toml", "pdm.toml"],
    subcommands: { run: RUN, publish: publisher("--build --skip-existing -r|--repository=", "--dry-run") },
  },
  "conda|mamba|micromamba": {
    is: "reader",
    ignore: `${VERSION} -n|--name= -p|--prefix=`,
    subcommands: {
      run: { ...RUN, ignore: "--no-capture-output --live-stream", options: { "--cwd=": "chdir" } },
      list: query("--json"),
      info: query("--json -e|--envs"),
      env: { subcommands: { list: query("--json") } },
    },
  },
  "bundle|bundler": {
    ignore: "-v|--version",
    when: { "--version": { is: "reader" } },
    loads: [".bundle"],
    subcommands: { "exec|e|ex|exe": { ...RUN, ignore: "--keep-file-descriptors --gemfile=" } },
  },
  gem: {
    is: "reader",
    ignore: "-v|--version",
    subcommands: {
      "push|pus": publisher(),
      "yank|y|ya|yan": publisher("-v|--version="),
      release: publisher("", "--pretend"),
      owner: { ignore: "-a|--add= -r|--remove=", operands: "text...", when: { "-a|-r": { publishes: true } } },
      list: query("-l|--local -i|--installed"),
      info: query(),
      which: query(),
    },
  },
  direnv: { subcommands: { exec: { operands: "text command" }, version: query() } },
  "asdf|pyenv|rbenv|nodenv": { subcommands: { exec: RUN, which: query(), versions: query(), current: query() } },
  brew: {
    is: "reader",
    ignore: "-v|--version",
    subcommands: { "list|ls": BREW_QUERY, info: BREW_QUERY, search: BREW_QUERY, deps: BREW_QUERY, leaves: BREW_QUERY },
  },
};
